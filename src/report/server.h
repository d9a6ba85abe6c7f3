#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace densketch::report {

struct Endpoint {
  std::string host = "127.0.0.1";
  /// 0 takes any that is free.
  std::uint16_t port = 0;
  /// Other names by which it may be reached.
  std::vector<std::string> names = {};

  /// "8080", "0.0.0.0:8080" or "[::1]:8080".
  void parse(std::string_view text);
};

struct Reply {
  std::string body;
  std::string type;
};

/// Answers GET requests, on threads of its own that give way to all others, until it is destroyed.
class Server {
 public:
  /// `answer` takes a path, and is called from several threads at once.
  using Answer = std::function<std::optional<Reply>(const std::string&)>;

  /// Throws if it cannot listen.
  Server(const Endpoint& endpoint, Answer answer);
  ~Server();

  const std::string& url() const { return url_; }

 private:
  struct Running;
  std::unique_ptr<Running> running_;
  std::string url_;
};

}  // namespace densketch::report
