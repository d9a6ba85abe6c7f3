#include <algorithm>
#include <memory>

#include "cli/arguments/model_file.h"
#include "cli/arguments/options.h"
#include "cli/command.h"
#include "cli/commands/model_table.h"
#include "cli/output/console.h"
#include "cli/output/table_output.h"

namespace densketch::cli {
namespace {

/// A grid is evaluated and written in slabs of about this many points, to bound memory.
constexpr std::size_t slab_points = std::size_t{1} << 16;

struct PdfSettings {
  std::string model;
  std::vector<std::string> inputs;
  input::Request request{.purpose = input::Purpose::answer};
  std::optional<std::uint64_t> grid;
  std::vector<std::string> ranges;
  bool log = false;
  Destination destination;
};

/// The model's columns and then the result.
std::vector<input::Field> output_fields(const Sketch& sketch, const PdfSettings& settings) {
  std::vector<ColumnSpec> columns = sketch.columns();
  columns.push_back({unused_name(settings.log ? "logpdf" : "pdf", column_names(sketch.columns()))});
  return fields_of(columns);
}

void write_points(const Sketch& sketch, const Density& density, const PdfSettings& settings) {
  ModelTable table(sketch, settings.inputs, settings.request);
  std::vector<input::Field> fields = table.fields();
  fields.push_back(output_fields(sketch, settings).back());

  TableOutput output(settings.destination, fields);
  std::vector<double> values;
  table.read([&](Batch points, std::optional<double> progress) {
    values.resize(points.rows);
    settings.log ? density.logpdf(points, values) : density.pdf(points, values);
    points.columns.push_back({values.data()});
    output.write(points, progress);
  });
  output.finish();
  tell_each(table.notes());
}

/// Each column's coordinate at every point of a grid.
void fill_coordinates(const Axes& axes, std::vector<std::vector<double>>& coordinates) {
  const std::size_t points = size_of(axes);
  std::size_t repeats = points;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    repeats /= axes[i].size();
    coordinates[i].clear();
    while (coordinates[i].size() < points) {
      for (const double x : axes[i]) coordinates[i].insert(coordinates[i].end(), repeats, x);
    }
  }
}

void write_grid(const Sketch& sketch, const Density& density, std::size_t points,
                const PdfSettings& settings) {
  std::vector<Interval> box(density.columns());
  for (const std::string& text : settings.ranges) {
    const auto [column, value] = parse_assignment(text, column_names(sketch.columns()));
    box[column] = parse_interval(value, sketch.columns()[column].notation);
  }
  Axes slab = density.axes(points, box);
  const std::vector<double> first_axis = slab.front();
  const std::size_t step = std::max<std::size_t>(1, slab_points * points / size_of(slab));

  TableOutput output(settings.destination, output_fields(sketch, settings));
  std::vector<std::vector<double>> coordinates(slab.size());
  std::vector<double> values;
  for (std::size_t done = 0; done < points;) {
    const auto part = std::span(first_axis).subspan(done, std::min(step, points - done));
    slab.front().assign(part.begin(), part.end());
    done += part.size();
    fill_coordinates(slab, coordinates);
    values.resize(size_of(slab));
    Batch rows = batch_of(coordinates, values.size());
    // Far out, the density is too small for its logarithm to be taken afterwards.
    settings.log ? density.logpdf(rows, values) : density.pdf(slab, values);
    rows.columns.push_back({values.data()});
    output.write(rows, static_cast<double>(done) / static_cast<double>(points));
  }
  output.finish();
}

void pdf(const PdfSettings& settings) {
  if (settings.inputs.empty() != settings.grid.has_value()) {
    throw Error("pdf takes either a table of points or --grid N");
  }
  if (!settings.grid && !settings.ranges.empty()) throw Error("--range goes with --grid");
  if (settings.grid && !settings.request.columns.empty()) {
    throw Error("-c goes with a table of points, not with --grid");
  }
  refuse_overwriting(settings.destination.path, settings.inputs);
  refuse_overwriting(settings.destination.path, {&settings.model, 1});
  const Sketch sketch = load_model(settings.model);
  const Density density = sketch.density();
  settings.grid ? write_grid(sketch, density, *settings.grid, settings)
                : write_points(sketch, density, settings);
}

std::vector<Option> pdf_options(PdfSettings& settings) {
  return with_input_options(
      {model_argument(settings.model),
       list("INPUT", "", "Tables of points, with the model's columns; - is standard input",
            settings.inputs),
       {"--grid", "N", "Evaluate on an even grid, with N points along each column",
        [&](const std::string& text) { settings.grid = parse_count(text); }},
       list("--range", "COL=LOW:HIGH",
            "The grid's extent (default: the data's, far outliers aside)", settings.ranges),
       flag("--log", "Give the logarithm of the density", settings.log),
       settings.destination.path_option(),
       settings.destination.json_option()},
      settings.request);
}

}  // namespace

Command pdf_command() {
  const auto settings = std::make_shared<PdfSettings>();
  return {.name = "pdf",
          .summary = "Evaluate a sketch's density, at given points or on a grid",
          .examples = {"densketch pdf requests.dsk --grid 64 --range latency_ms=0:200 -o grid.csv",
                       "densketch pdf requests.dsk later.parquet --log"},
          .options = pdf_options(*settings),
          .run = [settings] { pdf(*settings); }};
}

}  // namespace densketch::cli
