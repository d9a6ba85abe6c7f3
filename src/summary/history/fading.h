#pragma once

#include <span>
#include <vector>

#include "summary/history/clock.h"
#include "summary/history/synopsis.h"

namespace densketch {

/// Rows whose weights halve with each half-life of their age.
///
/// Old rows are not touched as time passes: new ones are given more weight instead. Time is cut
/// into epochs, weights are relative to the end of the present one, and all are scaled down when
/// the next begins. Each epoch has a tally, so that the range of the data forgets too and the
/// frames follow.
class Fading {
 public:
  Fading() = default;
  Fading(Synopsis blank, double half_life)
      : blank_(blank), synopsis_(std::move(blank)), half_life_(half_life) {}

  /// The age from which a row counts for nothing.
  double memory() const;
  /// `usual_weight` is that of an ordinary row before it fades.
  void add(const Times& times, double now, std::span<const ColumnSpec> columns,
           double usual_weight);
  /// `offset` is added to the other's times.
  void merge(Fading other, double offset, double now, double usual_weight);

  const Synopsis& synopsis() const { return synopsis_; }

  template <class Archive>
  void fields(Archive& archive) {
    archive(landmark_, epochs_, synopsis_);
    for (const Epoch& epoch : epochs_) {
      archive.require(epoch.tally.columns.size() == blank_.tally.columns.size());
    }
  }

 private:
  struct Epoch {
    double end = 0;
    Tally tally = {};

    template <class Archive>
    void fields(Archive& archive) {
      archive(end, tally);
    }
  };

  double end_of_epoch(double time) const;
  void move_landmark(double landmark, double usual_weight);
  Tally& tally_ending(double end);

  Synopsis blank_;
  Synopsis synopsis_;
  double half_life_ = 0;
  /// The time at which a row would have its full weight.
  double landmark_ = -infinity;
  /// By when their rows came.
  std::vector<Epoch> epochs_;
};

}  // namespace densketch
