#include "input/inlet.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "densketch/error.h"

namespace densketch::input {

using std::chrono::milliseconds;

const std::atomic<bool>* stop_on_signals() {
  static std::atomic<bool> is_stopped = false;
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { is_stopped = true; };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
  return &is_stopped;
}

void fail(const std::string& what) {
  throw Error(what + ": " + std::generic_category().message(errno));
}

Inlet::Inlet(const std::string& path, const Request& request) : request_(request) {
  if (!request.interface.name.empty()) {
    interface_.emplace(request.interface);
    return;
  }
  file_.reset(path == "-" ? ::fdopen(::dup(STDIN_FILENO), "r") : std::fopen(path.c_str(), "r"));
  struct stat status{};
  if (!file_ || ::fstat(descriptor(), &status) != 0) fail("cannot open");
  // Standard input may stand part of the way into a file, and is then no better than a pipe.
  if (S_ISREG(status.st_mode) && std::ftell(file_.get()) == 0) size_ = status.st_size;
}

void Inlet::end_when_stopped() {
  end_ = request_.stop != nullptr ? request_.stop : stop_on_signals();
}

bool Inlet::wait(milliseconds longest) {
  longest = std::max(longest, milliseconds(0));
  if (was_ended()) return true;
  if (interface_) return interface_->wait(longest);
  pollfd watched{.fd = descriptor(), .events = POLLIN, .revents = 0};
  return ::poll(&watched, 1, static_cast<int>(longest.count())) > 0;
}

std::size_t Inlet::read(char* into, std::size_t size, std::optional<milliseconds> patience) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  std::size_t count = 0;
  is_dry_ = false;
  while (count < size) {
    if (patience) {
      is_dry_ = !wait(std::chrono::ceil<milliseconds>(start + *patience - Clock::now()));
      if (is_dry_) break;
    } else if (end_ != nullptr && !wait(idle_period)) {
      continue;
    }
    const std::size_t fresh = was_ended() ? 0 : read_once(into + count, size - count);
    if (fresh == 0) break;
    count += fresh;
  }
  return count;
}

std::size_t Inlet::read_once(char* into, std::size_t size) {
  if (interface_) return interface_->read(into, size);
  const ssize_t count = ::read(descriptor(), into, size);
  if (count < 0) fail("cannot read");
  return static_cast<std::size_t>(count);
}

}  // namespace densketch::input
