#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <span>
#include <string>
#include <vector>

namespace densketch::cli {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  double uniform() { return std::uniform_real_distribution<double>()(bits_); }
  double exponential() { return std::exponential_distribution<double>()(bits_); }
  double normal() { return normal_(bits_); }

 private:
  std::mt19937_64 bits_;
  std::normal_distribution<double> normal_;
};

/// A distribution to draw test rows from.
struct Law {
  std::string name;
  std::vector<std::string> columns;
  std::function<void(Dice&, std::span<double> row)> draw;
};

std::vector<Law> known_laws();

}  // namespace densketch::cli
