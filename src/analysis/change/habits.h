#pragma once

#include <cstddef>
#include <vector>

#include "analysis/change/layout.h"
#include "analysis/change/survey.h"

namespace densketch::change {

/// How large the greatest surprise of each group and channel usually is: the mean of its recent
/// values, and the scale of an exponential tail above that mean.
///
/// Where rows are independent, theory gives the scale. Where they are not, it is fitted, and then
/// widened twice over: to the shape that like groups have, since of hundreds of fits some are far
/// too low; and by the length of the run to be promised, since real tails outlast an exponential.
class Habits {
 public:
  Habits() = default;
  explicit Habits(const Layout& layout);

  void learn(std::size_t group, std::size_t channel, double greatest);
  /// Takes back the last few values of each.
  void unlearn(std::size_t values);
  /// `noise` is each group's mean squared deviate.
  void refit(const Layout& layout, std::span<const float> noise);

  /// The surprise that is exceeded with a chance of e to the minus `rarity`, and the inverse.
  double level(std::size_t group, std::size_t channel, double rarity, double arl) const;
  double rarity(std::size_t group, std::size_t channel, double surprise, double arl) const;

  double mean(std::size_t group, std::size_t channel) const {
    return habits_[group * channels + channel].mean;
  }
  /// From 0, where a group's rows seem independent, to 1.
  double erraticness(std::size_t group) const { return habits_[group * channels].erraticness; }
  bool fits(const Layout& layout) const {
    return habits_.size() == channels * layout.groups().size();
  }

  template <class Archive>
  void fields(Archive& archive) {
    archive(habits_);
  }

 private:
  struct Habit {
    /// The oldest first.
    std::vector<float> recent = {};
    double mean = 0;
    double scale = 1;
    double erraticness = 0;

    void fit(std::size_t features);
    double scale_for(double arl) const;

    template <class Archive>
    void fields(Archive& archive) {
      archive(recent, mean, scale, erraticness);
    }
  };

  std::vector<Habit> habits_;
};

}  // namespace densketch::change
