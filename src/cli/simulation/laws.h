#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/random.h"

namespace densketch::cli {

class Dice : public Random {
 public:
  using Random::Random;

  double normal();

 private:
  /// Normals come in pairs.
  std::optional<double> spare_;
};

/// A distribution to draw test rows from.
struct Law {
  std::string name;
  std::vector<std::string> columns;
  std::function<void(Dice&, std::span<double> row)> draw;
};

std::vector<Law> known_laws();

}  // namespace densketch::cli
