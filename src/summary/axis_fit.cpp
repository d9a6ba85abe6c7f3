#include "summary/axis_fit.h"

#include <algorithm>
#include <cmath>

#include "summary/profile.h"

namespace densketch {
namespace {

/// Trimmed rows are still covered out to this share of the core's extent.
constexpr double reach = 1.0 / 3;
/// Extra room on a side where the data outgrew the axis, so that a drift is remapped less often.
constexpr double headroom = 0.25;
/// In a warped tail, room is capped at a factor of e to this power.
constexpr double most_warped_room = 3;
/// Each focus costs time and leaves a crease, so it must cut the crowding by this share.
constexpr double price_of_focus = 0.1;
/// The current axis stays until a new one is this much finer.
constexpr double patience = 1.35;

/// Widens a point, or a range of a few ulps, enough to be divided into cells.
Interval with_some_width(Interval range) {
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  const double least =
      range.width() == 0 ? (size > 1e-280 ? 1e-6 * size : 1e-6) : std::max(1e-12 * size, 1e-286);
  const double widening = std::max(0.0, least - range.width()) / 2;
  return {range.low - widening, range.high + widening};
}

class Fitter {
 public:
  Fitter(std::vector<double> sorted, const AxisDemand& demand)
      : demand_(demand),
        core_(with_some_width(trim(sorted, demand))),
        range_{std::min(demand.range.low, core_.low), std::max(demand.range.high, core_.high)},
        profile_(std::move(sorted)) {}

  Axis best(const Axis* current) const {
    const Warp warp = best_warp();
    const double wanted =
        2 * real(demand_.least_nodes) * crowding(warp) / demand_.tolerated_crowding;
    const auto nodes = static_cast<std::size_t>(std::min(wanted, real(demand_.most_nodes)));
    Axis axis{.warp = warp, .nodes = std::max(nodes, demand_.least_nodes)};

    Interval window = window_of(warp);
    if (current != nullptr && current->warp.is_linear() == warp.is_linear()) {
      const Interval data = extent(warp, reach / 2);
      const double extra = room(warp, headroom * data.width());
      if (current->position(warp.inverse(data.low)) < 1) window.low -= extra;
      if (current->position(warp.inverse(data.high)) > current->last() - 1) window.high += extra;
    }
    axis.cell = window.width() / (axis.last() - 2);
    axis.origin = window.low - axis.cell;
    return axis;
  }

  bool covered_by(const Axis& axis) const {
    const Interval data = extent(axis.warp, reach / 2);
    return data.low >= axis.origin + axis.cell &&
           data.high <= axis.origin + (axis.last() - 1) * axis.cell;
  }

  /// The less, the more cells there are where the data are.
  double coarseness(const Axis& axis) const { return profile_.crowding(axis.warp, axis.cell); }

 private:
  /// Drops the trimmed rows, and returns the interval that the axis must cover.
  static Interval trim(std::vector<double>& sorted, const AxisDemand& demand) {
    if (demand.trim == 0 || sorted.size() < 2) return demand.range;
    const double wanted = std::ceil(demand.trim * real(sorted.size()));
    const auto dropped = static_cast<std::ptrdiff_t>(std::min(wanted, real(sorted.size() / 16)));
    sorted.erase(sorted.end() - dropped, sorted.end());
    sorted.erase(sorted.begin(), sorted.begin() + dropped);
    return {sorted.front(), sorted.back()};
  }

  static double room(const Warp& warp, double wanted) {
    return warp.is_linear() ? wanted : std::min(wanted, most_warped_room);
  }

  /// The warped core, and as much of the range as lies within `share` of its width.
  Interval extent(const Warp& warp, double share) const {
    const Interval core{warp(core_.low), warp(core_.high)};
    const double beyond = room(warp, share * core.width());
    return {std::max(core.low - beyond, warp(range_.low)),
            std::min(core.high + beyond, warp(range_.high))};
  }

  Interval window_of(const Warp& warp) const {
    const Interval data = extent(warp, reach);
    const double margin = room(warp, demand_.margin * data.width());
    return {data.low - margin, data.high + margin};
  }

  double crowding(const Warp& warp) const {
    return profile_.crowding(warp, window_of(warp).width());
  }

  Warp best_warp() const {
    Warp best;
    double least_cost = crowding(best);
    if (least_cost <= demand_.tolerated_crowding) return best;
    // Among many far clusters, no single focus helps: so go on past steps that do not.
    std::vector<Focus> foci;
    for (const Focus& focus : profile_.foci()) {
      foci.push_back(focus);
      const Warp warp(foci);
      const double crowded = crowding(warp);
      const double cost = crowded * (1 + price_of_focus * real(foci.size()));
      if (cost < least_cost) {
        least_cost = cost;
        best = warp;
      }
      if (crowded <= demand_.tolerated_crowding / 2) break;
    }
    return best;
  }

  const AxisDemand& demand_;
  Interval core_;
  Interval range_;
  Profile profile_;
};

}  // namespace

Axis fit_axis(std::vector<double> sorted, const AxisDemand& demand, const Axis* current) {
  const Fitter fitter(std::move(sorted), demand);
  Axis best = fitter.best(current);
  const bool keep = current != nullptr && current->nodes <= demand.most_nodes &&
                    fitter.covered_by(*current) &&
                    fitter.coarseness(*current) <= patience * fitter.coarseness(best);
  return keep ? *current : best;
}

}  // namespace densketch
