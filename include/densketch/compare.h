#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "densketch/comparison.h"
#include "densketch/sketch.h"

namespace densketch {

/// What a comparison needs of one side: a table's rows, or a random million or so of them if there
/// are more, or else what a sketch knows.
class Excerpt {
 public:
  explicit Excerpt(Schema schema, std::uint64_t seed = 0);
  explicit Excerpt(const Sketch& sketch);
  Excerpt(Excerpt&& other) noexcept;
  Excerpt& operator=(Excerpt&& other) noexcept;
  ~Excerpt();

  /// Takes more rows of a table. They may not have weights.
  void update(const Batch& rows, std::span<const TextColumn> texts = {});

  /// Names the columns, in order.
  void rename(std::span<const std::string> names);

  const Schema& schema() const;
  std::uint64_t rows() const;

  /// For the library's own classes.
  struct State;
  const State& state() const { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

/// Whether two tables differ, by how much, and where. Columns go by name if both sides have names.
Comparison compare(const Excerpt& before, const Excerpt& after, const CompareOptions& options = {});

}  // namespace densketch
