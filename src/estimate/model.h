#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "densketch/answers.h"
#include "estimate/independent.h"
#include "estimate/joint/joint.h"
#include "estimate/mixture/law.h"
#include "estimate/series/series.h"

namespace densketch {

/// Which rows to draw, of a seed's endless sequence.
struct Draws {
  std::uint64_t seed = 0;
  std::uint64_t first = 0;
  /// Spread evenly, which is better for integrals, rather than independent.
  bool even = false;
  /// Left on the law's continuous scale, rather than settled as `Marginal::settled` does it.
  bool continuous = false;
};

class Narrowing;

/// A fitted density: a marginal for each column, which answers the questions about that column
/// alone, and a law (see law.h) for the rest.
class Model {
 public:
  using Law = std::variant<Independent, Joint, MixtureLaw, Series>;
  using SharedBases = std::shared_ptr<const std::vector<Marginal>>;

  Model() = default;
  /// The law must not be a series.
  Model(SharedBases bases, Lazy<Law> law, Lazy<Method> method);
  /// Without `marginals`, the bases serve.
  Model(std::vector<Marginal> bases, Law law, std::vector<Lazy<Marginal>> marginals = {});

  /// Unless its law is a joint grid, it then takes its marginals of up to so many `columns` from
  /// `make`. That is not saved.
  Model narrowed_by(std::function<Model(std::span<const std::size_t>)> make,
                    std::size_t columns) &&;

  std::size_t rank() const { return bases_->size(); }
  const Marginal& column(std::size_t j) const {
    return marginals_.empty() ? (*bases_)[j] : *marginals_[j];
  }
  double cdf(std::size_t j, double x) const { return column(j).cdf(x); }
  double quantile(std::size_t j, double p) const { return column(j).quantile(p); }
  /// An interval of a column that shows the bulk of the density.
  Interval view(std::size_t j) const;

  void evaluate(const Batch& points, Scale scale, double* out) const;
  void evaluate(const Axes& grid, double* out) const;
  /// Row after row.
  void draw(const Draws& draws, std::span<double> rows) const;

  /// Conditions are in order of column, at most one for each.
  double probability(std::span<const Condition> conditions) const;
  void masses(const Axes& edges, double* out) const;
  /// The same on the law's continuous scale: nothing is folded, and an atom is its box.
  void integrals(const Axes& edges, double* out) const;
  Model marginal(std::span<const std::size_t> columns) const;
  Model conditional(std::span<const Condition> conditions) const;

  /// Null for any other law.
  const Series* series() const { return positive_part_ ? &std::get<Series>(*law_) : nullptr; }
  /// Itself; or, as a series is no true density, one that is fitted to its positive part.
  const Model& proper() const { return positive_part_ ? **positive_part_ : *this; }
  const Law& law() const { return *law_; }
  /// Without what holds real rows.
  Model frozen() const;
  /// It may be known long before the law is.
  Method method() const { return *method_; }
  std::size_t bytes() const;

  template <class Archive>
  void fields(Archive& archive) {
    if constexpr (Archive::reads) {
      std::vector<Marginal> bases;
      Law law;
      archive(bases, law, marginals_);
      archive.require(!bases.empty() && (marginals_.empty() || marginals_.size() == bases.size()));
      archive.require(std::visit([&](const auto& read) { return read.suits(bases); }, law));
      *this = Model(std::move(bases), std::move(law), std::move(marginals_));
    } else {
      archive(*bases_, law_, marginals_);
    }
  }

 private:
  /// Calls `work(law, bases)` with the proper model's.
  template <class Work>
  void with_proper_law(Work work) const {
    const Model& model = proper();
    const auto call = [&]<class L>(const L& law) {
      if constexpr (!std::is_same_v<L, Series>) work(law, Bases(*model.bases_));
    };
    std::visit(call, *model.law_);
  }
  bool narrows_to(std::size_t columns) const;
  Model conditional_by_law(std::span<const Condition> conditions) const;

  SharedBases bases_;
  Lazy<Law> law_;
  Lazy<Method> method_;
  Lazy<Drawer> drawer_;
  /// For a mixture: each column's distribution under the law, which `marginals_` may better.
  Lazy<std::vector<Lazy<Marginal>>> law_marginals_;
  std::vector<Lazy<Marginal>> marginals_;
  std::optional<Lazy<Model>> positive_part_;
  std::shared_ptr<const Narrowing> narrowing_;
  std::size_t narrow_columns_ = 0;
};

}  // namespace densketch
