#include "cli/change/checkpoint.h"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <utility>

#include "cli/arguments/options.h"
#include "cli/output/console.h"
#include "store/archive.h"
#include "store/atomic_file.h"

namespace densketch::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto usual_gap = 2s;
constexpr auto gap_after_events = 200ms;
constexpr std::uint64_t mark_bytes = 4096;

/// The first and the last bytes of each file, as if it had this size.
std::string marks_of(std::span<const std::string> paths, std::span<const std::uint64_t> sizes) {
  std::string marks;
  for (std::size_t i = 0; i < std::min(paths.size(), sizes.size()); ++i) {
    std::ifstream file(paths[i], std::ios::binary);
    std::string mark(std::min(sizes[i], mark_bytes), '\0');
    for (const std::uint64_t start : {0UL, sizes[i] - mark.size()}) {
      file.seekg(static_cast<std::streamoff>(start)).read(mark.data(), std::ssize(mark));
      marks.append(mark, 0, static_cast<std::size_t>(file.gcount()));
    }
  }
  return marks;
}

}  // namespace

Checkpoints::Checkpoints(std::string path) : path_(std::move(path)) {
  check_writable(path_);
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
  const auto is_file = [](const std::string& path) {
    return path != "-" && std::filesystem::is_regular_file(path);
  };
  if (!std::ranges::all_of(paths, is_file)) return;
  for (const std::string& path : paths) sizes_.push_back(std::filesystem::file_size(path));
  marks_ = marks_of(paths, sizes_);
  if (saved.empty()) return;
  std::uint64_t saved_rows = 0;
  std::vector<std::uint64_t> saved_sizes;
  std::string saved_marks;
  Reader reader(saved);
  reader(saved_rows, saved_sizes, saved_marks);
  if (!saved_marks.empty() && marks_of(paths, saved_sizes) == saved_marks) rows = saved_rows;
}

std::string Bookmark::text() const {
  std::string bytes;
  Writer writer(bytes);
  writer(rows, sizes_, marks_);
  return bytes;
}

}  // namespace densketch::cli
