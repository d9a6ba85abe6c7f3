#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "base/numbers.h"
#include "cli/arguments/model_file.h"
#include "cli/arguments/options.h"
#include "cli/command.h"
#include "cli/commands/model_table.h"
#include "cli/commands/strangest.h"
#include "cli/output/console.h"
#include "cli/output/progress.h"
#include "cli/output/table_output.h"
#include "densketch/scorer.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

struct ScoreSettings {
  std::string model;
  std::vector<std::string> inputs;
  input::Request request{.purpose = input::Purpose::answer};
  std::optional<std::uint64_t> top;
  bool shares = false;
  Destination destination;
};

/// The columns that are added to a table, under names that it does not have.
std::vector<input::Field> verdict_fields(const std::vector<std::string>& modelled, bool shares,
                                         std::vector<std::string> taken) {
  std::vector<std::string> names = {"score", "tail_probability", "blame"};
  for (std::size_t j = 0; shares && j < modelled.size(); ++j)
    names.push_back("blame_" + modelled[j]);
  for (std::string& name : names) name = taken.emplace_back(unused_name(name, taken));
  std::vector<input::Field> fields = numeric_fields(names);
  fields[2].labels = modelled;
  return fields;
}

/// Their values. The blame is the position of a column. All are missing where the row has no
/// values.
std::vector<std::vector<double>> verdicts(const Scorer& scorer, const Batch& rows, bool shares) {
  const std::size_t width = scorer.columns();
  std::vector columns(shares ? 3 + width : 3, std::vector<double>(rows.rows));
  std::vector<double> blame(rows.rows * width);
  scorer.score(rows, columns[0]);
  scorer.blame(rows, blame);
  for (std::size_t i = 0; i < rows.rows; ++i) {
    const std::span row(&blame[i * width], width);
    const auto worst = static_cast<std::size_t>(std::ranges::max_element(row) - row.begin());
    columns[1][i] = Scorer::tail_probability(columns[0][i]);
    columns[2][i] = std::isnan(columns[0][i]) ? not_a_number : real(worst);
    for (std::size_t j = 0; shares && j < width; ++j) columns[3 + j][i] = row[j];
  }
  return columns;
}

void write_all(const Sketch& sketch, const Scorer& scorer, ModelTable& table,
               const ScoreSettings& settings) {
  const std::vector<std::string> names = column_names(sketch.columns());
  std::vector<input::Field> fields = table.fields();
  std::ranges::move(verdict_fields(names, settings.shares, names), std::back_inserter(fields));
  TableOutput output(settings.destination, fields);
  table.read([&](Batch rows, std::optional<double> progress) {
    const auto added = verdicts(scorer, rows, settings.shares);
    for (const std::vector<double>& column : added) rows.columns.push_back({column.data()});
    output.write(rows, progress);
  });
  output.finish();
}

input::WholeColumn whole_column(const input::Field& field, const std::vector<double>& values) {
  if (field.labels.empty()) return input::column_of_numbers(field.name, values);
  input::WholeColumn column{.name = field.name, .values = std::vector<input::Value>(values.size())};
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    column.values[i] = {input::Value::Form::string,
                        field.labels[static_cast<std::size_t>(values[i])]};
  }
  return column;
}

void write_top(const Sketch& sketch, const Scorer& scorer, ModelTable& table, std::size_t count,
               const ScoreSettings& settings) {
  ByteOutput output(settings.destination);
  Strangest strangest(count);
  {
    Progress progress;
    std::vector<double> scores;
    table.read_whole([&](const input::PassingRows& rows, std::optional<double> share) {
      scores.resize(rows.count);
      scorer.score(batch_of(rows.numbers, rows.count), scores);
      strangest.offer(rows, scores);
      progress.add(rows.count, share);
    });
  }
  const input::KeptRows& kept = strangest.rows();
  if (kept.size() == 0) throw Error(input::about(source_of(settings.inputs), "has no rows"));

  const auto added =
      verdicts(scorer, batch_of(kept.numbers(settings.request), kept.size()), settings.shares);
  input::WholeTable whole = kept.whole();
  std::vector<std::string> names(whole.size());
  std::ranges::transform(whole, names.begin(), &input::WholeColumn::name);
  const auto fields = verdict_fields(column_names(sketch.columns()), settings.shares, names);
  for (std::size_t j = 0; j < fields.size(); ++j)
    whole.push_back(whole_column(fields[j], added[j]));

  std::vector<std::size_t> order(kept.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t row) { return std::fmax(added[0][row], -1); });
  output.write(input::reordered(std::move(whole), order));
  output.finish();
}

void score(const ScoreSettings& settings) {
  refuse_overwriting(settings.destination.path, settings.inputs);
  refuse_overwriting(settings.destination.path, {&settings.model, 1});
  const Sketch sketch = load_model(settings.model);
  const Scorer scorer(sketch);
  ModelTable table(sketch, settings.inputs, settings.request);
  settings.top ? write_top(sketch, scorer, table, *settings.top, settings)
               : write_all(sketch, scorer, table, settings);
  tell_each(table.notes());
}

std::vector<Option> score_options(ScoreSettings& settings) {
  return with_input_options(
      {model_argument(settings.model),
       inputs_argument(settings.inputs),
       {"--top", "K", "Give only the K strangest rows, with all their columns, strangest first",
        [&](const std::string& text) {
          settings.top = parse_count(text);
          if (settings.top == 0) throw Error("the count must be 1 or more");
        }},
       flag("--shares", "Add each column's share of the blame", settings.shares),
       settings.destination.path_option(),
       settings.destination.json_option()},
      settings.request);
}

}  // namespace

Command score_command() {
  const auto settings = std::make_shared<ScoreSettings>();
  return {.name = "score",
          .summary = "Say how strange each row is, and which column is to blame",
          .examples = {"densketch score requests.dsk requests.csv --top 10",
                       "densketch score requests.dsk later.parquet -o scores.parquet"},
          .options = score_options(*settings),
          .run = [settings] { score(*settings); }};
}

}  // namespace densketch::cli
