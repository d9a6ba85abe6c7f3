#include "estimate/model.h"

#include <algorithm>
#include <cmath>

#include "estimate/refit.h"

namespace densketch {
namespace {

/// The fewest points that are worth a thread of their own.
constexpr std::size_t point_grain = 8 * block_rows;

/// Points [begin, end) of a grid.
Rows points_of(const Axes& grid, std::size_t begin, std::size_t end) {
  Rows points(grid.size());
  std::size_t stride = 1;
  for (std::size_t j = grid.size(); j-- > 0; stride *= grid[j].size()) {
    for (std::size_t i = begin; i < end; ++i) {
      points.columns[j].push_back(grid[j][i / stride % grid[j].size()]);
    }
  }
  return points;
}

Method method_of(const Model::Law& law) {
  if (const auto* mixture = std::get_if<MixtureLaw>(&law)) {
    return mixture->is_copula() ? Method::copula : Method::mixture;
  }
  return std::holds_alternative<Series>(law) ? Method::series : Method::wavelet;
}

Lazy<std::vector<Lazy<Marginal>>> marginals_of(const Model::SharedBases& bases,
                                               const Lazy<Model::Law>& law) {
  return Lazy<std::vector<Lazy<Marginal>>>([bases, law] {
    const auto* mixture = std::get_if<MixtureLaw>(&*law);
    auto same = mixture != nullptr ? mixture->conditional(*bases, {}) : std::nullopt;
    return same ? std::move(same->marginals) : std::vector<Lazy<Marginal>>();
  });
}

/// It refers to the bases and the law, which every model that shares it keeps.
Lazy<Drawer> drawer_of(const Model::SharedBases& bases, const Lazy<Model::Law>& law) {
  return Lazy<Drawer>([bases, law] {
    const auto of_law = [&]<class L>(const L& held) -> Drawer {
      if constexpr (!std::is_same_v<L, Series>) return held.drawer(*bases);
      return nullptr;
    };
    return std::visit(of_law, *law);
  });
}

}  // namespace

Model::Model(SharedBases bases, Lazy<Law> law, Lazy<Method> method)
    : bases_(std::move(bases)),
      law_(std::move(law)),
      method_(std::move(method)),
      drawer_(drawer_of(bases_, law_)),
      law_marginals_(marginals_of(bases_, law_)) {}

Model::Model(std::vector<Marginal> bases, Law law, std::vector<Lazy<Marginal>> marginals)
    : bases_(std::make_shared<std::vector<Marginal>>(std::move(bases))),
      law_(Lazy<Law>::of(std::move(law))),
      method_(Lazy<Method>::of(method_of(*law_))),
      drawer_(drawer_of(bases_, law_)),
      law_marginals_(marginals_of(bases_, law_)),
      marginals_(std::move(marginals)) {
  if (method() != Method::series) return;
  positive_part_.emplace([series = *this] {
    return series.rank() == 1 ? Model(*series.bases_, Independent()) : refitted(series, {});
  });
}

Model Model::frozen() const {
  Model bare = *this;
  bare.narrowing_.reset();
  return bare;
}

Interval Model::view(std::size_t j) const {
  if (const Series* raw = series()) return raw->outline().basis.box[j];
  // The mass of a plain mixture or of a sheared column does not end where the marginal's does.
  const auto* joint = std::get_if<Joint>(&*law_);
  const auto* mixture = std::get_if<MixtureLaw>(&*law_);
  return column(j).view(joint != nullptr ? !joint->is_sheared(j)
                                         : mixture == nullptr || mixture->is_copula());
}

void Model::evaluate(const Batch& points, Scale scale, double* out) const {
  std::visit([&](const auto& law) { law.evaluate(*bases_, points, scale, out); }, *law_);
}

void Model::evaluate(const Axes& grid, double* out) const {
  const auto on_grid = [&](const auto& law) {
    if constexpr (requires { law.evaluate(*bases_, grid, out); }) {
      law.evaluate(*bases_, grid, out);
    } else {
      for_ranges(size_of(grid), point_grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t first = begin; first < end; first += point_grain) {
          const Rows points = points_of(grid, first, std::min(end, first + point_grain));
          law.evaluate(*bases_, points.batch(), Scale::linear, out + first);
        }
      });
    }
  };
  std::visit(on_grid, *law_);
}

void Model::draw(const Draws& draws, std::span<double> rows) const {
  const Model& model = proper();
  const Drawer& drawer = *model.drawer_;
  const std::size_t count = rows.size() / rank();
  // A column that is known better than the law knows it keeps its ranks, and takes new values.
  const bool is_bettered = !marginals_.empty() && !draws.continuous && !law_marginals_->empty();
  for_each_task(is_bettered ? rank() : 0, [&](std::size_t j) { column(j); });
  const auto draw = [&](std::size_t first, Chances& chances, DrawnBlock block) {
    BlockArray<double> leads;
    chances.next(leads.data());
    for (std::size_t i = 0; draws.even && i < chances.wanted(); ++i) {
      leads[i] = (real(first + i) + 0.5) / real(count);
    }
    drawer(leads.data(), chances, block);
    for (std::size_t j = 0; j < rank() && !draws.continuous; ++j) {
      if (is_bettered) {
        BlockArray<double> levels;
        (*law_marginals_)[j]->integral(block[j].data(), chances.count(), levels.data());
        column(j).take_values_at(levels.data(), chances.count());
        block[j] = levels;
      }
      (is_bettered ? column(j) : (*model.bases_)[j]).settle({block[j].data(), chances.count()});
    }
  };
  draw_rows(draws.seed, draws.first, rank(), rows, draw);
}

double Model::probability(std::span<const Condition> conditions) const {
  Axes edges(rank(), {-infinity, infinity});
  std::vector<std::size_t> limiting;
  double least = 1;
  for (const Condition& condition : conditions) {
    const Marginal& marginal = column(condition.column);
    const Interval cuts = marginal.cuts(condition);
    edges[condition.column] = {cuts.low, cuts.high};
    if (cuts != Interval()) limiting.push_back(condition.column);
    least = std::min(least, marginal.mass(condition));
  }
  if (limiting.size() <= 1 || least <= 0) return std::max(least, 0.0);
  double mass = 0;
  if (narrows_to(limiting.size())) {
    marginal(limiting).integrals(picked<std::vector<double>>(edges, limiting), &mass);
  } else {
    integrals(edges, &mass);
  }
  // The law is coarser than the marginals, and must not contradict them.
  return std::clamp(mass, 0.0, least);
}

void Model::masses(const Axes& edges, double* out) const {
  Axes cuts = edges;
  for (std::size_t j = 0; j < rank(); ++j) {
    for (std::size_t i = 0; i < edges[j].size(); ++i) {
      const bool is_last = i + 1 == edges[j].size();
      cuts[j][i] = rank() == 1 ? column(j).mass_below(edges[j][i], is_last)
                               : column(j).cut(edges[j][i], is_last);
    }
  }
  if (rank() > 1) {
    integrals(cuts, out);
    return;
  }
  for (std::size_t i = 0; i + 1 < cuts[0].size(); ++i) {
    out[i] = std::max(0.0, cuts[0][i + 1] - cuts[0][i]);
  }
}

void Model::integrals(const Axes& edges, double* out) const {
  with_proper_law([&](const auto& law, Bases bases) { law.masses(bases, edges, out); });
}

std::size_t Model::bytes() const {
  std::size_t total = std::visit([](const auto& law) { return law.bytes(); }, *law_);
  for (const Marginal& base : *bases_) total += base.bytes() * (marginals_.empty() ? 1 : 2);
  return total;
}

}  // namespace densketch
