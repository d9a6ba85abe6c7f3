#include "cli/change/diff_sides.h"

#include "cli/arguments/model_file.h"
#include "cli/arguments/options.h"
#include "cli/change/mixed_table.h"
#include "cli/output/console.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

struct Input {
  Excerpt excerpt;
  bool has_names = true;
};

Input read_table(const std::string& path, const DiffSettings& settings, std::uint64_t seed,
                 const std::optional<Schema>& wanted) {
  MixedTable table({path}, settings.request, wanted);
  Input input{Excerpt(table.schema(), seed), table.has_names()};
  table.read([&](const Batch& rows,
                 std::span<const TextColumn> texts) { input.excerpt.update(rows, texts); },
             /*with_progress=*/true);
  if (input.excerpt.rows() == 0) throw Error(input::about(path, "has no rows"));
  return input;
}

/// The columns of a sketch that -c names, or all.
Schema chosen_from(const Sketch& sketch, const input::Request& request) {
  const Schema all{sketch.columns()};
  Schema chosen;
  const std::vector<std::string> names = names_of(all);
  for (const std::size_t column : parse_columns(request.columns, names)) {
    chosen.numbers.push_back({.name = names[column], .notation = all.numbers[column].notation});
  }
  return chosen.size() > 0 ? chosen : all;
}

}  // namespace

Diff diff_of(const DiffSettings& settings, std::size_t keep_rows) {
  if (settings.paths[0] == "-" && settings.paths[1] == "-") {
    throw Error("only one side can come from standard input");
  }
  Diff diff;
  std::optional<Schema> wanted;
  for (std::size_t k = 2; k-- > 0;) {
    if (is_dsk_file(file_of(settings.paths[k]))) {
      wanted =
          chosen_from(diff.sketches[k].emplace(load_model(settings.paths[k])), settings.request);
    }
  }
  const auto read = [&](std::size_t k) -> Input {
    const std::optional<Sketch>& sketch = diff.sketches[k];
    if (sketch) return {Excerpt(*sketch), !sketch->columns()[0].name.empty()};
    return read_table(settings.paths[k], settings, settings.seed + k, wanted);
  };
  Input before = read(0);
  Input after = read(1);
  // Columns without names go by position, and so take the other side's.
  const std::vector<std::string> names =
      names_of((after.has_names && !before.has_names ? after : before).excerpt.schema());
  for (Input* side : {&before, &after}) {
    if (!side->has_names) side->excerpt.rename(names);
  }

  CompareOptions options{
      .scrutiny = settings.scrutiny.over({}), .alpha = settings.alpha, .keep_rows = keep_rows};
  if (wanted && !settings.request.columns.empty()) options.columns = names_of(*wanted);
  diff.comparison = compare(before.excerpt, after.excerpt, options);
  diff.has_names = before.has_names || after.has_names || !options.columns.empty();
  if (!diff.comparison.unmatched.empty()) {
    tell("left out as on one side only: " + input::listed(diff.comparison.unmatched));
  }
  return diff;
}

}  // namespace densketch::cli
