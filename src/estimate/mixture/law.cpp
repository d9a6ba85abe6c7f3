#include "estimate/mixture/law.h"

#include <algorithm>
#include <cmath>

#include "estimate/mixture/restrict.h"
#include "estimate/normal.h"

namespace densketch {
namespace {

/// The components that conditioning on intervals may leave. Each adds to the cost of a density.
constexpr std::size_t most_conditional_components = 256;

/// For a block of values. The boxes of atoms are turned by half, so that an atom's own value takes
/// the middle of its scores.
void find_scores(const Marginal& base, const double* x, std::size_t count, double* scores) {
  BlockArray<double> turned;
  std::copy_n(x, count, turned.begin());
  for (std::size_t i = 0; i < count && !base.atoms().empty(); ++i)
    turned[i] = base.turned(x[i], 0.5);
  std::fill(turned.data() + count, turned.data() + round_up(count, max_lanes), 0.0);
  base.integral(turned.data(), count, scores);
  take_normal_quantiles(scores, count);
}

double score_of(const Marginal& base, double x) {
  const double score = normal_quantile(base.integral(x));
  return std::isinf(x) ? x : std::clamp(score, -farthest_score, farthest_score);
}

/// Components of one column, in the units of the values or scores.
Components line_of(const Mixture& mixture, std::size_t column) {
  Components line = marginal_of(mixture.gaussians().components(), {&column, 1});
  const Unit unit = mixture.units()[column];
  for (Gaussian& gaussian : line) {
    gaussian.mean[0] = unit.original(gaussian.mean[0]);
    gaussian.covariance[0] *= unit.scale * unit.scale;
  }
  return line;
}

/// A base, when its scores follow `line` and not the standard normal.
Marginal tilted(const Marginal& base, const Components& line) {
  return base.reweighted([&](Interval values) {
    Interval scores{score_of(base, values.low), score_of(base, values.high)};
    scores.high = std::max(scores.high, scores.low + 1e-6);
    double mass = 0;
    masses_of(line, {{scores.low, scores.high}}, &mass);
    return mass / normal_mass(scores);
  });
}

/// A column of a plain mixture, with the range and the step of its base.
Marginal tabulated(const Marginal& base, const Components& line, Unit unit) {
  constexpr std::size_t cells = 8192;
  Interval body{infinity, -infinity};
  for (const Gaussian& gaussian : line) {
    const double reach =
        std::sqrt(2 * gaussian.covariance[0] * std::log(1 + gaussian.weight * 1e9));
    body = {std::min(body.low, gaussian.mean[0] - reach),
            std::max(body.high, gaussian.mean[0] + reach)};
  }
  Axes edges(1);
  for (std::size_t i = 0; i <= cells; ++i) {
    edges[0].push_back(std::lerp(body.low, body.high, real(i) / cells));
  }
  std::vector<double> masses(cells);
  masses_of(line, edges, masses.data());
  return base.with_curve(
      Curve::of_masses({unit.original(body.low), unit.original(body.high)}, masses));
}

}  // namespace

Rows normal_scores(Rows rows, Bases bases) {
  for_each_task(bases.size(), [&](std::size_t j) {
    BlockArray<double> scores{};
    for (std::size_t first = 0; first < rows.size(); first += block_rows) {
      const std::size_t count = std::min(block_rows, rows.size() - first);
      double* values = &rows.columns[j][first];
      find_scores(bases[j], values, count, scores.data());
      std::copy_n(scores.begin(), count, values);
    }
  });
  return rows;
}

void MixtureLaw::evaluate(Bases bases, const Batch& points, Scale scale, double* out) const {
  const auto on_scale = [scale](double log) { return scale == Scale::log ? log : std::exp(log); };
  if (!is_copula_) {
    mixture_.evaluate(points, [&](const Mixture::Posterior& part) {
      std::ranges::transform(part.log_densities, out + part.first_row, on_scale);
    });
    return;
  }
  evaluate_blocks(points, out, [&](const Block& block, double* logs) {
    const std::size_t count = block.rows;
    Buffer<double> scores(bases.size() * block_rows);
    Batch rows{.rows = count};
    for (std::size_t j = 0; j < bases.size(); ++j) {
      find_scores(bases[j], block.columns[j], count, &scores[j * block_rows]);
      rows.columns.push_back({.data = &scores[j * block_rows]});
    }
    mixture_.log_density(rows, logs);
    // In logarithms, since a product of hundreds of densities overflows on the way.
    BlockArray<double> factors{};
    for (std::size_t j = 0; j < bases.size(); ++j) {
      bases[j].density(block.columns[j], count, Scale::log, factors.data());
      const double* v = &scores[j * block_rows];
      for (std::size_t i = 0; i < count; ++i) logs[i] += factors[i] - normal_log_pdf(v[i]);
    }
    std::transform(logs, logs + count, logs, on_scale);
  });
}

double MixtureLaw::coordinate(Bases bases, std::size_t column, double x) const {
  if (std::isinf(x)) return x;
  return mixture_.units()[column].standard(is_copula_ ? score_of(bases[column], x) : x);
}

void MixtureLaw::masses(Bases bases, const Axes& edges, double* out) const {
  std::vector<std::size_t> columns;
  Axes coordinates;
  for (std::size_t j = 0; j < edges.size(); ++j) {
    if (is_everything(edges[j]) && j > 0) continue;
    columns.push_back(j);
    for (double& edge : coordinates.emplace_back(edges[j])) edge = coordinate(bases, j, edge);
  }
  if (columns.size() > 1 && is_everything(edges[0])) {
    columns.erase(columns.begin());
    coordinates.erase(coordinates.begin());
  }
  masses_of(marginal_of(mixture_.gaussians().components(), columns), coordinates, out);
}

Drawer MixtureLaw::drawer(Bases bases) const {
  return [this, bases](const double* leads, Chances& chances, DrawnBlock block) {
    mixture_.draw(leads, chances, block);
    for (std::size_t j = 0; j < block.size() && is_copula_; ++j) {
      take_normal_cdfs(block[j].data(), chances.count());
      bases[j].take_values_at(block[j].data(), chances.count());
    }
  };
}

std::optional<MixtureLaw> MixtureLaw::marginal(Bases /*bases*/,
                                               std::span<const std::size_t> columns) const {
  const Gaussians gaussians(marginal_of(mixture_.gaussians().components(), columns));
  return MixtureLaw({picked<Unit>(mixture_.units(), columns), gaussians}, is_copula_);
}

std::optional<Conditioned<MixtureLaw>> MixtureLaw::conditional(
    Bases bases, std::span<const Restriction> restrictions) const {
  const auto is_wide = [](const Restriction& given) { return given.values.width() > 0; };
  auto cuts = static_cast<std::size_t>(std::ranges::count_if(restrictions, is_wide));
  Components components = mixture_.gaussians().components();
  // Last to first, so that the columns still to come keep their places.
  for (const Restriction& given : std::vector(restrictions.rbegin(), restrictions.rend())) {
    const Interval values{coordinate(bases, given.column, given.values.low),
                          coordinate(bases, given.column, given.values.high)};
    const std::size_t strata = strata_within(most_conditional_components, components.size(), cuts);
    components = restricted(components, given.column, values, strata).components;
    if (components.empty()) throw_impossible_conditions();
    cuts -= is_wide(given) ? 1 : 0;
  }

  const std::vector<std::size_t> columns = free_columns(restrictions, bases.size());
  const Mixture mixture(picked<Unit>(mixture_.units(), columns), Gaussians(std::move(components)));
  Conditioned<MixtureLaw> result{{mixture, is_copula_}, picked(bases, columns), {}};
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const Marginal& base = result.bases[j];
    if (is_copula_) {
      result.marginals.emplace_back(
          [base, line = line_of(mixture, j)] { return tilted(base, line); });
    } else {
      result.marginals.emplace_back(
          [base, line = marginal_of(mixture.gaussians().components(), {&j, 1}),
           unit = mixture.units()[j]] { return tabulated(base, line, unit); });
    }
  }
  return result;
}

}  // namespace densketch
