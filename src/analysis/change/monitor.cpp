#include "analysis/change/monitor.h"

#include <algorithm>
#include <cmath>

#include "analysis/change/explain.h"

namespace densketch::change {
namespace {

/// The windows that make the first reference.
constexpr std::size_t first_windows = 2;
/// What an alarm adds to the log of the threshold. Summing the changes shows that on any stream,
/// alarms <= checks / arl + log(threshold) / alarm_cost.
constexpr double alarm_cost = 0.1;
constexpr double least_arl = 2;
/// However erratic the stream, a flood of this share of the rows is told if it lasts.
constexpr double plain_flood = 0.4;

}  // namespace

Event& Setting::raise(EventKind kind, std::string text) {
  return events.emplace_back(
      Event{.kind = kind, .row = row, .time = time, .text = std::move(text)});
}

Monitor::Monitor(Layout layout)
    : layout_(std::move(layout)), surprise_(layout_), reference_(layout_) {}

double Monitor::check(Window window, Setting& setting) {
  if (!is_forced_ && calm_windows_ < first_windows) {
    ++calm_windows_;
    reference_.merge(window.counts);
    return not_a_number;
  }
  using Learning = Surprise::Learning;
  const bool may_alarm = is_armed() && !setting.is_trusted;
  const bool is_charged = may_alarm && is_calibrated();
  const bool is_warming_up = !may_alarm || is_swamped();
  // What a density misses is no habit of the stream.
  const bool is_telling = !incident_ && reference_.leeway.is_none();
  const Learning learning = is_warming_up ? Learning::free
                            : is_telling  ? Learning::capped
                                          : Learning::none;
  contrast_.measure(layout_, window.counts, reference_, Tolerance(setting.options.scrutiny));
  const Surprise::Verdict verdict = surprise_.next(
      layout_, contrast_, {arl(setting), threshold(), flood_deviate(plain_flood, reference_.rows)},
      learning);

  const std::uint64_t earlier_alarms = setting.alarms;
  if (incident_) {
    follow(*incident_, window, verdict, setting);
  } else if (may_alarm && verdict.score > threshold()) {
    respond(window, verdict, setting);
  } else {
    admit(std::move(window), setting);
  }
  const double owed = real(setting.alarms - earlier_alarms) - 1 / arl(setting);
  if (is_charged) spent_ = std::max(0.0, spent_ + alarm_cost * owed);
  return may_alarm ? verdict.score : not_a_number;
}

void Monitor::arm(const Counts& more) {
  is_forced_ = true;
  reference_.merge(more);
  if (!more.leeway.is_none()) reference_.leeway = more.leeway;
  for (const Counts& waiting : queue_) reference_.merge(waiting);
  queue_.clear();
  incident_.reset();
  episodes_.clear();
  closed_at_ = calm_windows_;
  streak_ = 0;
  surprise_.break_run(/*and_trend=*/true);
}

bool Monitor::is_calibrated() const { return surprise_.learnt() + first_windows >= warm_up; }

double Monitor::threshold() const { return std::exp(spent_); }

double Monitor::arl(const Setting& setting) const {
  const auto [amount, is_time] = setting.options.arl;
  const Stretch window = setting.options.window;
  const Pace& pace = reference_.pace;
  if (!is_time) return amount;
  if (!window.is_time && !(pace.seconds > 0)) return ChangeOptions().arl.amount;
  const double seconds = window.amount * (window.is_time ? 1 : pace.seconds / pace.rows);
  return std::max(least_arl, amount / seconds);
}

std::vector<Finding> Monitor::account(const Counts& after, const Counts& before,
                                      std::span<const Suspect> suspects, const Window& window,
                                      const Setting& setting) const {
  return explain({layout_, setting.schema, setting.vocabulary, after, before, window.sample},
                 suspects);
}

void Monitor::report(ChangeStatus& status) const {
  const std::size_t done =
      surprise_.learnt() + (is_forced_ ? first_windows : std::min(calm_windows_, first_windows));
  status.windows_to_calibrate = warm_up - std::min(done, warm_up);
  status.is_armed = is_armed();
  status.is_alarmed = incident_ && incident_->alarm.number != 0;
  status.threshold = threshold();
  status.smallest_flood = smallest_flood_;
}

std::vector<const Counts*> Monitor::counts() const {
  std::vector<const Counts*> all = {&reference_};
  for (const Counts& waiting : queue_) all.push_back(&waiting);
  for (const Episode& episode : episodes_) all.push_back(&episode.before);
  if (anchor_) all.push_back(&*anchor_);
  if (incident_) all.insert(all.end(), {&incident_->evidence, &incident_->confirming});
  return all;
}

bool Monitor::is_consistent() const {
  const auto is_held = [&](const Suspect& suspect) { return layout_.holds(suspect); };
  const auto is_sound = [&](const Alarm& alarm) {
    const auto exists = [&](std::size_t column) { return column < layout_.rulers().size(); };
    return is_held(alarm.witness) && std::ranges::all_of(alarm.columns, exists);
  };
  const auto is_alike = [&](const Episode& episode) {
    return is_sound(episode.alarm) && episode.layout.has_panels_of(layout_);
  };
  return surprise_.fits(layout_) && std::ranges::all_of(episodes_, is_alike) &&
         std::ranges::all_of(counts(), [&](const Counts* each) { return each->fits(layout_); }) &&
         (!incident_ ||
          (is_sound(incident_->alarm) && std::ranges::all_of(incident_->suspects, is_held)));
}

}  // namespace densketch::change
