#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/change/surprise.h"
#include "analysis/change/vocabulary.h"
#include "densketch/change_options.h"
#include "densketch/event.h"

namespace densketch::change {

struct Window {
  Counts counts;
  /// Some of its rows, to place cells by, to count on other cells or to name one that repeats.
  Rows sample;
};

/// What a check needs from outside, and where its events go.
struct Setting {
  const Schema& schema;
  const Vocabulary& vocabulary;
  const ChangeOptions& options;
  /// How many there have been.
  std::uint64_t& alarms;
  /// Whether the rows are known to be good.
  bool is_trusted = false;
  std::uint64_t row = 0;
  std::optional<double> time = {};
  std::vector<Event> events = {};

  Event& raise(EventKind kind, std::string text);
};

/// An alarm, as its later records refer to it.
struct Alarm {
  /// 0 until it is announced.
  std::uint64_t number = 0;
  EventKind kind = EventKind::change;
  std::uint64_t row = 0;
  std::vector<std::size_t> columns = {};
  /// The feature by which it is followed, and that feature's effect.
  Suspect witness = {};
  double effect = 0;

  template <class Archive>
  void fields(Archive& archive) {
    archive(number, kind, row, columns, witness, effect);
    archive.require(kind <= EventKind::silence);
  }
};

/// Checks each window against a reference of recent ones, and decides what to tell the user.
///
/// An alarm opens an incident, which freezes the reference. If the change goes away, the incident
/// ends. If it lasts, it settles: its windows become the reference, and the old one is kept as an
/// episode, so that a return to it is that alarm's end and not another alarm.
class Monitor {
 public:
  Monitor() = default;
  explicit Monitor(Layout layout);

  /// Returns the score, or NaN if alarms are not yet raised.
  double check(Window window, Setting& setting);
  /// Takes all so far as normal, with these rows too, and raises alarms from now on.
  void arm(const Counts& more);

  const Layout& layout() const { return layout_; }
  double threshold() const;
  /// Fills in what it knows.
  void report(ChangeStatus& status) const;
  /// Every set of counts that it holds.
  std::vector<const Counts*> counts() const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(layout_, surprise_, reference_, queue_, anchor_, incident_, episodes_, calm_windows_,
            closed_at_, streak_, spent_, smallest_flood_, is_forced_, is_dull_);
    archive.require(is_consistent());
  }

  /// The windows before alarms are raised, or are no longer provisional.
  static constexpr std::size_t warm_up = 32;

 private:
  struct Incident {
    Alarm alarm;
    /// The windows that raised it, and what was surprising in them.
    Counts evidence;
    std::vector<Suspect> suspects;
    /// The later windows that bore it out, and how many since have not.
    Counts confirming;
    std::size_t confirmations = 0;
    std::size_t denials = 0;
    /// Whether it is announced only if it settles.
    bool must_last = false;

    template <class Archive>
    void fields(Archive& archive) {
      archive(alarm, evidence, suspects, confirming, confirmations, denials, must_last);
    }
  };

  struct Episode {
    Alarm alarm;
    /// The cells and the reference from before it.
    Layout layout;
    Counts before;

    template <class Archive>
    void fields(Archive& archive) {
      archive(alarm, layout, before);
    }
  };

  bool is_calibrated() const;
  bool is_armed() const { return is_forced_ || is_calibrated(); }
  /// Whether alarms come so thick that they must be what the stream is like.
  bool is_swamped() const { return streak_ >= (is_calibrated() ? 5 : 2); }
  double arl(const Setting& setting) const;
  std::vector<Finding> account(const Counts& after, const Counts& before,
                               std::span<const Suspect> suspects, const Window& window,
                               const Setting& setting) const;
  bool is_consistent() const;

  // The life of an alarm, in incident.cpp.
  void respond(const Window& window, const Surprise::Verdict& verdict, Setting& setting);
  void raise(const Window& window, const Surprise::Verdict& verdict, bool may_announce,
             Setting& setting);
  /// Whether a graver change has come during an incident. It is told under the same number.
  bool is_overtaken(const Incident& incident, std::span<const Suspect> suspects,
                    const Setting& setting);
  Incident& open(const Window& window, const Surprise::Verdict& verdict);
  void close(const Alarm& alarm, bool has_settled);
  void announce(Incident& incident, const Window& window, Setting& setting);
  void follow(Incident& incident, const Window& window, const Surprise::Verdict& verdict,
              Setting& setting);
  void settle(Incident& incident, const Window& window, Setting& setting);
  enum class Return : std::uint8_t { none, under_way, whole };
  /// Whether an alarming window is only a return to how things were before an episode.
  Return look_back(const Window& window, double score, Setting& setting);
  void end_faded_episodes(const Counts& now, Setting& setting);
  static void tell_end(const Alarm& alarm, Setting& setting);

  // Quiet times, in upkeep.cpp.
  void admit(Window window, Setting& setting);
  void look_for_drift(const Window& window, Setting& setting);
  void measure_sensitivity(Setting& setting);
  /// The least share of the rows that a channel would notice in one cell, or 1.
  double smallest_flood(std::size_t channel, const Setting& setting) const;
  /// The deviate of a typical cell that draws this share of a window, against so many rows.
  static double flood_deviate(double share, double reference_rows);
  /// The inverse, against the reference. It is 1 if even the whole window would not be enough.
  double flood_for(double needed) const;
  void outgrow(const Rows& sample);

  Layout layout_;
  Surprise surprise_;
  Counts reference_;
  /// The last calm windows, which wait so that a new change is not in its own reference.
  std::vector<Counts> queue_;
  /// An older reference, against which drift shows.
  std::optional<Counts> anchor_;
  std::optional<Incident> incident_;
  /// The oldest first.
  std::vector<Episode> episodes_;
  std::uint64_t calm_windows_ = 0;
  /// Their count when the last incident closed, and the incidents in a row that came soon after
  /// one.
  std::uint64_t closed_at_ = 0;
  std::size_t streak_ = 0;
  /// The log of the threshold. Each alarm adds to it, and each check takes some away.
  double spent_ = 0;
  double smallest_flood_ = not_a_number;
  bool is_forced_ = false;
  bool is_dull_ = false;

  /// Scratch: the window against the reference, and any other two.
  Contrast contrast_;
  Contrast aside_;
};

}  // namespace densketch::change
