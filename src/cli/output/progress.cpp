#include "cli/output/progress.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>

#include "input/text.h"

namespace densketch::cli {
namespace {

constexpr auto between_frames = std::chrono::milliseconds(125);
constexpr int bar_width = 24;

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(bool wanted) : enabled_(wanted && ::isatty(STDERR_FILENO) != 0) {}

void Progress::add(std::size_t rows, std::optional<double> share) {
  rows_ += rows;
  const Clock::time_point now = Clock::now();
  if (!enabled_ || now - last_drawn_ < between_frames) return;
  last_drawn_ = now;
  drawn_ = true;

  const double seconds = std::chrono::duration<double>(now - start_).count();
  std::string line = fmt::format("{}  {:.1f}M rows/s", input::counted(rows_, "row"),
                                 static_cast<double>(rows_) / seconds / 1e6);
  if (share && *share > 0) {
    const double done = std::min(*share, 1.0);
    line = fmt::format("[{:-<{}}] {:3.0f}%  {}  {:.0f} s left",
                       std::string(static_cast<std::size_t>(done * bar_width), '#'), bar_width,
                       100 * done, line, seconds * (1 - done) / done);
  }
  // A line that wrapped could not be drawn over.
  std::fputs(fmt::format("\r{:.{}}\x1b[K", line, terminal_width() - 1).c_str(), stderr);
}

void Progress::clear() {
  if (std::exchange(drawn_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace densketch::cli
