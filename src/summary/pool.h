#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "base/numbers.h"
#include "summary/rows.h"

namespace densketch {

/// A random sample of the stream: the rows whose keys lie below a threshold. A key is an
/// exponential draw over the row's weight. It depends on the seed and the row's position in the
/// stream, and not on how the stream was cut into batches.
class Pool {
 public:
  /// Says whether a row of the batch may be kept. If empty, any row with a weight may.
  using Filter = std::function<bool(std::size_t)>;

  /// It holds from `capacity` rows to this many times more, so that it is seldom trimmed.
  static constexpr double slack = 1.25;

  Pool() = default;
  Pool(std::size_t width, std::size_t capacity, std::uint64_t seed);

  /// Returns the rows of the batch that it took. `total_weight`, of the stream up to the end of
  /// this batch, need only be rough.
  std::vector<std::size_t> offer(const Batch& rows, const Filter& eligible, double total_weight);
  void merge(const Pool& other);
  /// Multiplies every weight, and drops the rows that then weigh less than `least`.
  void scale(double factor, double least);

  const Rows& rows() const { return rows_; }
  /// Where each row was in the stream, in order. A merged stream follows this one.
  const std::vector<std::uint64_t>& positions() const { return positions_; }
  /// The rows' indices in the order of their keys, which is a random one.
  std::vector<std::size_t> by_key() const;
  /// A copy with no slack, which is the same however the stream was cut into batches.
  Pool tightened() const { return leading(capacity_); }
  /// The same, of at most `count` rows.
  Pool leading(std::size_t count) const;
  /// The rows from a position of the stream on, whose keys are below `most_key`.
  Rows since(std::uint64_t position, double most_key) const;
  double threshold() const { return threshold_; }
  /// The rows, each weighted by how much of the stream it stands for.
  Rows weighted_rows() const;
  /// Those weights alone; none if they are equal.
  std::vector<double> weights() const;
  /// The rows offered so far, which is the position of the next one.
  std::uint64_t offered() const { return offered_; }
  std::size_t bytes() const {
    return rows_.bytes() + keys_.size() * (sizeof(double) + sizeof(std::uint64_t));
  }

  template <class Archive>
  void fields(Archive& archive) {
    archive(capacity_, seed_, offered_, threshold_, keys_, positions_, rows_);
    archive.require(capacity_ > 0 && keys_.size() == positions_.size());
    archive.require(rows_.columns.empty() ? rows_.weights.empty() : keys_.size() == rows_.size());
    for (const double key : keys_) archive.require(key >= 0);
    archive.require(std::ranges::adjacent_find(positions_, std::greater_equal()) ==
                    positions_.end());
    archive.require(positions_.empty() || positions_.back() < offered_);
  }

 private:
  struct Candidate {
    double key;
    std::size_t row;
  };

  /// Every row with a key below the threshold, and perhaps more.
  struct Candidates {
    double threshold = 0;
    std::vector<Candidate> found = {};
  };

  /// These lower `threshold` if the rows below it grow too many.
  Candidates candidates(const Batch& rows, const Filter& eligible, double threshold) const;
  Candidates candidates_among(const Batch& rows, std::size_t begin, std::size_t end,
                              const Filter& eligible, double threshold) const;
  /// Drops the rows at or above the threshold, first lowering it to leave `capacity_` rows if
  /// there is no slack left.
  void trim();

  std::size_t capacity_ = 0;
  std::uint64_t seed_ = 0;
  std::uint64_t offered_ = 0;
  double threshold_ = infinity;
  std::vector<double> keys_;
  std::vector<std::uint64_t> positions_;
  Rows rows_;
};

}  // namespace densketch
