#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "analysis/change/counts.h"
#include "densketch/change_options.h"

namespace densketch::change {

/// Cuts a stream into windows, of rows or of time.
///
/// Windows of time begin at multiples of their length. A row that is late, or has no time, joins
/// the open window. The empty windows of a gap close as one.
class Clock {
 public:
  struct Step {
    /// The rows that belong to the open window.
    std::size_t rows = 0;
    /// Set if they close it, or the row after them does.
    std::optional<Pace> closed = {};
  };

  /// Looks at the batch from row `first` on.
  Step advance(const Batch& rows, std::size_t first, Stretch window);
  /// The open window will have no pace, and a gap before the next row closes nothing.
  void excuse_gap() { start_ = end_ = not_a_number; }
  /// Where the last window closed.
  std::optional<double> time() const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(rows_, start_, end_, latest_, tick_, late_rows_);
  }

 private:
  /// Returns false if the row is for a later window.
  bool admit(double time, Stretch window);
  Pace close(Stretch window);

  std::uint64_t rows_ = 0;
  /// Of the open window. NaN while unknown.
  double start_ = not_a_number;
  double end_ = not_a_number;
  /// The last row's time, and the least step between two rows' so far.
  double latest_ = not_a_number;
  double tick_ = infinity;
  /// The rows in a run that were all far too late for the open window.
  std::size_t late_rows_ = 0;
};

}  // namespace densketch::change
