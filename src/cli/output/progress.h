#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace densketch::cli {

/// A bar on standard error, if that is a terminal. It appears only once the work has taken long
/// enough to notice, and leaves no trace.
class Progress {
 public:
  explicit Progress(bool wanted = true);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// Without the share that is done, as with a pipe, only the rows and their rate are shown.
  void add(std::size_t rows, std::optional<double> share);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  bool drawn_ = false;
  std::uint64_t rows_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_drawn_ = start_;
};

}  // namespace densketch::cli
