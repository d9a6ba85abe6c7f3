#include "cli/output/json_summary.h"

#include <array>

#include "cli/arguments/columns.h"
#include "cli/arguments/model_file.h"
#include "densketch/notation.h"
#include "report/json.h"

namespace densketch::cli {
namespace {

using report::Json;

Json as_json(const SeriesInfo& series) {
  Json box = Json::array();
  for (const Interval& side : series.box) box.push_back({side.low, side.high});
  return {{"wavelet", series.wavelet},
          {"level", series.level},
          {"threshold", name_of(series.threshold)},
          {"box", box},
          {"outside_rows", series.outside_rows},
          {"incomplete_rows", series.incomplete_rows}};
}

Json as_json(const Info& info, const std::vector<std::string>& names) {
  constexpr std::array notations = {"number", "timestamp", "date", "time_of_day", "address"};
  Json columns = Json::array();
  for (std::size_t i = 0; i < names.size(); ++i) {
    const ColumnInfo& column = info.columns[i];
    const ColumnSpec& spec = column.spec;
    columns.push_back({{"name", names[i]},
                       {"present", column.present},
                       {"missing", column.missing},
                       {"out_of_bounds", column.out_of_bounds},
                       {"min", column.min},
                       {"max", column.max},
                       {"mean", column.mean},
                       {"bounds", {spec.bounds.low, spec.bounds.high}},
                       {"step", spec.step ? Json(*spec.step) : Json()},
                       {"notation", notations.at(static_cast<std::size_t>(spec.notation))}});
    if (spec.notation == Notation::number || column.present == 0) continue;
    columns.back()["spelled"] = {{"min", spell(column.min, spec.notation)},
                                 {"max", spell(column.max, spec.notation)},
                                 {"mean", spell(column.mean, spec.notation)}};
  }
  Json result = {{"rows", info.rows},
                 {"skipped_rows", info.skipped_rows},
                 {"weightless_rows", info.weightless_rows},
                 {"method", name_of(info.method)},
                 {"frozen", info.frozen},
                 {"held_rows", info.held_rows},
                 {"memory", info.memory},
                 {"columns", columns}};
  if (info.series) result["series"] = as_json(*info.series);
  return result;
}

Json as_json(const Sketch& sketch, const Info& info) {
  Json result = as_json(info, column_names(sketch.columns()));
  const auto [half_life, window, by_time] = sketch.options().forgetting;
  if (half_life) result["half_life"] = *half_life;
  if (window) result["window"] = *window;
  if (half_life || window) result["by_time"] = by_time;
  if (by_time) result["late_rows"] = info.late_rows;
  if (info.latest_time) result["latest_time"] = *info.latest_time;
  return result;
}

}  // namespace

std::string json_summary(const Sketch& sketch, const Info& info) {
  return report::to_text(as_json(sketch, info)) + "\n";
}

std::string json_summary(const Groups& groups, const Sketch& whole, const Info& info) {
  Json listed = Json::array();
  const std::vector<GroupInfo> known = groups.list();
  for (const auto& [value, sketch] : sketches_of(groups)) {
    const Info one = sketch->quick_info();
    const bool is_other = sketch == groups.other();
    listed.push_back({{"value", value},
                      {"is_other", is_other},
                      {"rows", one.rows},
                      {"rows_in_other", is_other ? 0 : known[listed.size()].rows_in_other},
                      {"columns", as_json(*sketch, one)["columns"]}});
  }
  Json result = as_json(whole, info);
  result["by"] = groups.by();
  result["groups"] = std::move(listed);
  return report::to_text(result) + "\n";
}

}  // namespace densketch::cli
