#include "report/live.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/threads.h"
#include "densketch/notation.h"
#include "input/text.h"
#include "report/change_scene.h"
#include "report/json.h"
#include "report/metrics.h"
#include "report/scene_json.h"

namespace densketch::report {
namespace {

using Clock = std::chrono::steady_clock;

/// After drawing the present, the server rests this many times as long, however many browsers ask.
constexpr int rest = 4;

Json as_json(const Board::Entry& entry, Notation time) {
  const Event& event = entry.event;
  std::string place = fmt::format("row {}", fmt::group_digits(event.row));
  if (event.time) place += ", " + spell_briefly(*event.time, time);
  return {{"id", entry.id},     {"kind", name_of(event.kind)},
          {"row", event.row},   {"place", place + (event.provisional ? ", provisional" : "")},
          {"text", event.text}, {"hasPicture", !entry.sides.empty()}};
}

std::string status_json(const Board::News& news) {
  Json checks;
  for (const char* key : {"rows", "times", "scores", "thresholds"}) checks[key] = Json::array();
  const bool has_dates = news.time == Notation::timestamp || news.time == Notation::date;
  for (const Check& check : news.checks) {
    checks["rows"].push_back(check.row);
    checks["times"].push_back(has_dates && check.time ? spell(*check.time, news.time) : "");
    checks["scores"].push_back(check.score);
    checks["thresholds"].push_back(check.threshold);
  }
  Json events = Json::array();
  for (const auto& entry : news.entries) events.push_back(as_json(*entry, news.time));
  return to_text({{"rows", news.status.rows},
                  {"checksMade", news.status.checks},
                  {"checks", checks},
                  {"events", events}});
}

std::string drawn(const Schema& schema, std::span<const Windows> sides,
                  std::span<const Finding> findings) {
  std::string json;
  // The other cores are the watch's.
  with_threads(1, [&] { json = scene_json(scene_of(schema, sides, findings)); });
  return json;
}

}  // namespace

Live::Live(const Endpoint& endpoint, Heading heading)
    : heading_(std::move(heading)),
      server_(endpoint, [this](const std::string& path) { return answer(path); }) {}

std::optional<Reply> Live::answer(const std::string& path) {
  constexpr std::string_view events = "/events/";
  const std::string json = "application/json";
  if (path == "/") return Reply{live_page(heading_), "text/html; charset=utf-8"};
  if (path == "/metrics") {
    return Reply{metrics_of(board_.news()), "text/plain; version=0.0.4; charset=utf-8"};
  }
  if (path == "/status") return Reply{status_json(board_.news()), json};
  if (path == "/now") return Reply{present(), json};
  if (!path.starts_with(events)) return std::nullopt;
  const auto id = input::parsed<std::uint64_t>(std::string_view(path).substr(events.size()));
  return id ? std::optional(Reply{picture_of(*id), json}) : std::nullopt;
}

std::string Live::present() {
  const std::scoped_lock lock(drawing_);
  const Clock::time_point start = Clock::now();
  if (start >= present_until_) {
    const Board::News news = board_.news();
    const std::string scene = drawn(*news.schema, std::array{board_.latest_rows()}, {});
    present_ = fmt::format(R"({{"rows":{},"scene":{}}})", news.status.rows, scene);
    present_until_ = Clock::now() + rest * (Clock::now() - start);
  }
  return present_;
}

std::string Live::picture_of(std::uint64_t id) {
  const std::scoped_lock lock(drawing_);
  const Board::News news = board_.news();
  for (const auto& entry : news.entries) {
    if (entry->id != id || last_event_.first == id) continue;
    last_event_ = {id,
                   R"({"scene":)" + drawn(*news.schema, entry->sides, entry->event.findings) + "}"};
  }
  return last_event_.first == id ? last_event_.second : "{}";
}

}  // namespace densketch::report
