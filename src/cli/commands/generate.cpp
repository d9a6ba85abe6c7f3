#include <memory>

#include "cli/arguments/model_file.h"
#include "cli/arguments/options.h"
#include "cli/arguments/scope.h"
#include "cli/output/table_output.h"

namespace densketch::cli {
namespace {

/// Each batch first goes through the whole of a joint density, so it must not be small.
constexpr std::size_t batch_values = 1 << 21;

struct GenerateSettings {
  std::string model;
  std::uint64_t rows = 0;
  std::uint64_t seed = 0;
  ScopeOptions scope;
  Destination destination;
};

void generate(const GenerateSettings& settings) {
  refuse_overwriting(settings.destination.path, {&settings.model, 1});
  const Density density = Scope(load_model(settings.model), settings.scope).density();
  const std::size_t width = density.columns();
  TableOutput output(settings.destination, fields_of(density.specs()));
  std::vector<double> rows;
  std::vector<std::vector<double>> columns(width);
  for (std::uint64_t done = 0; done < settings.rows;) {
    const std::size_t count = std::min(batch_values / width, settings.rows - done);
    rows.resize(count * width);
    density.sample(rows, settings.seed, done);
    for (std::size_t j = 0; j < width; ++j) {
      columns[j].resize(count);
      for (std::size_t i = 0; i < count; ++i) columns[j][i] = rows[i * width + j];
    }
    done += count;
    output.write(batch_of(columns, count),
                 static_cast<double>(done) / static_cast<double>(settings.rows));
  }
  output.finish();
}

}  // namespace

Command generate_command() {
  const auto settings = std::make_shared<GenerateSettings>();
  const auto set_rows = [&rows = settings->rows](const std::string& text) {
    rows = parse_count(text);
  };
  return {
      .name = "generate",
      .summary = "Draw new rows from a sketch's density",
      .examples = {"densketch generate requests.dsk -n 10",
                   "densketch generate requests.dsk -n 1e4 --given 'bytes>1e5' -o large.parquet"},
      .options = {model_argument(settings->model),
                  {"-n,--rows", "N", "How many rows", set_rows, /*required=*/true},
                  settings->scope.columns_option(),
                  settings->scope.given_option(),
                  settings->destination.path_option(),
                  seed_option(settings->seed),
                  settings->destination.json_option()},
      .run = [settings] { generate(*settings); }};
}

}  // namespace densketch::cli
