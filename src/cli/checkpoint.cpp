#include "cli/checkpoint.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <utility>

#include "cli/console.h"
#include "input/text.h"
#include "store/atomic_file.h"

namespace densketch::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto usual_gap = 2s;
constexpr auto gap_after_events = 200ms;
constexpr std::size_t head_bytes = 4096;

}  // namespace

Checkpoints::Checkpoints(std::string path) : path_(std::move(path)) {
  const AtomicFile trial(path_);
  // A limit on file size then fails the write, as a full disk does, and does not end the program.
  std::signal(SIGXFSZ, SIG_IGN);
}

void Checkpoints::mark(bool has_events) {
  due_ = std::min(due_, saved_at_ + (has_events ? gap_after_events : usual_gap));
}

void Checkpoints::save_if_due(const ChangeDetector& detector) {
  if (writing_.valid() && writing_.wait_for(0s) != std::future_status::ready) return;
  collect();
  if (Clock::now() < due_) return;
  saved_at_ = Clock::now();
  due_ = Clock::time_point::max();
  writing_ = std::async(std::launch::async,
                        [path = path_, bytes = detector.to_bytes()] { replace_file(path, bytes); });
}

void Checkpoints::save_last(const ChangeDetector& detector) {
  if (writing_.valid()) writing_.wait();
  detector.save(path_);
}

void Checkpoints::collect() {
  if (!writing_.valid()) return;
  try {
    writing_.get();
    if (!std::exchange(last_failure_, "").empty())
      tell(path_ + ": checkpoints are being written again");
  } catch (const std::exception& error) {
    if (std::exchange(last_failure_, error.what()) != error.what()) {
      tell(last_failure_ + "; the last checkpoint stands, and watching goes on");
    }
    mark(/*has_events=*/false);
  }
}

Bookmark::Bookmark(std::span<const std::string> paths, std::string_view saved) {
  for (const std::string& path : paths) {
    if (path == "-" || !std::filesystem::is_regular_file(path)) {
      heads_.clear();
      return;
    }
    std::string head(head_bytes, '\0');
    heads_ += head.substr(
        0, std::ifstream(path, std::ios::binary).read(head.data(), head_bytes).gcount());
  }
  const std::string_view count = input::take_line(saved);
  if (!saved.empty() && heads_.starts_with(saved))
    rows = input::parsed<std::uint64_t>(count).value_or(0);
}

}  // namespace densketch::cli
