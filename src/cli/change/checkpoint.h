#pragma once

#include <chrono>
#include <cstdint>
#include <future>
#include <span>
#include <string>
#include <vector>

#include "densketch/change.h"

namespace densketch::cli {

/// Saves a detector now and then. Another thread waits for the disk, so no event does.
class Checkpoints {
 public:
  /// Fails at once if the file could not be written.
  explicit Checkpoints(std::string path);

  /// Notes that the detector has moved on. After events it is saved sooner, since a restart from
  /// the last checkpoint would raise them again.
  void mark(bool has_events);
  /// A failure is told and tried again: a full disk must not stop the alarms.
  void save_if_due(const ChangeDetector& detector);
  /// Throws if it fails.
  void save_last(const ChangeDetector& detector);

 private:
  using Clock = std::chrono::steady_clock;

  void collect();

  std::string path_;
  Clock::time_point saved_at_ = Clock::now();
  Clock::time_point due_ = Clock::time_point::max();
  std::future<void> writing_;
  std::string last_failure_;
};

/// How far some files have been read, and how to know them again: by their bytes at the start and
/// just before where they then ended, which stay the same as a file grows or is moved. A pipe is
/// never known again.
class Bookmark {
 public:
  /// Takes up a saved bookmark if it is of the same files.
  Bookmark(std::span<const std::string> paths, std::string_view saved);

  std::string text() const;

  std::uint64_t rows = 0;

 private:
  /// The size of each file, and some of its bytes.
  std::vector<std::uint64_t> sizes_;
  std::string marks_;
};

}  // namespace densketch::cli
