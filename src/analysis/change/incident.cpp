#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/change/counter.h"
#include "analysis/change/monitor.h"
#include "analysis/change/wording.h"

namespace densketch::change {
namespace {

/// A window bears an alarm out if the witness keeps this share of its effect.
constexpr double confirming_share = 0.5;
constexpr double confirmations_to_settle = 4;
/// Among long bursts, a change must outlast them. Their lengths have a tail of index about 3/2, so
/// the wait grows as the run between false alarms to the power 2/3: 6 windows at 1000.
constexpr double checks_per_patience = 17;
/// One window can hide a small change by chance, which would then raise a second alarm.
constexpr std::size_t denials_to_end = 2;
/// Bursts fill whole windows if one window could not show a flood of this share of the rows.
constexpr double window_filling_flood = 0.75;
/// A threshold above this shows that alarms are frequent.
constexpr double busy_threshold = 1.4;
/// A change is another one if the incident so far had less than this share of its effect.
constexpr double fresh_share = 0.1;
constexpr std::size_t most_episodes = 4;
/// An episode is receding if its witness has fallen back by this many standard errors.
constexpr double receding_errors = 3;

}  // namespace

void Monitor::respond(const Window& window, const Surprise::Verdict& verdict, Setting& setting) {
  const Return found = look_back(window, verdict.score, setting);
  if (found == Return::whole) return;
  ++streak_;
  // An earlier change may have ended within this window, and the next will tell.
  raise(window, verdict, /*may_announce=*/found == Return::none, setting);
}

void Monitor::raise(const Window& window, const Surprise::Verdict& verdict, bool may_announce,
                    Setting& setting) {
  // Where single bursts fill whole windows, three in a row prove nothing.
  const bool is_bursty = smallest_flood(sudden, setting) > window_filling_flood;
  Incident& incident = open(window, verdict);
  incident.must_last =
      verdict.habitual_score <= threshold() || (verdict.sudden_score <= threshold() && is_bursty);
  if (may_announce && !incident.must_last) announce(incident, window, setting);
}

bool Monitor::is_overtaken(const Incident& incident, std::span<const Suspect> suspects,
                           const Setting& setting) {
  const auto first = std::ranges::find_if(suspects, [&](const Suspect& suspect) {
    return layout_.groups()[suspect.group].is_of_distribution();
  });
  if (first == suspects.end()) return false;
  if (incident.alarm.kind != EventKind::change) return true;
  if (incident.confirmations == 0 || first->score < 2 * incident.alarm.witness.score) return false;
  aside_.measure(layout_, incident.confirming, reference_, Tolerance(setting.options.scrutiny));
  const std::size_t feature = layout_.feature_of(*first);
  return aside_.effects[feature] / contrast_.effects[feature] < fresh_share;
}

Monitor::Incident& Monitor::open(const Window& window, const Surprise::Verdict& verdict) {
  Incident incident{.alarm = {},
                    .evidence = window.counts,
                    .suspects = verdict.suspects,
                    .confirming = Counts(layout_)};
  if (verdict.sudden_score < verdict.score) {
    for (const Counts& earlier : queue_) incident.evidence.merge(earlier);
  }
  queue_.clear();
  const auto group_of = [&](const Suspect& suspect) { return layout_.groups()[suspect.group]; };
  std::ranges::stable_partition(incident.suspects, &Group::is_of_distribution, group_of);

  Alarm& alarm = incident.alarm;
  alarm.witness = incident.suspects[0];
  alarm.effect = contrast_.effects[layout_.feature_of(alarm.witness)];
  const Cause cause = group_of(alarm.witness).cause;
  if (cause == Cause::missing) alarm.kind = EventKind::missing;
  if (cause == Cause::rate)
    alarm.kind = window.counts.rows > 0 ? EventKind::rate : EventKind::silence;
  if (incident_) alarm.number = incident_->alarm.number;
  return incident_.emplace(std::move(incident));
}

void Monitor::announce(Incident& incident, const Window& window, Setting& setting) {
  std::vector<Finding> findings =
      account(incident.evidence, reference_, incident.suspects, window, setting);
  Alarm& alarm = incident.alarm;
  if (alarm.number == 0) alarm.number = ++setting.alarms;
  alarm.row = setting.row;
  alarm.columns = columns_of(findings);
  Event& event = setting.raise(alarm.kind, join(findings));
  event.alarm = alarm.number;
  event.provisional = surprise_.learnt() + 1 < warm_up;
  event.columns = alarm.columns;
  event.findings = std::move(findings);
}

void Monitor::follow(Incident& incident, const Window& window, const Surprise::Verdict& verdict,
                     Setting& setting) {
  if (incident.alarm.number == 0 && incident.confirmations + incident.denials == 0) {
    if (look_back(window, verdict.score, setting) == Return::whole) return;
    end_faded_episodes(window.counts, setting);
    if (!incident.must_last) announce(incident, window, setting);
  }
  const std::vector<Suspect>& suspects = verdict.suspects;
  if (is_overtaken(incident, suspects, setting)) {
    raise(window, verdict, /*may_announce=*/true, setting);
    return;
  }
  const double effect = contrast_.effects[layout_.feature_of(incident.alarm.witness)];
  if (effect / incident.alarm.effect >= confirming_share || !suspects.empty()) {
    incident.denials = 0;
    // A gap is no reference.
    if (window.counts.rows == 0) return;
    incident.confirming.merge(window.counts);
    if (!suspects.empty()) incident.suspects = suspects;
    const double patience =
        incident.must_last ? std::pow(arl(setting), 2.0 / 3) / checks_per_patience : 0;
    if (real(++incident.confirmations) >= std::max(confirmations_to_settle, patience))
      settle(incident, window, setting);
  } else if (++incident.denials == denials_to_end) {
    if (incident.alarm.number != 0) tell_end(incident.alarm, setting);
    close(incident.alarm, /*has_settled=*/false);
  }
}

void Monitor::close(const Alarm& alarm, bool has_settled) {
  // An alarm on an erratic stream is as likely to show what is usual, unless it lasted and is rare.
  const bool was_true = surprise_.is_steady(alarm.witness.group) ||
                        (has_settled && is_calibrated() && threshold() < busy_threshold);
  closed_at_ = calm_windows_;
  if (was_true && !is_swamped()) surprise_.unlearn(layout_);
  surprise_.break_run(/*and_trend=*/has_settled);
  incident_.reset();
}

void Monitor::settle(Incident& incident, const Window& window, Setting& setting) {
  Alarm& alarm = incident.alarm;
  if (incident.must_last) {
    incident.evidence = incident.confirming;
    announce(incident, window, setting);
  }
  aside_.measure(layout_, incident.confirming, reference_, Tolerance(setting.options.scrutiny));
  const auto effect_of = [&](const Suspect& suspect) {
    return aside_.effects[layout_.feature_of(suspect)];
  };
  // What lasted may not be what began it.
  if (effect_of(alarm.witness) / alarm.effect < confirming_share)
    alarm.witness = incident.suspects[0];
  if (effect_of(alarm.witness) != 0) alarm.effect = effect_of(alarm.witness);

  std::vector<Finding> findings =
      account(incident.confirming, reference_, incident.suspects, window, setting);
  Event& event = setting.raise(EventKind::settled, "alarm " + std::to_string(alarm.number) +
                                                       " is the new normal: " + findings[0].text);
  event.alarm = alarm.number;
  event.columns = columns_of(findings);
  event.findings = std::move(findings);

  if (episodes_.size() == most_episodes) episodes_.erase(episodes_.begin());
  episodes_.push_back({alarm, layout_, std::exchange(reference_, std::move(incident.confirming))});
  anchor_.reset();
  close(alarm, /*has_settled=*/true);
}

Monitor::Return Monitor::look_back(const Window& window, double score, Setting& setting) {
  Return found = Return::none;
  std::optional<std::size_t> best;
  // The old normal must explain the window far better than the new one does.
  double best_score = std::max(threshold(), score / 2);
  for (std::size_t i = 0; i < episodes_.size(); ++i) {
    const Episode& episode = episodes_[i];
    Counts now = episode.layout.has_rulers_of(layout_) ? window.counts
                                                       : count(episode.layout, window.sample);
    now.pace = window.counts.pace;
    aside_.measure(episode.layout, now, episode.before, Tolerance(setting.options.scrutiny));
    const std::size_t witness = layout_.feature_of(episode.alarm.witness);
    const double left = aside_.effects[witness] / episode.alarm.effect;
    if (now.rows == 0 || left < -confirming_share) continue;
    if (left < confirming_share ||
        left * (1 + receding_errors / std::abs(aside_.deviates[witness])) < 1) {
      found = Return::under_way;
    }
    if (left >= confirming_share) continue;
    const double against_old = surprise_.aside(episode.layout, aside_, {arl(setting)}).score;
    if (against_old >= best_score) continue;
    best = i;
    best_score = against_old;
  }
  if (!best) return found;

  for (std::size_t i = episodes_.size(); i-- > *best;) tell_end(episodes_[i].alarm, setting);
  Episode& episode = episodes_[*best];
  for (std::size_t j = 0; j < layout_.rulers().size(); ++j) {
    if (layout_.rulers()[j] != episode.layout.rulers()[j]) surprise_.forget(layout_, j);
  }
  layout_ = std::move(episode.layout);
  reference_ = std::move(episode.before);
  queue_.clear();
  anchor_.reset();
  close(episode.alarm, /*has_settled=*/true);
  episodes_.resize(*best);
  return Return::whole;
}

void Monitor::end_faded_episodes(const Counts& now, Setting& setting) {
  if (now.rows == 0) return;
  std::erase_if(episodes_, [&](const Episode& episode) {
    if (!episode.layout.has_rulers_of(layout_)) return false;
    aside_.measure(layout_, now, episode.before, Tolerance(setting.options.scrutiny));
    const double effect = aside_.effects[layout_.feature_of(episode.alarm.witness)];
    const bool has_faded = std::abs(effect / episode.alarm.effect) < confirming_share / 2;
    if (has_faded) tell_end(episode.alarm, setting);
    return has_faded;
  });
}

void Monitor::tell_end(const Alarm& alarm, Setting& setting) {
  Event& event =
      setting.raise(EventKind::end, "alarm " + std::to_string(alarm.number) + ", of row " +
                                        std::to_string(alarm.row) + ", is over");
  event.alarm = alarm.number;
  event.columns = alarm.columns;
}

}  // namespace densketch::change
