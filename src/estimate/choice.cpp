#include "estimate/choice.h"

#include <algorithm>

#include "estimate/mixture/grow.h"
#include "estimate/mixture/pooled.h"

namespace densketch {
namespace {

constexpr std::size_t trial_rows = 5120;
constexpr std::size_t trial_components = 8;
/// With fewer rows nothing can be told apart, and the copula needs the fewest.
constexpr std::size_t least_rows_to_choose = 100;
/// The candidates come in order of how much they can follow: a plain mixture has neither walls nor
/// point masses. A later one must win by this many nats, and by this many standard errors more.
constexpr double handicap = 0.02;
constexpr double handicap_errors = 2;

}  // namespace

Method choose_method(const Synopsis& synopsis, std::span<const ColumnSpec> columns,
                     std::uint64_t seed) {
  const Pool sample = synopsis.summary()->pool().leading(trial_rows);
  if (sample.rows().size() < least_rows_to_choose) return Method::copula;
  const Summary rest = synopsis.summary()->without(Split(sample.rows()).held_out, synopsis.tally);
  const FittedBases fitted(rest, synopsis.tally, columns);
  const Bases bases = *fitted.bases;
  const Split split(sample.weighted_rows());
  const Rows kept = rows_for_mixture(split.kept, rest, bases, seed);
  const Rows held_out = rows_for_mixture(split.held_out, rest, bases, ~seed);

  std::vector<Method> methods = {Method::copula};
  if (rest.joint() != nullptr) methods.insert(methods.begin(), Method::wavelet);
  const auto is_bounded = [](const ColumnSpec& column) { return column.bounds != Interval(); };
  if (std::ranges::none_of(columns, is_bounded)) methods.push_back(Method::mixture);
  std::vector logs(methods.size(), std::vector<double>(held_out.size()));
  for_each_task(methods.size(), [&](std::size_t i) {
    const Model::Law law = methods[i] == Method::wavelet
                               ? fitted.joint(*rest.joint())()
                               : grown_law(kept, bases, methods[i], trial_components, seed);
    std::visit(
        [&](const auto& held) {
          held.evaluate(bases, held_out.batch(), Scale::log, logs[i].data());
        },
        law);
  });

  std::size_t best = 0;
  for (std::size_t i = 1; i < methods.size(); ++i) {
    const Gain gain(logs[i], logs[best], held_out.weights);
    if (gain.mean > handicap + handicap_errors * gain.error) best = i;
  }
  return methods[best];
}

}  // namespace densketch
