#pragma once

#include <cstddef>
#include <cstdint>

#include "base/numbers.h"
#include "densketch/batch.h"
#include "summary/block.h"

namespace densketch {

/// The times of a batch's rows: their own, or else their places in the stream.
struct Times {
  const Batch& rows;
  double first_place = 0;
  double latest_credible = max_value;

  /// A time that is missing or not credible is read as minus infinity, which is long forgotten.
  void read(std::size_t first, std::size_t count, double* out) const;
};

/// The present of a stream, which is the latest time that any row has had.
class Clock {
 public:
  /// A few times are not credible if they lie so far ahead of a batch's others that all would be
  /// forgotten, and the batch then goes on as before.
  Times times_of(const Batch& rows, double memory) const;
  /// Takes in a batch. A row is late if it is older than `memory` when it comes.
  void advance(const Times& times, double memory);
  /// Returns what to add to the other's times. Streams that are counted in rows have no clock in
  /// common, so the last rows of both are taken for the present.
  double merge(const Clock& other, bool by_time);

  double now() const { return now_; }
  bool has_started() const { return now_ > -infinity; }
  std::uint64_t late_rows() const { return late_rows_; }

  template <class Archive>
  void fields(Archive& archive) {
    archive(now_, late_rows_);
    archive.require(now_ < infinity);
  }

 private:
  double now_ = -infinity;
  std::uint64_t late_rows_ = 0;
};

/// The same rows, but with no weight where they have no time. `weights` is where it is kept.
Batch without_timeless(const Times& times, std::vector<double>& weights);

}  // namespace densketch
