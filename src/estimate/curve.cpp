#include "estimate/curve.h"

#include <algorithm>
#include <cmath>

#include "estimate/spline.h"

namespace densketch {
namespace {

/// A curve is nowhere less than this share of its peak, so that its logarithm is finite.
constexpr double least_height = 1e-100;

/// The integral of one cubic piece from 0 to f, as a polynomial in f.
struct Piece {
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

  /// Newton's method, falling back on bisection whenever it leaves the bracket.
  double fraction_with(double wanted) const {
    Interval bracket{0, 1};
    double f = std::clamp(wanted / std::max(area(1), 1e-300), 0.0, 1.0);
    for (int step = 0; step < 60; ++step) {
      const double excess = area(f) - wanted;
      const double next = f - excess / height(f);
      // The error is about the square of the step.
      if (std::abs(next - f) < 1e-6) return next;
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
  integrate();
  double total = area(support_.high) - area(support_.low);
  for (Tail* tail : {&low_, &high_}) {
    tail->scale = tail->mass / height(position_of(tail->edge)) / axis_.slope(tail->edge);
    total += tail->beyond(0);
  }
  for (double& coefficient : coefficients_) coefficient /= total;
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

void Curve::integrate() {
  support_ = {position_of(low_.edge), position_of(high_.edge)};
  areas_.assign(axis_.nodes, 0.0);
  for (std::size_t i = 1; i < axis_.nodes; ++i) {
    const double* c = &coefficients_[i - 1];
    areas_[i] = areas_[i - 1] + (c[0] + c[3] + 11 * (c[1] + c[2])) / 24;
  }
  tail_masses_ = {low_.beyond(0), high_.beyond(0)};
  start_ = tail_masses_.low - area(support_.low);
  guide_.resize(axis_.nodes + 1);
  for (std::size_t step = 0, node = 0; step < guide_.size(); ++step) {
    const double start = areas_.back() * real(step) / real(axis_.nodes);
    while (node + 1 < axis_.nodes && areas_[node + 1] <= start) ++node;
    guide_[step] = static_cast<std::uint16_t>(node);
  }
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

double Curve::quantile(double p) const {
  if (p <= tail_masses_.low) return low_.edge - low_.distance_with(p);
  if (1 - p <= tail_masses_.high) return high_.edge + high_.distance_with(1 - p);
  const double wanted = p - start_;
  const double place = wanted * (real(axis_.nodes) / areas_.back());
  const auto step = static_cast<std::size_t>(place > 0 ? std::min(place, axis_.last()) : 0);
  const auto above = std::upper_bound(areas_.begin() + guide_[step] + 1,
                                      areas_.begin() + guide_[step + 1] + 1, wanted);
  const auto node = static_cast<std::size_t>(above - areas_.begin()) - 1;
  return axis_.value(real(node) + Piece(&coefficients_[node]).fraction_with(wanted - areas_[node]));
}

double Curve::peak() const {
  double greatest = 0;
  for (auto node = static_cast<std::size_t>(support_.low); real(node) <= support_.high; ++node) {
    greatest = std::max(greatest, height(real(node)) * axis_.slope(axis_.value(real(node))));
  }
  return greatest;
}

}  // namespace densketch
