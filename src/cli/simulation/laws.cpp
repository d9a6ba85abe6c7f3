#include "cli/simulation/laws.h"

#include <cmath>
#include <utility>

namespace densketch::cli {
namespace {

using Draw = std::span<double>;

void normal(Dice& dice, Draw row) {
  for (double& x : row) x = dice.normal();
}

void laplace(Dice& dice, Draw row) {
  for (double& x : row) {
    x = dice.exponential();
    if (dice.uniform() < 0.5) x = -x;
  }
}

/// Equation 15 of Caudle et al. in two columns, with its alternating signs continued in more.
void paper_mixture(Dice& dice, Draw row) {
  const bool is_minor = dice.uniform() < 0.3;
  double mean = is_minor ? -1 : 1.5;
  for (double& x : row) {
    x = mean + std::sqrt(is_minor ? 0.4 : 0.5) * dice.normal();
    mean = -mean;
  }
}

/// Marron and Wand's tenth density: a bell with five narrow peaks on it.
void claw(Dice& dice, Draw row) {
  const double peak = std::floor(10 * dice.uniform());
  row[0] = peak < 5 ? peak / 2 - 1 + 0.1 * dice.normal() : dice.normal();
}

void correlated(Dice& dice, Draw row) {
  constexpr double correlation = 0.95;
  normal(dice, row);
  row[1] = correlation * row[0] + std::sqrt(1 - correlation * correlation) * row[1];
}

/// Web requests. Sizes are log-normal; a cache answers most quickly, and the rest wait for a
/// server with a Pareto tail.
void requests(Dice& dice, Draw row) {
  const double bytes = std::ceil(std::exp(8.5 + 1.4 * dice.normal()));
  const bool is_cached = dice.uniform() < 0.6;
  double wait = (is_cached ? 8 : 35) * std::exp(0.25 * dice.normal());
  if (!is_cached) wait *= std::exp(dice.exponential() / 2.5);
  row[0] = wait + bytes / 10'000;
  row[1] = bytes;
}

}  // namespace

/// Marsaglia's polar method.
double Dice::normal() {
  if (const std::optional<double> spare = std::exchange(spare_, {})) return *spare;
  for (;;) {
    const double x = 2 * uniform() - 1;
    const double y = 2 * uniform() - 1;
    const double square = x * x + y * y;
    if (square >= 1) continue;
    const double scale = std::sqrt(-2 * std::log(square) / square);
    spare_ = y * scale;
    return x * scale;
  }
}

std::vector<Law> known_laws() {
  std::vector<Law> laws = {
      {"claw", {"x"}, claw},
      {"lognormal", {"x"}, [](Dice& dice, Draw row) { row[0] = std::exp(dice.normal()); }},
      {"correlated2", {"x", "y"}, correlated},
      {"requests", {"latency_ms", "bytes"}, requests}};
  for (Law family : {Law{"normal", {"x"}, normal}, Law{"laplace", {"x"}, laplace},
                     Law{"paper_mixture", {"x"}, paper_mixture}}) {
    laws.push_back(family);
    for (const char* column : {"y", "z", "w"}) {
      family.columns.emplace_back(column);
      laws.push_back(family);
      laws.back().name += std::to_string(family.columns.size());
    }
  }
  return laws;
}

}  // namespace densketch::cli
