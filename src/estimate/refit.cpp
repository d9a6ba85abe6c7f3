#include "estimate/refit.h"

#include <algorithm>
#include <cmath>

#include "base/weights.h"
#include "estimate/fit.h"

namespace densketch {
namespace {

constexpr std::size_t trial_draws = 1 << 14;
constexpr std::size_t final_draws = 1 << 18;
/// A guess is good enough when its weighted draws are worth this share of their number.
constexpr double enough_efficiency = 0.5;
constexpr std::size_t most_trials = 6;

/// Sketches some of the columns of continuous draws, given the marginals that they are to be like.
Model sketch_of(std::span<double> draws, std::span<const Marginal> likes,
                std::span<const std::size_t> columns, std::span<const double> weights = {}) {
  const Batch all = Batch::of_rows(draws, likes.size());
  Batch rows{.rows = all.rows, .columns = picked<Column>(all.columns, columns)};
  if (!weights.empty()) rows.weights = Column{.data = weights.data()};
  std::vector<ColumnSpec> specs;
  for (const std::size_t j : columns) {
    specs.push_back({.bounds = likes[j].bounds(), .step = likes[j].unit()});
    for (std::size_t i = j; i < draws.size(); i += likes.size())
      draws[i] = likes[j].settled(draws[i]);
  }
  return fit_rows(rows, specs,
                  columns.size() <= max_wavelet_columns ? Method::wavelet : Method::copula);
}

/// The columns that are not given a value are drawn, and those given an interval then dropped.
class Sampling {
 public:
  Sampling(const Model& model, std::span<const Restriction> restrictions)
      : model_(model), values_(model.rank()) {
    std::vector<Marginal> guesses;
    for (std::size_t j = 0; j < model.rank(); ++j) {
      const auto given = std::ranges::find(restrictions, j, &Restriction::column);
      const bool is_free = given == restrictions.end();
      if (!is_free && given->is_single) {
        values_[j] = given->middle();
        continue;
      }
      if (is_free) kept_.push_back(drawn_.size());
      const Interval allowed = is_free ? Interval() : given->values;
      drawn_.push_back(j);
      allowed_.push_back(allowed);
      likes_.push_back(model.column(j));
      guesses.push_back(likes_.back().reweighted([&](Interval cell) {
        return cell.low <= allowed.high && allowed.low <= cell.high ? 1.0 : 0.0;
      }));
    }
    guess_ = Model(std::move(guesses), Independent());
  }

  Model run() {
    std::vector<std::size_t> all(drawn_.size());
    for (std::size_t j = 0; j < all.size(); ++j) all[j] = j;
    for (std::size_t trial = 0; trial < most_trials; ++trial) {
      if (draw(trial_draws, trial) >= enough_efficiency) break;
      guess_ = sketch_of(draws_, likes_, all, weights_);
    }
    draw(final_draws, most_trials);
    return sketch_of(draws_, likes_, kept_, weights_);
  }

 private:
  /// Returns the share of their number that the weighted draws are worth.
  double draw(std::size_t count, std::uint64_t seed) {
    const std::size_t width = drawn_.size();
    draws_.resize(count * width);
    guess_.draw({.seed = seed, .even = true, .continuous = true}, draws_);
    const Batch drawn = Batch::of_rows(draws_, width);
    Batch whole{.rows = count};
    for (const double& value : values_) whole.columns.push_back({.data = &value, .stride = 0});
    for (std::size_t j = 0; j < width; ++j) whole.columns[drawn_[j]] = drawn.columns[j];

    std::vector<double> guessed(count);
    weights_.resize(count);
    guess_.evaluate(drawn, Scale::log, guessed.data());
    model_.evaluate(whole, Scale::log, weights_.data());
    for (std::size_t i = 0; i < count; ++i) {
      bool counts = std::isfinite(weights_[i] -= guessed[i]);
      for (std::size_t j = 0; j < width; ++j) counts &= allowed_[j].contains(draws_[i * width + j]);
      if (!counts) weights_[i] = -infinity;
    }
    const double heaviest = std::ranges::max(weights_);
    if (heaviest == -infinity) throw_impossible_conditions();
    for (double& weight : weights_) weight = std::exp(weight - heaviest);
    return effective_size(weights_) / real(count);
  }

  const Model& model_;
  /// For each column of the model, its value if it is given one.
  std::vector<double> values_;
  /// The model's columns that are drawn and, for each of those, what it may be and what it is like.
  std::vector<std::size_t> drawn_;
  std::vector<Interval> allowed_;
  std::vector<Marginal> likes_;
  /// The places among them of the free ones.
  std::vector<std::size_t> kept_;
  Model guess_;
  std::vector<double> draws_;
  std::vector<double> weights_;
};

}  // namespace

Model refitted_marginal(const Model& model, std::span<const std::size_t> columns) {
  std::vector<double> draws(final_draws * model.rank());
  model.draw({.even = true, .continuous = true}, draws);
  std::vector<Marginal> likes(model.rank());
  for (std::size_t j = 0; j < model.rank(); ++j) likes[j] = model.column(j);
  return sketch_of(draws, likes, columns);
}

Model refitted(const Model& model, std::span<const Restriction> restrictions) {
  return Sampling(model, restrictions).run();
}

}  // namespace densketch
