#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "base/random.h"
#include "summary/rows.h"

namespace densketch::report {

/// The rows of some windows. They never change, so threads may share them.
using Windows = std::vector<std::shared_ptr<const Rows>>;

/// The last few windows of a stream, each thinned at random to a size that is cheap to keep.
class RecentRows {
 public:
  explicit RecentRows(std::size_t width);

  /// Takes rows [begin, end) into the window that is open.
  void add(const Batch& rows, std::size_t begin, std::size_t end);
  void close_window();

  /// The latest windows but `skipped`: enough rows for a picture, yet no more than `most` windows.
  Windows latest(std::size_t skipped, std::size_t most) const;
  const Rows& open_window() const { return open_; }

 private:
  void halve();

  std::size_t capacity_;
  Rows open_;
  /// One row in `stride_` is kept, on average, and `skip_` are passed over before the next.
  std::uint32_t stride_ = 1;
  std::size_t skip_ = 0;
  Random random_{0, 0};
  std::vector<std::size_t> picked_;
  std::deque<std::shared_ptr<const Rows>> closed_;
};

}  // namespace densketch::report
