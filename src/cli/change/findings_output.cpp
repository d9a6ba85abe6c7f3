#include "cli/change/findings_output.h"

#include <fmt/format.h>

#include <cmath>

#include "cli/output/console.h"
#include "densketch/notation.h"
#include "input/text.h"
#include "report/json.h"

namespace densketch::cli {
namespace {

using report::Json;
using report::to_text;
struct JsonWriter {
  const Schema& schema;
  FindingsStyle style;

  Json column(std::size_t index) const {
    return style.has_names ? Json(schema.name(index)) : Json(index + 1);
  }

  Json columns(std::span<const std::size_t> indices) const {
    Json result = Json::array();
    for (const std::size_t index : indices) result.push_back(column(index));
    return result;
  }

  /// An open end is null.
  Json side(const Side& side) const {
    Json result = {
        {"column", column(side.column)}, {"low", side.range.low}, {"high", side.range.high}};
    if (side.value) result["value"] = *side.value;
    return result;
  }

  Json findings(std::span<const Finding> findings) const {
    Json result = Json::array();
    for (const Finding& finding : findings) {
      Json box = Json::array();
      for (const Side& each : finding.box) box.push_back(side(each));
      result.push_back({{"cause", name_of(finding.cause)},
                        {"columns", columns(finding.columns)},
                        {"box", box},
                        {"before", finding.before},
                        {"after", finding.after},
                        {"text", finding.text}});
    }
    return result;
  }

  Json event(const Event& event) const {
    Json result = {{"kind", name_of(event.kind)}, {"row", event.row}};
    if (event.time) result["time"] = *event.time;
    if (event.alarm != 0) result["alarm"] = event.alarm;
    result["provisional"] = event.provisional;
    result["columns"] = columns(event.columns);
    result["text"] = event.text;
    if (event.tail_probability) result["tail_probability"] = *event.tail_probability;
    result["findings"] = findings(event.findings);
    return result;
  }
};

std::string indented(std::span<const Finding> findings) {
  std::string lines;
  for (const Finding& finding : findings) lines += "    " + input::printable(finding.text) + "\n";
  return lines;
}

std::string as_text(const Event& event, FindingsStyle style) {
  const bool is_alarm = event.kind <= EventKind::silence;
  const bool lists = event.kind != EventKind::settled && !event.findings.empty();
  return fmt::format("{}row {}  {}{}{}: {}\n{}",
                     event.time ? spell(*event.time, style.time) + "  " : "", event.row,
                     name_of(event.kind), is_alarm ? fmt::format(" (alarm {}", event.alarm) : "",
                     !is_alarm           ? ""
                     : event.provisional ? ", provisional)"
                                         : ")",
                     input::printable(lists ? event.findings[0].text : event.text),
                     lists ? indented(std::span(event.findings).subspan(1)) : "");
}

}  // namespace

void print_events(std::span<const Event> events, const Schema& schema, FindingsStyle style) {
  std::string lines;
  for (const Event& event : events) {
    lines +=
        style.json ? to_text(JsonWriter{schema, style}.event(event)) + "\n" : as_text(event, style);
  }
  if (!lines.empty()) print(lines);
}

void print_comparison(const Comparison& comparison, FindingsStyle style) {
  if (!style.json) {
    print(fmt::format("{} ({} before, {} after)\n{}", comparison.text,
                      input::counted(comparison.rows_before, "row"),
                      input::counted(comparison.rows_after, "row"), indented(comparison.findings)));
    return;
  }
  const JsonWriter writer{comparison.schema, style};
  Json distances = Json::array();
  for (std::size_t j = 0; j < comparison.distances.size(); ++j) {
    distances.push_back({{"column", writer.column(j)}, {"distance", comparison.distances[j]}});
  }
  print(to_text({{"changed", comparison.changed},
                 {"p_value", comparison.p_value},
                 {"distance", comparison.distance},
                 {"rows_before", comparison.rows_before},
                 {"rows_after", comparison.rows_after},
                 {"columns", writer.columns(columns_of(comparison.findings))},
                 {"text", comparison.text},
                 {"findings", writer.findings(comparison.findings)},
                 {"distances", distances},
                 {"unmatched", comparison.unmatched}}) +
        "\n");
}

}  // namespace densketch::cli
