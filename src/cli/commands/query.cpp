#include <cmath>
#include <memory>

#include "cli/arguments/model_file.h"
#include "cli/arguments/options.h"
#include "cli/arguments/scope.h"
#include "cli/output/console.h"
#include "cli/output/table_output.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

using input::Value;

struct QuerySettings {
  std::string model;
  std::vector<double> quantiles;
  std::vector<std::string> probabilities;
  std::vector<double> regions;
  bool moments = false;
  bool modes = false;
  ScopeOptions scope;
  Destination destination;

  bool asks_of_columns() const {
    return !quantiles.empty() || !regions.empty() || moments || modes;
  }
};

/// One row for each number that is asked for.
class Answers {
 public:
  /// `by` names a first column, for the group that each answer is about.
  explicit Answers(const std::optional<std::string>& by) {
    const std::vector<std::string> names = {"question", "column", "of", "value"};
    if (by) table_.push_back({.name = unused_name(*by, names)});
    for (const std::string& name : names) table_.push_back({.name = name});
  }

  void start_group(const std::string& value) { group_ = value; }
  void add(std::string question, const std::string& column, std::string of, double value,
           Notation notation = Notation::number) {
    const Value::Form form =
        notation == Notation::number ? Value::Form::number : Value::Form::string;
    const std::vector<Value> row = {
        text(group_), text(std::move(question)), text(column), text(std::move(of)),
        std::isfinite(value) ? Value{form, spell(value, notation)} : Value()};
    for (std::size_t i = 0; i < table_.size(); ++i) {
      table_[i].values.push_back(row[row.size() - table_.size() + i]);
    }
  }
  const input::WholeTable& table() const { return table_; }

 private:
  static Value text(std::string some) {
    return some.empty() ? Value() : Value{Value::Form::string, std::move(some)};
  }

  input::WholeTable table_;
  std::string group_;
};

void add_moments(const Density& density, Answers& answers) {
  const Moments moments = density.moments();
  const std::vector<ColumnSpec>& specs = density.specs();
  for (std::size_t j = 0; j < specs.size(); ++j) {
    answers.add("mean", specs[j].name, "", moments.mean[j], specs[j].notation);
    answers.add("variance", specs[j].name, "", moments.variance[j]);
    answers.add("skewness", specs[j].name, "", moments.skewness[j]);
    answers.add("excess_kurtosis", specs[j].name, "", moments.excess_kurtosis[j]);
    for (std::size_t k = 0; k < j; ++k) {
      answers.add("covariance", specs[j].name, specs[k].name,
                  moments.covariance[j * specs.size() + k]);
    }
  }
}

void add_modes(const Density& density, Answers& answers) {
  std::size_t number = 0;
  for (const Mode& mode : density.modes()) {
    const std::string of = std::to_string(++number);
    for (std::size_t j = 0; j < mode.point.size(); ++j) {
      answers.add("mode", density.specs()[j].name, of, mode.point[j], density.specs()[j].notation);
    }
    answers.add("mode_mass", "", of, mode.mass);
  }
}

void add_region(const Density& density, double mass, Answers& answers) {
  const Region region = density.highest_density_region(mass);
  const ColumnSpec& spec = density.specs()[0];
  answers.add("region_level", "", spell(mass), region.level);
  for (const Interval& side : region.intervals) {
    answers.add("region_from", spec.name, spell(mass), side.low, spec.notation);
    answers.add("region_to", spec.name, spell(mass), side.high, spec.notation);
  }
}

void answer(const QuerySettings& settings, const Sketch& sketch, Answers& answers) {
  Scope scope(sketch, settings.scope);
  for (const std::string& text : settings.probabilities) {
    answers.add("probability", "", text, scope.probability(text));
  }
  if (!settings.asks_of_columns()) return;
  const Density density = scope.density();
  std::vector<double> values(settings.quantiles.size());
  for (std::size_t j = 0; j < density.columns(); ++j) {
    const ColumnSpec& spec = density.specs()[j];
    density.quantile(j, settings.quantiles, values);
    for (std::size_t i = 0; i < values.size(); ++i) {
      answers.add("quantile", spec.name, spell(settings.quantiles[i]), values[i], spec.notation);
    }
  }

  if (settings.moments) add_moments(density, answers);
  if (settings.modes) add_modes(density, answers);
  for (const double mass : settings.regions) add_region(density, mass, answers);
}

/// A group that cannot answer, for want of values or of such rows, does not stop the others.
Answers answer_each(const QuerySettings& settings, const Groups& groups) {
  Answers answers(groups.by());
  std::vector<std::string> refusals;
  const auto all = sketches_of(groups);
  for (const auto& [value, sketch] : all) {
    answers.start_group(value);
    try {
      answer(settings, *sketch, answers);
    } catch (const Error& error) {
      refusals.push_back(input::in_quotes(value) + ": " + error.what());
      if (refusals.size() == all.size()) throw;
    }
  }
  if (!refusals.empty()) {
    tell("no answer for " + input::counted(refusals.size(), "group") + ", such as " + refusals[0]);
  }
  return answers;
}

void query(QuerySettings settings) {
  refuse_overwriting(settings.destination.path, {&settings.model, 1});
  if (settings.probabilities.empty() && !settings.asks_of_columns()) {
    settings.quantiles = {0.01, 0.25, 0.5, 0.75, 0.99};
  }
  const Held held = load_held(settings.model);
  Answers answers({});
  if (const Groups* groups = std::get_if<Groups>(&held)) {
    answers = answer_each(settings, *groups);
  } else {
    answer(settings, std::get<Sketch>(held), answers);
  }
  ByteOutput output(settings.destination);
  output.write(answers.table());
  output.finish();
}

/// Lists such as "0.5,0.99", "50%,99%" or "p50,p99".
Option shares_option(std::string names, std::string help, std::vector<double>& shares) {
  const auto add = [&shares](const std::string& text) {
    for (std::string_view item : input::split(text, ',')) {
      item = input::trimmed(item);
      std::string digits(item.substr(item.starts_with('p') ? 1 : 0));
      if (digits.ends_with('%')) digits.pop_back();
      // In the exponent, so that 99.9% is exactly what 0.999 is.
      shares.push_back(parse_number(digits.size() < item.size() ? digits + "e-2" : digits));
      if (Interval{0, 1}.contains(shares.back())) continue;
      throw Error(input::in_quotes(item) + " is not a share from 0 to 1, such as 0.99, 99% or p99");
    }
  };
  return {std::move(names), "P,...", std::move(help), add, /*required=*/false, /*repeats=*/true};
}

}  // namespace

Command query_command() {
  const auto settings = std::make_shared<QuerySettings>();
  return {
      .name = "query",
      .summary = "Ask a sketch for quantiles, probabilities, moments, modes and regions",
      .examples = {"densketch query requests.dsk --quantile 0.5,0.99",
                   "densketch query requests.dsk --prob 'latency_ms>100,bytes<1e4'",
                   "densketch query requests.dsk --quantile p99 -c latency_ms --given 'bytes>1e5'"},
      .options = {model_argument(settings->model),
                  shares_option("--quantile", "Each column's quantiles", settings->quantiles),
                  list("--prob", "CONDITIONS", "The probability that all of these hold",
                       settings->probabilities),
                  flag("--moments", "Means, variances, skewness, kurtosis and covariances",
                       settings->moments),
                  flag("--modes", "The peaks of the density, the heaviest first", settings->modes),
                  shares_option("--region", "The smallest regions that hold these masses",
                                settings->regions),
                  settings->scope.columns_option(), settings->scope.given_option(),
                  settings->destination.path_option(), settings->destination.json_option()},
      .run = [settings] { query(*settings); }};
}

}  // namespace densketch::cli
