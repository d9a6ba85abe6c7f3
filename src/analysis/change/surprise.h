#pragma once

#include <cstddef>
#include <vector>

#include "analysis/change/contrast.h"
#include "analysis/change/habits.h"

namespace densketch::change {

/// Scores contrasts against what is usual for the stream. At a score of 1, false alarms would come
/// once in `arl` checks if the tails were exponential and the groups independent.
class Surprise {
 public:
  struct Verdict {
    /// The most surprising feature of each group that is above the threshold, the highest first.
    std::vector<Suspect> suspects;
    double score = 0;
    /// The highest score of this window alone. If it is lower, the first took three to show.
    double sudden_score = 0;
    /// The highest by habit alone. If it is lower, the first is a flood that habit would excuse.
    double habitual_score = 0;
  };

  enum class Learning : std::uint8_t { none, capped, free };

  Surprise() = default;
  explicit Surprise(const Layout& layout);

  struct Standard {
    double arl = 0;
    /// The score that raises an alarm.
    double threshold = 1;
    /// A deviate this large in three windows scores 1, unless it is an everyday one.
    double flood = infinity;
  };

  /// Scores the next window, and then learns from it.
  Verdict next(const Layout& layout, const Contrast& contrast, Standard standard,
               Learning learning);
  /// Scores a contrast outside the run of windows, and remembers nothing of it.
  Verdict aside(const Layout& layout, const Contrast& contrast, Standard standard);

  /// Forgets the last windows, and with `and_trend`, which way each feature was leaning.
  void break_run(bool and_trend);
  /// Forgets the boxes of a column whose cells have moved.
  void forget(const Layout& layout, std::size_t column);

  /// Takes back what the windows of the last alarm taught, once it is known to have been true.
  void unlearn(const Layout& layout);

  /// The least deviate that would give a typical column's finest cell this score.
  double needed_deviate(const Layout& layout, std::size_t channel, double arl, double score) const;
  /// Whether the rows behind a group seem to be independent.
  bool is_steady(std::size_t group) const { return habits_.erraticness(group) < 0.5; }
  std::size_t learnt() const { return learnt_; }
  bool fits(const Layout& layout) const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(noise_, last_, before_last_, lean_, usual_noise_, habits_, learnt_, run_);
  }

 private:
  std::vector<Survey> survey_all(const Layout& layout, const Contrast& contrast, SurveyRates rates);
  bool is_flood_rare(const Layout& layout, std::size_t group, double flood) const;
  Verdict judge(const Layout& layout, std::span<const Survey> surveys, Standard standard) const;

  /// For each feature; see `Features`.
  Buffer<float> noise_;
  Buffer<float> last_;
  Buffer<float> before_last_;
  Buffer<float> lean_;
  /// For each group.
  std::vector<float> usual_noise_;
  Habits habits_;
  /// The checks that were learnt from, and those since the run was last broken.
  std::size_t learnt_ = 0;
  std::size_t run_ = 0;
};

}  // namespace densketch::change
