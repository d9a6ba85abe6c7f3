#include <algorithm>
#include <cmath>

#include "analysis/change/kernels.h"
#include "analysis/change/monitor.h"
#include "analysis/change/wording.h"

namespace densketch::change {
namespace {

/// The reference is worth this many windows, and lags by this many more.
constexpr double reference_windows = 8;
constexpr std::size_t queued_windows = 2;
/// This many calm windows end a streak of incidents.
constexpr std::uint64_t streak_gap = 6;
/// The slower questions are asked after every so many calm windows.
constexpr std::uint64_t upkeep_period = 8;
/// The least drift that is worth a notice, in standard deviations and as a share of the rows.
constexpr double drift_effect = 0.2;
constexpr double drift_share = 0.1;
/// The detector is dull when only a flood this large would show, and independent rows would allow
/// one this many times smaller. It is keen again at half the size.
constexpr double dull_flood = 0.15;
constexpr double dull_ratio = 2;
constexpr double independent_deviate = 4.5;

}  // namespace

void Monitor::admit(Window window, Setting& setting) {
  Pace& pace = window.counts.pace;
  // A long gap would outweigh every other window.
  if (pace.rows == 0)
    pace.seconds = std::min(pace.seconds, reference_.pace.seconds / reference_windows);
  queue_.push_back(std::move(window.counts));
  if (queue_.size() > queued_windows) {
    if (reference_.leeway.is_none()) {
      reference_.merge(queue_.front(), 1 - 1 / reference_windows);
    } else {
      // Draws only stand in until there are real rows.
      reference_ = std::move(queue_.front());
      surprise_.break_run(/*and_trend=*/true);
    }
    queue_.erase(queue_.begin());
  }
  if (calm_windows_ + 1 - closed_at_ >= streak_gap) streak_ = 0;
  if (++calm_windows_ % upkeep_period != 0) return;
  if (is_armed() && !setting.is_trusted) {
    end_faded_episodes(reference_, setting);
    look_for_drift(window, setting);
    measure_sensitivity(setting);
  }
  if (window.sample.size() > 0) outgrow(window.sample);
}

void Monitor::look_for_drift(const Window& window, Setting& setting) {
  if (anchor_) {
    Tolerance tolerance(
        {.min_effect = std::max(drift_effect, setting.options.scrutiny.min_effect)});
    tolerance.share = drift_share;
    aside_.measure(layout_, reference_, *anchor_, tolerance);
    std::vector<Suspect> suspects =
        surprise_.aside(layout_, aside_, {arl(setting), threshold()}).suspects;
    // Nearly every feed's rate wanders through the day.
    std::erase_if(suspects, [&](const Suspect& suspect) {
      return suspect.group == layout_.group_of(Cause::rate);
    });
    if (suspects.empty()) return;
    std::vector<Finding> findings = account(reference_, *anchor_, suspects, window, setting);
    Event& event = setting.raise(EventKind::drift, join(findings));
    event.columns = columns_of(findings);
    event.findings = std::move(findings);
  }
  anchor_ = reference_;
}

double Monitor::flood_deviate(double share, double reference_rows) {
  constexpr double usual_share = 2.0 / column_cells;
  const double rows = reference_rows / reference_windows;
  return deviate(rows * std::lerp(usual_share, 1, share), reference_rows * usual_share, rows,
                 reference_rows);
}

double Monitor::flood_for(double needed) const {
  Interval share{0, 1};
  for (int step = 0; step < 16; ++step) {
    const double middle = (share.low + share.high) / 2;
    (flood_deviate(middle, reference_.rows) < needed ? share.low : share.high) = middle;
  }
  return share.high;
}

double Monitor::smallest_flood(std::size_t channel, const Setting& setting) const {
  return flood_for(surprise_.needed_deviate(layout_, channel, arl(setting), threshold()));
}

void Monitor::measure_sensitivity(Setting& setting) {
  smallest_flood_ = std::min(smallest_flood(sudden, setting), smallest_flood(sustained, setting));
  if (smallest_flood_ < dull_flood / 2) is_dull_ = false;
  const double tolerated = std::max(dull_flood, dull_ratio * flood_for(independent_deviate));
  if (is_dull_ || smallest_flood_ < tolerated) return;
  is_dull_ = true;
  setting.raise(EventKind::dull,
                "the stream is so erratic that " +
                    (smallest_flood_ < 1 ? "a flood of less than " + percent(smallest_flood_) +
                                               " of the rows may go unseen"
                                         : "only a large and lasting flood will be seen") +
                    "; a longer window would help");
}

void Monitor::outgrow(const Rows& sample) {
  for (std::size_t j = 0; j < layout_.rulers().size(); ++j) {
    if (!layout_.rulers()[j].is_outgrown(reference_.of(layout_.panels()[j]).data())) continue;
    layout_.place_again(j, sample);
    surprise_.forget(layout_, j);
    reference_.forget(layout_, j);
    for (Counts& waiting : queue_) waiting.forget(layout_, j);
    anchor_.reset();
  }
}

}  // namespace densketch::change
