#include "estimate/curve.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "estimate/spline.h"

namespace densketch {
namespace {

/// A curve is nowhere less than this share of its peak, so that its logarithm is finite.
constexpr double least_height = 1e-100;

/// The integral of one cubic piece from 0 to f, as a polynomial in f.
struct Piece {
  Piece() = default;
  explicit Piece(const double* c)
      : terms{(c[0] + 4 * c[1] + c[2]) * (1.0 / 6), (c[2] - c[0]) / 4,
              (c[0] - 2 * c[1] + c[2]) * (1.0 / 6),
              (c[3] - c[0] + 3 * (c[1] - c[2])) * (1.0 / 24)} {}

  double area(double f) const {
    return f * (terms[0] + f * (terms[1] + f * (terms[2] + f * terms[3])));
  }
  double height(double f) const {
    return terms[0] + f * (2 * terms[1] + f * (3 * terms[2] + f * 4 * terms[3]));
  }

  /// A step of Newton's method from a straight line's answer. It is nearly always close enough for
  /// `fraction_with` to need one more, and has no branch, so that blocks of them are vectorised.
  double guess(double wanted) const {
    const double f = wanted / std::max(area(1), 1e-300);
    return std::min(std::max(0.0, f - (area(f) - wanted) / height(f)), 1.0);
  }

  /// Newton's method from `f`, falling back on bisection whenever it leaves the bracket.
  double fraction_with(double wanted, double f) const {
    Interval bracket{0, 1};
    for (int step = 0; step < 60; ++step) {
      const double excess = area(f) - wanted;
      const double next = f - excess / height(f);
      // The error is about the square of the step.
      if (std::abs(next - f) < 1e-5) return next;
      bracket = {excess < 0 ? f : bracket.low, excess < 0 ? bracket.high : f};
      f = bracket.contains(next) ? next : (bracket.low + bracket.high) / 2;
    }
    return f;
  }

  std::array<double, 4> terms;
};

}  // namespace

double Tail::log_density(double distance) const {
  if (distance > reach) return -infinity;
  return std::log(mass) + std::log(scale) - 2 * std::log(scale + distance);
}

double Tail::beyond(double distance) const {
  return mass * (scale / (scale + std::min(distance, reach)) - scale / (scale + reach));
}

double Tail::distance_with(double mass_beyond) const {
  return scale / (std::max(mass_beyond, 0.0) / mass + scale / (scale + reach)) - scale;
}

Curve::Curve(Axis axis, std::vector<double> coefficients, Tail low, Tail high)
    : axis_(std::move(axis)), coefficients_(std::move(coefficients)), low_(low), high_(high) {
  sum_areas();
  double total = area(support_.high) - area(support_.low);
  for (Tail* tail : {&low_, &high_}) {
    tail->scale = tail->mass / height(position_of(tail->edge)) / axis_.slope(tail->edge);
    total += tail->beyond(0);
  }
  for (const double share = 1 / total; double& coefficient : coefficients_) coefficient *= share;
  low_.mass /= total;
  high_.mass /= total;
  integrate();
}

Curve Curve::of_masses(Interval body, std::span<const double> masses) {
  // Node i + 2 is at the middle of step i. The outer ones repeat their neighbours.
  const double step = body.width() / real(masses.size());
  const Axis axis{.origin = body.low - 1.5 * step, .cell = step, .nodes = masses.size() + 4};
  const double peak = std::max(std::ranges::max(masses), 1e-200);
  std::vector<double> coefficients(axis.nodes + 3);
  for (std::size_t i = 0; i < coefficients.size(); ++i) {
    const double mass = masses[std::clamp(i, 3UL, masses.size() + 2) - 3];
    coefficients[i] = std::max(mass / peak, 1e-12);
  }
  return {axis, std::move(coefficients), {body.low, 1, 1, 0}, {body.high, 1, 1, 0}};
}

Curve Curve::shifted(double offset) const {
  Curve moved = *this;
  moved.axis_ = axis_.shifted(offset);
  moved.low_.edge += offset;
  moved.high_.edge += offset;
  return moved;
}

std::pair<Curve, double> Curve::reweighted(const Reweighting& factor) const {
  std::vector<double> factors(coefficients_.size());
  const auto edge = [&](double position) {
    return axis_.value(std::clamp(position, support_.low, support_.high));
  };
  for (std::size_t i = 0; i < factors.size(); ++i) {
    const Interval cell{edge(real(i) - 1.5), edge(real(i) - 0.5)};
    // Many nodes lie beyond the body, where all have the same cell.
    factors[i] = i > 0 && cell.width() == 0 ? factors[i - 1] : factor(cell);
  }
  std::array tails = {factor({-infinity, low_.edge}), factor({high_.edge, infinity})};
  const double peak = std::max({std::ranges::max(factors), tails[0], tails[1], least_height});
  for (std::size_t i = 0; i < factors.size(); ++i) {
    factors[i] = coefficients_[i] * std::max(factors[i] / peak, least_height);
  }
  Tail low = low_;
  Tail high = high_;
  low.mass *= std::max(tails[0] / peak, least_height);
  high.mass *= std::max(tails[1] / peak, least_height);
  Curve product(axis_, std::move(factors), low, high);
  const double mass = peak * low.mass / product.low_.mass;
  return {std::move(product), mass};
}

void Curve::sum_areas() {
  support_ = {position_of(low_.edge), position_of(high_.edge)};
  areas_.resize(axis_.nodes + 1);
  double sum = areas_[0] = 0;
  for (std::size_t i = 1; i < axis_.nodes; ++i) {
    const double* c = &coefficients_[i - 1];
    areas_[i] = sum += (c[0] + c[3] + 11 * (c[1] + c[2])) * (1.0 / 24);
  }
  areas_.back() = infinity;
}

void Curve::integrate() {
  sum_areas();
  tail_masses_ = {low_.beyond(0), high_.beyond(0)};
  start_ = tail_masses_.low - area(support_.low);
  steps_per_area_ = real(axis_.nodes) / areas_[axis_.nodes - 1];
  // Each node is put at the first step that starts after it, and then carried forward.
  guide_.assign(axis_.nodes + 2, 0);
  for (std::size_t node = 1; node < axis_.nodes; ++node) {
    const double step = std::min(std::max(0.0, areas_[node] * steps_per_area_), real(axis_.nodes));
    guide_[static_cast<std::int32_t>(step) + 1] = static_cast<std::uint16_t>(node);
  }
  std::partial_sum(guide_.begin(), guide_.end(), guide_.begin(), std::ranges::max);
}

double Curve::position_of(double x) const {
  const double position = axis_.position(x);
  return position > 0 ? std::min(position, axis_.last()) : 0;
}

double Curve::height(double position) const {
  const auto node = static_cast<std::size_t>(position);
  return Piece(&coefficients_[node]).height(position - real(node));
}

double Curve::area(double position) const {
  const auto node = static_cast<std::size_t>(position);
  return areas_[node] + Piece(&coefficients_[node]).area(position - real(node));
}

double Curve::log_tail(double x) const {
  return x < low_.edge ? low_.log_density(low_.edge - x) : high_.log_density(x - high_.edge);
}

void Curve::density(const double* x, std::size_t count, double* out) const {
  BlockArray<double> positions;
  BlockArray<double> slopes;
  place(axis_, x, count, support_, positions.data(), slopes.data());
  spline_at(coefficients_.data(), positions.data(), count, out);
  const Interval inside = body();
  std::uint64_t outside = 0;
  for (std::size_t i = 0; i < count; ++i) {
    out[i] *= slopes[i];
    outside |= static_cast<std::uint64_t>(!(x[i] >= inside.low)) |
               static_cast<std::uint64_t>(x[i] > inside.high);
  }
  for (std::size_t i = 0; i < count && outside != 0; ++i) {
    if (!inside.contains(x[i])) out[i] = std::exp(log_tail(x[i]));
  }
}

void Curve::take_logs(const double* x, std::size_t count, double share, double* densities) const {
  densketch::take_logs(densities, count);
  for (std::size_t i = 0; i < count; ++i) {
    if (densities[i] > -690 || body().contains(x[i])) continue;
    densities[i] = std::log(share) + log_tail(x[i]);
  }
}

double Curve::cdf(double x) const {
  if (x <= low_.edge) return low_.beyond(low_.edge - x);
  if (x >= high_.edge) return 1 - high_.beyond(x - high_.edge);
  return start_ + area(position_of(x));
}

void Curve::cdf(const double* x, std::size_t count, double* out) const {
  place(axis_, x, count, support_, out);
  const Interval inside = body();
  for (std::size_t i = 0; i < count; ++i) {
    out[i] = x[i] < inside.low || x[i] > inside.high ? cdf(x[i]) : start_ + area(out[i]);
  }
}

std::optional<double> Curve::tail_quantile(double p) const {
  if (p <= tail_masses_.low) return low_.edge - low_.distance_with(p);
  if (1 - p <= tail_masses_.high) return high_.edge + high_.distance_with(1 - p);
  return {};
}

inline std::int32_t Curve::node_below(double wanted) const {
  const double* areas = areas_.data();
  const auto step =
      static_cast<std::int32_t>(std::min(std::max(0.0, wanted * steps_per_area_), axis_.last()));
  // Few steps span more than two nodes, so there is seldom a branch to mispredict.
  std::int32_t node = guide_[step];
  node += areas[node + 1] <= wanted ? 1 : 0;
  if (areas[node + 1] <= wanted) {
    const double* end = areas + std::max<std::int32_t>(node, guide_[step + 1]) + 2;
    node = static_cast<std::int32_t>(std::upper_bound(areas + node + 2, end, wanted) - areas - 1);
  }
  return std::min(node, static_cast<std::int32_t>(axis_.nodes) - 2);
}

double Curve::quantile(double p) const {
  if (const std::optional<double> in_tail = tail_quantile(p)) return *in_tail;
  const std::int32_t node = node_below(p - start_);
  const Piece piece(&coefficients_[node]);
  const double wanted = p - start_ - areas_[node];
  return axis_.value(node + piece.fraction_with(wanted, piece.guess(wanted)));
}

void Curve::quantile(const double* p, std::size_t count, double* out) const {
  // Stage by stage, since one value's steps each wait for the last.
  BlockArray<std::int32_t> nodes;
  for (std::size_t i = 0; i < count; ++i) nodes[i] = node_below(p[i] - start_);
  BlockArray<Piece> pieces;
  BlockArray<double> wanted;
  for (std::size_t i = 0; i < count; ++i) {
    pieces[i] = Piece(&coefficients_[nodes[i]]);
    wanted[i] = p[i] - start_ - areas_[nodes[i]];
  }
  BlockArray<double> places;
  for (std::size_t i = 0; i < count; ++i) places[i] = pieces[i].guess(wanted[i]);
  for (std::size_t i = 0; i < count; ++i)
    places[i] = nodes[i] + pieces[i].fraction_with(wanted[i], places[i]);
  std::fill(places.data() + count, places.data() + round_up(count, max_lanes), 0.0);
  take_values(axis_, places.data(), count);
  for (std::size_t i = 0; i < count; ++i) out[i] = tail_quantile(p[i]).value_or(places[i]);
}

double Curve::peak() const {
  double greatest = 0;
  for (auto node = static_cast<std::size_t>(support_.low); real(node) <= support_.high; ++node) {
    greatest = std::max(greatest, height(real(node)) * axis_.slope(axis_.value(real(node))));
  }
  return greatest;
}

}  // namespace densketch
