#pragma once

#include <chrono>
#include <mutex>
#include <string>

#include "report/board.h"
#include "report/page.h"
#include "report/server.h"

namespace densketch::report {

/// Serves a watch's page and its metrics. Pictures are made on the server's threads, and only when
/// a browser asks for them.
class Live {
 public:
  /// Listens at once, so that a port in use is reported before any input is awaited.
  Live(const Endpoint& endpoint, Heading heading);

  Board& board() { return board_; }
  const std::string& url() const { return server_.url(); }

 private:
  std::optional<Reply> answer(const std::string& path);
  std::string present();
  std::string picture_of(std::uint64_t id);

  const Heading heading_;
  Board board_;

  /// One picture is made at a time, and the last of each kind is kept for other browsers.
  std::mutex drawing_;
  std::string present_;
  std::chrono::steady_clock::time_point present_until_;
  std::pair<std::uint64_t, std::string> last_event_ = {0, "{}"};

  /// Last, so that its threads end before what they use.
  Server server_;
};

}  // namespace densketch::report
