#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "densketch/finding.h"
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

struct CompareOptions {
  Scrutiny scrutiny = {};
  /// The names of the columns to compare. None means all that both sides have.
  std::vector<std::string> columns = {};
  /// The greatest chance of finding a change between two independent samples of one law.
  double alpha = 0.01;
  /// 0 uses every core.
  int threads = 0;
  /// The most rows of each side to keep in `Comparison::samples`.
  std::size_t keep_rows = 0;
};

struct Comparison {
  /// The columns that both sides have, to which the findings refer, and the names of the rest.
  Schema schema = {};
  std::vector<std::string> unmatched = {};
  std::uint64_t rows_before = 0;
  std::uint64_t rows_after = 0;

  bool changed = false;
  /// A bound on the chance of so strong a difference, of a size that matters, under one law.
  double p_value = 1;
  /// The largest share of the rows that moved: the greatest of `distances` and of the findings.
  double distance = 0;
  /// For each column, the most that the two cdfs differ; for text, the most that a share does.
  std::vector<double> distances = {};
  /// The strongest first. Empty unless `changed`.
  std::vector<Finding> findings = {};
  /// The verdict, in one line.
  std::string text = {};
  /// For pictures: random rows of each side, as a vector for each of the schema's numbers.
  std::array<std::vector<std::vector<double>>, 2> samples = {};
};

/// Whether two tables differ, by how much, and where. Columns go by name if both sides have names.
Comparison compare(const Excerpt& before, const Excerpt& after, const CompareOptions& options = {});

}  // namespace densketch
