#include "report/change_scene.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "input/request.h"

namespace densketch::report {
namespace {

/// A live page shows this many columns: those of the findings, and then the first.
constexpr std::size_t most_columns = 24;
/// A window's few rows have no use for more.
constexpr std::size_t sketch_memory = 16'000'000;

/// A scene of the schema's `kept` columns, as yet with no densities.
Scene empty_scene(const Schema& schema, std::span<const std::size_t> kept,
                  std::span<const Finding> findings) {
  Scene scene{.findings = {findings.begin(), findings.end()}};
  for (const std::size_t column : kept) {
    const std::string& name = schema.name(column);
    scene.names.push_back(name.empty() ? input::name_for(column) : name);
  }
  for (Finding& finding : scene.findings) {
    for (Side& side : finding.box)
      side.column = std::ranges::find(kept, side.column) - kept.begin();
    std::erase_if(finding.box, [&](const Side& side) { return side.column == kept.size(); });
  }
  return scene;
}

/// Where a column of the comparison is in one side's sketch. Without names, they go by position.
std::size_t place_in(const Sketch& sketch, const Schema& schema, std::size_t column) {
  const auto found = std::ranges::find(sketch.columns(), schema.name(column), &ColumnSpec::name);
  const bool is_named = found != sketch.columns().end() && !found->name.empty();
  return is_named ? found - sketch.columns().begin() : column;
}

bool has_values(const Windows& windows, std::size_t column) {
  return std::ranges::any_of(windows, [&](const auto& rows) {
    return std::ranges::any_of(rows->columns[column], [](double x) { return std::isfinite(x); });
  });
}

Density density_of(const Windows& windows, const Schema& schema,
                   std::span<const std::size_t> kept) {
  std::vector<ColumnSpec> specs(kept.size());
  for (std::size_t j = 0; j < kept.size(); ++j)
    specs[j].notation = schema.numbers[kept[j]].notation;
  Sketch sketch(specs, {.memory = sketch_memory, .threads = 1});
  for (const auto& rows : windows) {
    Batch batch{.rows = rows->size()};
    for (const std::size_t column : kept) batch.columns.push_back({rows->columns[column].data()});
    sketch.update(batch);
  }
  return sketch.density();
}

}  // namespace

Scene scene_of(const Comparison& comparison, const std::array<std::optional<Sketch>, 2>& sides) {
  const auto has_density = [](const std::optional<Sketch>& side) {
    return side && std::ranges::all_of(side->info().columns, &ColumnInfo::present);
  };
  const Schema& schema = comparison.schema;
  std::vector<std::size_t> kept(std::ranges::all_of(sides, has_density) ? schema.numbers.size()
                                                                        : 0);
  std::iota(kept.begin(), kept.end(), 0);
  Scene scene = empty_scene(schema, kept, comparison.findings);
  for (const std::optional<Sketch>& side : sides) {
    if (!side || kept.empty()) continue;
    std::vector<std::size_t> places = kept;
    for (std::size_t& place : places) place = place_in(*side, schema, place);
    scene.densities.push_back(side->density().marginal(places));
  }
  return scene;
}

Scene scene_of(const Schema& schema, std::span<const Windows> sides,
               std::span<const Finding> findings) {
  const std::vector<std::size_t> named = columns_of(findings);
  std::vector<std::size_t> kept;
  for (std::size_t j = 0; j < schema.numbers.size() && !sides.empty(); ++j) {
    if (std::ranges::all_of(sides, [j](const Windows& side) { return has_values(side, j); })) {
      kept.push_back(j);
    }
  }
  std::ranges::stable_partition(kept,
                                [&](std::size_t j) { return std::ranges::count(named, j) > 0; });
  kept.resize(std::min(kept.size(), most_columns));
  Scene scene = empty_scene(schema, kept, findings);
  for (const Windows& side : sides.first(kept.empty() ? 0 : sides.size())) {
    scene.densities.push_back(density_of(side, schema, kept));
  }
  return scene;
}

}  // namespace densketch::report
