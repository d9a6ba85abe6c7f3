#include "api/mixture_checks.h"
#include "base/numbers.h"
#include "base/threads.h"
#include "densketch/mixture.h"
#include "estimate/mixture/fit.h"
#include "summary/block.h"

namespace densketch {
namespace {

void require_room(std::size_t room, std::size_t results) {
  if (room != results) throw Error("the output must hold " + std::to_string(results) + " values");
}

/// Calls `visit(row, part, index)` for each row, which is row `index` of the posterior `part`.
template <class Visit>
void for_each_row(const Mixture& mixture, int threads, const Batch& rows, Visit visit) {
  with_threads(threads, [&] {
    checked_weight({.rows = rows.rows, .columns = rows.columns}, mixture.width());
    mixture.evaluate(rows, [&](const Mixture::Posterior& part) {
      for (std::size_t i = 0; i < part.log_densities.size(); ++i)
        visit(part.first_row + i, part, i);
    });
  });
}

}  // namespace

FittedMixture::FittedMixture(std::shared_ptr<const MixtureFit> fit, Covariance covariance,
                             int threads)
    : fit_(std::move(fit)), covariance_(covariance), threads_(threads) {}

std::size_t FittedMixture::components() const { return fit_->mixture.size(); }

MixtureParameters FittedMixture::parameters() const { return fit_->mixture.parameters(); }

std::vector<double> FittedMixture::whiteners() const { return fit_->mixture.whiteners(); }

const Convergence& FittedMixture::convergence() const { return fit_->convergence; }

void FittedMixture::logpdf(const Batch& rows, std::span<double> out) const {
  require_room(out.size(), rows.rows);
  for_each_row(
      fit_->mixture, threads_, rows,
      [&](std::size_t row, const auto& part, std::size_t i) { out[row] = part.log_densities[i]; });
}

void FittedMixture::predict(const Batch& rows, std::span<std::int64_t> out) const {
  require_room(out.size(), rows.rows);
  const std::size_t count = components();
  for_each_row(fit_->mixture, threads_, rows,
               [&](std::size_t row, const auto& part, std::size_t i) {
                 std::size_t best = 0;
                 for (std::size_t k = 1; k < count; ++k) {
                   best = part.responsibility(i, k) > part.responsibility(i, best) ? k : best;
                 }
                 out[row] = static_cast<std::int64_t>(best);
               });
}

void FittedMixture::responsibilities(const Batch& rows, std::span<double> out) const {
  const std::size_t count = components();
  require_room(out.size(), rows.rows * count);
  for_each_row(fit_->mixture, threads_, rows,
               [&](std::size_t row, const auto& part, std::size_t i) {
                 for (std::size_t k = 0; k < count; ++k)
                   out[row * count + k] = part.responsibility(i, k);
               });
}

MixtureScore FittedMixture::score(const Batch& rows) const {
  const std::size_t width = fit_->mixture.width();
  std::vector<double> logs(rows.rows);
  logpdf(rows, logs);
  const double total = rows.weights ? checked_weight(rows, width) : real(rows.rows);
  if (total == 0) throw Error("there are no rows whose weight is above zero");
  double mean = 0;
  for (std::size_t row = 0; row < rows.rows; ++row) {
    const double weight = rows.weights ? value_at(*rows.weights, row) : 1;
    if (weight > 0) mean += weight / total * logs[row];
  }
  const std::size_t parameters = parameter_count(covariance_, components(), width);
  return {mean, bic(parameters, total, mean), 2 * real(parameters) - 2 * total * mean};
}

void FittedMixture::sample(std::uint64_t seed, std::span<double> rows,
                           std::span<std::int64_t> labels) const {
  require_room(rows.size(), labels.size() * fit_->mixture.width());
  with_threads(threads_, [&] { fit_->mixture.sample(seed, rows.data(), labels); });
}

}  // namespace densketch
