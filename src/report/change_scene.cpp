#include "report/change_scene.h"

#include <algorithm>
#include <cmath>

#include "input/request.h"

namespace densketch::report {
namespace {

/// A live page shows this many columns: those of the findings, and then the first.
constexpr std::size_t most_live_columns = 24;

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

/// Columns without names go by position.
Density marginal_of(const Sketch& sketch, const Schema& schema, std::vector<std::size_t> columns) {
  for (std::size_t& column : columns) {
    const auto found = std::ranges::find(sketch.columns(), schema.name(column), &ColumnSpec::name);
    if (found == sketch.columns().end() || found->name.empty()) continue;
    column = found - sketch.columns().begin();
  }
  return sketch.density().marginal(columns);
}

bool has_values(const Windows& windows, std::size_t column) {
  return std::ranges::any_of(windows, [&](const auto& rows) {
    return std::ranges::any_of(rows->columns[column], [](double x) { return std::isfinite(x); });
  });
}

Density fitted(const Windows& windows, const Schema& schema, std::span<const std::size_t> columns) {
  std::vector<ColumnSpec> specs(columns.size());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    specs[j].notation = schema.numbers[columns[j]].notation;
  }
  // Of more than two columns only the marginals are drawn, so no joint grid is wanted.
  Sketch sketch(specs, {.method = columns.size() > 2 ? Method::copula : Method::wavelet});
  for (const auto& rows : windows) {
    Batch batch{.rows = rows->size()};
    for (const std::size_t column : columns)
      batch.columns.push_back({rows->columns[column].data()});
    sketch.update(batch);
  }
  return sketch.density();
}

/// `sketches` has one for each side, and those that are set stand in for that side's rows.
Scene changes_in(const Schema& schema, std::span<const Windows> sides,
                 std::span<const std::optional<Sketch>> sketches, std::span<const Finding> findings,
                 std::size_t most_columns) {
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
  if (kept.empty()) return scene;

  bool has_every_pair = true;
  for (std::size_t k = 0; k < sides.size(); ++k) {
    const std::optional<Sketch>& sketch = sketches[k];
    has_every_pair &= sketch ? sketch->info().method != Method::copula : kept.size() <= 2;
    scene.densities.push_back(sketch ? marginal_of(*sketch, schema, kept)
                                     : fitted(sides[k], schema, kept));
  }
  if (has_every_pair) return scene;
  // A copula is too coarse for the small cluster that a finding may name.
  scene.fit_pair = [schema, kept, all = std::vector(sides.begin(), sides.end())](std::size_t x,
                                                                                 std::size_t y) {
    std::vector<Density> pairs;
    pairs.reserve(all.size());
    for (const Windows& side : all)
      pairs.push_back(fitted(side, schema, std::array{kept[x], kept[y]}));
    return pairs;
  };
  return scene;
}

}  // namespace

Scene scene_of(const Comparison& comparison, const std::array<std::optional<Sketch>, 2>& sketches) {
  std::array<Windows, 2> sides;
  for (std::size_t k = 0; k < sides.size(); ++k) {
    const auto rows = std::make_shared<Rows>();
    rows->columns = comparison.samples[k];
    sides[k] = {rows};
  }
  return changes_in(comparison.schema, sides, sketches, comparison.findings, max_columns);
}

Scene scene_of(const Schema& schema, std::span<const Windows> sides,
               std::span<const Finding> findings) {
  const std::vector<std::optional<Sketch>> none(sides.size());
  return changes_in(schema, sides, none, findings, most_live_columns);
}

}  // namespace densketch::report
