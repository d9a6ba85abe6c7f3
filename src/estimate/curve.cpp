#include "estimate/curve.h"

#include <algorithm>
#include <cmath>

#include "estimate/spline.h"

namespace densketch {
namespace {

/// The integral of one cubic piece from 0 to f, as a polynomial in f.
struct Piece {
  explicit Piece(const double* c)
      : terms{(c[0] + 4 * c[1] + c[2]) / 6, (c[2] - c[0]) / 4, (c[0] - 2 * c[1] + c[2]) / 6,
              (c[3] - c[0] + 3 * (c[1] - c[2])) / 24} {}

  double area(double f) const {
    return f * (terms[0] + f * (terms[1] + f * (terms[2] + f * terms[3])));
  }
  double height(double f) const {
    return terms[0] + f * (2 * terms[1] + f * (3 * terms[2] + f * 4 * terms[3]));
  }

  /// Newton's method, falling back on bisection whenever it leaves the bracket.
  double fraction_with(double wanted) const {
    Interval bracket{0, 1};
    double f = 0.5;
    for (int step = 0; step < 60; ++step) {
      const double excess = area(f) - wanted;
      (excess < 0 ? bracket.low : bracket.high) = f;
      const double next = f - excess / height(f);
      if (std::abs(next - f) < 1e-13) return next;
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

void Curve::integrate() {
  support_ = {position_of(low_.edge), position_of(high_.edge)};
  areas_.assign(axis_.nodes, 0.0);
  for (std::size_t i = 1; i < axis_.nodes; ++i) {
    const double* c = &coefficients_[i - 1];
    areas_[i] = areas_[i - 1] + (c[0] + c[3] + 11 * (c[1] + c[2])) / 24;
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
  for (std::size_t i = 0; i < count; ++i) {
    out[i] = inside.contains(x[i]) ? out[i] * slopes[i] : std::exp(log_tail(x[i]));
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
  return low_.beyond(0) + (area(position_of(x)) - area(support_.low));
}

double Curve::quantile(double p) const {
  if (p <= low_.beyond(0)) return low_.edge - low_.distance_with(p);
  if (1 - p <= high_.beyond(0)) return high_.edge + high_.distance_with(1 - p);
  const double wanted = p - low_.beyond(0) + area(support_.low);
  const auto above = std::upper_bound(areas_.begin() + 1, areas_.end(), wanted);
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
