#include "picture/pieces.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/numbers.h"

namespace densketch::picture {
namespace {

using Run = std::span<const double>;

/// A gap is cut if it is this many times as long as all that is left. Beside a mark a third of that
/// will do, since the mark needs no scale.
constexpr double empty_gap = 1.5;
constexpr double mark_gap_weight = 3;
constexpr std::size_t max_cuts = 40;
/// Addresses are of different networks if they are this many times the usual gap apart.
constexpr double network_gap = 16;
/// A run with less of the rows is left out.
constexpr double least_mass = 0.009;
/// A tail is shown this many times the width of the middle nine tenths beyond them.
constexpr double tail_reach = 1.5;
/// Lengths, where all the runs of many values together have length 1.
constexpr double margin = 0.06;
constexpr double least_margin = 0.02;
/// The tails of a short run reach this many of its mean spacings past it.
constexpr double tail_spacings = 8;
constexpr double lone_length = 0.08;
constexpr double gap_length = 0.03;

bool is_marked(const Axis& axis, double value) {
  return std::ranges::count(axis.marks, value, &Axis::Mark::value) > 0;
}

/// For each value of the sample but the last, whether to cut the axis after it.
std::vector<bool> cuts_at_gaps(const Axis& axis, Run sample) {
  struct Gap {
    double weighted;
    double length;
    std::size_t after;
  };
  std::vector<Gap> gaps;
  std::vector<double> smooth_gaps;
  for (std::size_t i = 0; i + 1 < sample.size(); ++i) {
    const double length = axis.warped(sample[i + 1]) - axis.warped(sample[i]);
    const bool is_by_mark = is_marked(axis, sample[i]) || is_marked(axis, sample[i + 1]);
    if (length > 0 && !is_by_mark) smooth_gaps.push_back(length);
    const bool has_room = sample[i + 1] - sample[i] > 1.5 * axis.step;
    gaps.push_back({has_room ? length * (is_by_mark ? mark_gap_weight : 1) : 0, length, i});
  }
  std::ranges::sort(gaps, {}, &Gap::weighted);
  // A smooth part with few of the rows is all gaps in the sample, and must not be cut to bits.
  std::ranges::sort(smooth_gaps);
  const double least_kept = smooth_gaps.empty() ? 0
                                                : smooth_gaps[(smooth_gaps.size() - 1) / 2] *
                                                      real(smooth_gaps.size()) / 2;
  double shorter = 0;
  bool is_cutting = false;
  std::vector<bool> cuts(gaps.size());
  for (std::size_t i = 0; i < gaps.size(); shorter += gaps[i++].length) {
    is_cutting |=
        gaps.size() - i <= max_cuts && gaps[i].weighted > empty_gap * std::max(shorter, least_kept);
    cuts[gaps[i].after] = is_cutting;
  }
  return cuts;
}

/// Every marked host stands alone, and so does each network.
std::vector<bool> cuts_at_networks(const Axis& axis, Run sample) {
  std::vector<double> gaps(sample.size());
  std::adjacent_difference(sample.begin(), sample.end(), gaps.begin());
  std::vector<bool> cuts(sample.size() - 1);
  for (std::size_t i = 1; i < sample.size(); ++i) {
    // The usual gap is the lesser of those two places to either side, so it is this network's own.
    const double usual =
        std::min(gaps[std::max<std::size_t>(i, 3) - 2], gaps[std::min(i + 2, sample.size() - 1)]);
    const bool is_by_mark = is_marked(axis, sample[i - 1]) || is_marked(axis, sample[i]);
    cuts[i - 1] = gaps[i] > 0 && (is_by_mark || gaps[i] > network_gap * std::max(usual, 16.0));
  }
  return cuts;
}

bool meets(std::span<const Interval> intervals, double value) {
  return std::ranges::any_of(intervals, [&](Interval each) { return each.contains(value); });
}

Run without_far_tails(const Axis& axis, Run run, const std::function<bool(double)>& matters) {
  const std::vector<double> smooth = unmarked(axis, run);
  if (smooth.empty()) return run;
  const double low = axis.warped(smooth[smooth.size() / 20]);
  const double high = axis.warped(smooth[smooth.size() - 1 - smooth.size() / 20]);
  const double reach = high > low ? tail_reach * (high - low) : infinity;
  const Interval near{low - reach, high + reach};
  const auto is_shown = [&](double x) { return near.contains(axis.warped(x)) || matters(x); };
  return {std::ranges::find_if(run, is_shown),
          std::find_if(run.rbegin(), run.rend(), is_shown).base()};
}

std::vector<Run> runs_to_show(const Axis& axis, Run sample, std::span<const Interval> of_interest) {
  const std::vector<bool> cuts =
      axis.is_list ? cuts_at_networks(axis, sample) : cuts_at_gaps(axis, sample);
  const auto matters = [&](double x) { return meets(of_interest, x) || is_marked(axis, x); };
  std::vector<Run> runs;
  for (std::size_t begin = 0, end = 1; end <= sample.size(); ++end) {
    if (end < sample.size() && !cuts[end - 1]) continue;
    const Run run = sample.subspan(begin, end - begin);
    begin = end;
    const bool is_heavy = real(run.size()) >= least_mass * real(sample.size());
    if (!is_heavy && std::ranges::none_of(run, matters)) continue;

    runs.push_back(without_far_tails(axis, run, matters));
  }
  return runs.empty() ? std::vector{sample} : runs;
}

/// Between hosts there are often many light ones, which must not be pressed into a bright line.
double gap_between(const Axis& axis, Run below, Run above, Run sample) {
  if (!axis.is_list) return gap_length;
  const double mass = real(above.begin() - below.end()) / real(sample.size());
  return gap_length / 4 + lone_length * std::min(mass / least_mass, 1.0) + mass;
}

/// The values of a run, with `pad` to each side, yet short of its neighbours.
Interval padded(const Axis& axis, std::span<const Run> runs, std::size_t i, double pad) {
  const Interval own{runs[i].front(), runs[i].back()};
  // The ends must differ, even after a logarithm.
  const double precision =
      1e-14 * std::abs(own.low) + (axis.is_log() ? 1e-11 * std::abs(own.low - axis.centre) : 0);
  const double least = std::max({0.4 * axis.step, precision, 1e-290});
  const double rim = own.width() > 0 ? 1.5 * least : least;
  Interval values{std::min(axis.unwarped(axis.warped(own.low) - pad), own.low - rim),
                  std::max(axis.unwarped(axis.warped(own.high) + pad), own.high + rim)};
  if (i > 0) values.low = std::max(values.low, std::lerp(own.low, runs[i - 1].back(), 0.4));
  if (i + 1 < runs.size()) {
    values.high = std::min(values.high, std::lerp(own.high, runs[i + 1].front(), 0.4));
  }
  return values;
}

}  // namespace

std::vector<double> unmarked(const Axis& axis, std::span<const double> values) {
  std::vector<double> rest(values.begin(), values.end());
  std::erase_if(rest, [&](double value) { return is_marked(axis, value); });
  return rest;
}

void lay_out(Axis& axis, std::span<const double> sample, std::span<const Interval> of_interest) {
  const std::vector<Run> runs = runs_to_show(axis, sample, of_interest);
  const auto length_of = [&](double low, double high) {
    return axis.warped(high) - axis.warped(low);
  };
  double total = 0;
  for (const Run run : runs) total += length_of(run.front(), run.back());

  double end = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const double own = length_of(runs[i].front(), runs[i].back());
    const double mass = real(runs[i].size()) / real(sample.size());
    const double pad =
        std::max(own * std::max(margin, tail_spacings / real(runs[i].size() + 8)),
                 axis.is_list ? 0 : least_margin * total / std::max(1.0, real(runs.size()) / 3));
    const Interval values = padded(axis, runs, i, own > 0 ? pad : 0);
    // Networks differ in size by millions, so each gets room for its rows and not for its span.
    const double length = own == 0       ? lone_length
                          : axis.is_list ? lone_length + mass
                                         : length_of(values.low, values.high) / total;
    const double start = i == 0 ? 0 : end + gap_between(axis, runs[i - 1], runs[i], sample);
    end = start + length;
    axis.pieces.push_back({values, {start, end}, mass, own == 0});
    if (own == 0 && !is_marked(axis, runs[i].front())) axis.marks.push_back({runs[i].front()});
  }
  for (Axis::Piece& piece : axis.pieces) {
    piece.positions = {piece.positions.low / end, piece.positions.high / end};
    for (Axis::Mark& mark : axis.marks) {
      if (piece.is_lone && piece.values.contains(mark.value)) mark.width = piece.positions.width();
    }
  }
  std::ranges::sort(axis.marks, {}, &Axis::Mark::value);
}

}  // namespace densketch::picture
