#include "report/server.h"

#include <httplib.h>
#include <sys/resource.h>

#include <algorithm>
#include <thread>

#include "densketch/error.h"
#include "input/text.h"

namespace densketch::report {
namespace {

/// A browser that neither sends nor takes anything for this long is dropped.
constexpr auto patience = std::chrono::seconds(2);
/// Connections past these are closed at once.
constexpr std::size_t most_threads = 32;
constexpr std::size_t most_waiting = 128;
constexpr int niceness = 10;

/// "[::1]:80" gives "::1", and "Localhost" gives "localhost".
std::string host_of(std::string_view authority) {
  return input::lowercase(authority.starts_with('[') ? authority.substr(1, authority.find(']') - 1)
                                                     : authority.substr(0, authority.find(':')));
}

bool is_address(const std::string& host) {
  in6_addr bits{};
  return ::inet_pton(AF_INET, host.c_str(), &bits) == 1 ||
         ::inet_pton(AF_INET6, host.c_str(), &bits) == 1;
}

bool is_loopback(const std::string& host) {
  return host == "localhost" || host == "::1" || (host.starts_with("127.") && is_address(host));
}

/// Another site can point a name of its own at this address, and its scripts could then read the
/// page, so unknown names are refused. The port is not checked: a tunnel may change it.
bool is_welcome(const Endpoint& endpoint, const std::string& host) {
  const auto is_it = [&](const std::string& name) { return input::lowercase(name) == host; };
  return is_loopback(host) || is_it(endpoint.host) || std::ranges::any_of(endpoint.names, is_it) ||
         (!is_loopback(endpoint.host) && is_address(host));
}

void respond(const Endpoint& endpoint, const Server::Answer& answer,
             const httplib::Request& request, httplib::Response& response) {
  const auto refuse = [&](int status, const std::string& reason) {
    response.status = status;
    response.set_content(reason + "\n", "text/plain; charset=utf-8");
  };
  if (!is_welcome(endpoint, host_of(request.get_header_value("Host")))) {
    refuse(httplib::Forbidden_403, "This host name is not known here; --allow-host adds one.");
  } else if (request.method != "GET" && request.method != "HEAD") {
    response.set_header("Allow", "GET, HEAD");
    refuse(httplib::MethodNotAllowed_405, "This server is read-only.");
  } else if (std::optional<Reply> reply = answer(request.path)) {
    response.set_content(std::move(reply->body), reply->type);
  } else {
    refuse(httplib::NotFound_404, "No such page; try / or /metrics.");
  }
}

}  // namespace

void Endpoint::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const auto number = input::parsed<std::uint16_t>(text.substr(colon + 1));
  if (colon != std::string_view::npos) host = host_of(text);
  if (!number || host.empty()) {
    throw Error(input::in_quotes(text) + " is not PORT or HOST:PORT, such as 8080 or 0.0.0.0:8080");
  }
  port = *number;
}

struct Server::Running {
  httplib::Server server;
  std::jthread listener;
};

Server::Server(const Endpoint& endpoint, Answer answer) : running_(std::make_unique<Running>()) {
  httplib::Server& server = running_->server;
  server.new_task_queue = [] { return new httplib::ThreadPool(2, most_threads, most_waiting); };
  // The default would let a second server share the port, and each would get half the requests.
  server.set_socket_options(
      [](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
  server.set_read_timeout(patience).set_write_timeout(patience).set_keep_alive_timeout(patience);
  server.set_keep_alive_max_count(1).set_payload_max_length(0);
  server.set_default_headers({{"Cache-Control", "no-store"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"X-Frame-Options", "DENY"},
                              {"Cross-Origin-Resource-Policy", "same-origin"}});
  server.set_pre_routing_handler(
      [endpoint, answer = std::move(answer)](const auto& request, auto& response) {
        respond(endpoint, answer, request, response);
        return httplib::Server::HandlerResponse::Handled;
      });

  int port = endpoint.port;
  errno = 0;
  if (port == 0) {
    port = server.bind_to_any_port(endpoint.host);
  } else if (!server.bind_to_port(endpoint.host, port)) {
    port = -1;
  }
  const bool is_ipv6 = endpoint.host.find(':') != std::string::npos;
  const std::string host = is_ipv6 ? "[" + endpoint.host + "]" : endpoint.host;
  if (port < 0) {
    const std::string reason = errno == 0 ? "no such host" : std::generic_category().message(errno);
    throw Error("cannot listen on " + host + ":" + std::to_string(endpoint.port) + ": " + reason +
                "; --serve 0 takes any free port");
  }
  url_ = "http://" + host + ":" + std::to_string(port) + "/";
  running_->listener = std::jthread([&server] {
    // On Linux this is the thread's own, and the threads that it starts inherit it.
    ::setpriority(PRIO_PROCESS, 0, niceness);
    server.listen_after_bind();
  });
  server.wait_until_ready();
}

Server::~Server() { running_->server.stop(); }

}  // namespace densketch::report
