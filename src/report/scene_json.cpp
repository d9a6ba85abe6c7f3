#include "report/scene_json.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "report/json.h"

namespace densketch::report {
namespace {

using picture::Axis;
using picture::Labels;
using Pair = std::array<std::size_t, 2>;

constexpr std::size_t curve_cells = 400;
constexpr std::size_t map_cells = 112;
/// All the pairs of eight columns.
constexpr std::size_t most_pairs = 28;
/// The lines that the scale beside a curve has room for.
constexpr double scale_lines = 11;

/// Whole thousandths are as fine as a screen, and short to write.
std::vector<int> thousandths(std::span<const double> values) {
  std::vector<int> whole(values.size());
  std::ranges::transform(values, whole.begin(), [](double value) {
    return static_cast<int>(std::lround(1000 * std::min(value, 1e3)));
  });
  return whole;
}

double rounded(double position) { return std::round(position * 1e5) / 1e5; }

Json as_json(std::span<const picture::Tick> ticks) {
  Json positions = Json::array();
  Json labels = Json::array();
  for (const picture::Tick& tick : ticks) {
    positions.push_back(rounded(tick.position));
    labels.push_back(tick.label);
  }
  return {{"positions", positions}, {"labels", labels}};
}

/// Ticks for ever more room, from a small chart to a large one that is zoomed in.
Json tick_sets(const Axis& axis, Labels labels) {
  constexpr int sets = 16;
  Json all = Json::array();
  for (int i = 0; i < sets; ++i) {
    const double room = (labels == Labels::stacked ? 6 : 20) * std::pow(1.28, i);
    Json ticks = as_json(axis.ticks(room, labels));
    if (all.empty() || all.back()["ticks"] != ticks) {
      all.push_back({{"room", std::round(room)}, {"ticks", std::move(ticks)}});
    }
  }
  return all;
}

std::vector<std::string> cell_labels(const Axis& axis, std::size_t cells) {
  std::vector<std::string> labels(cells);
  for (std::size_t i = 0; i < cells; ++i) labels[i] = axis.cell_label(i, cells);
  return labels;
}

Json as_json(const picture::Curve& curve, const Axis& axis) {
  Json stems = Json::array();
  for (std::size_t k = 0; k < curve.stems.size(); ++k) {
    const picture::Stem& stem = curve.stems[k];
    stems.push_back({{"position", rounded(axis.position(axis.marks[k].value))},
                     {"value", axis.label(axis.marks[k])},
                     {"mass", stem.mass},
                     {"height", rounded(stem.height)},
                     {"label", stem.label},
                     {"room", std::ceil(stem.room)}});
  }
  return {{"heights", thousandths(curve.heights)}, {"stems", stems}, {"remark", curve.remark}};
}

/// For each finding, the ends of its box along the axis, or null.
Json sides_json(const Scene& scene, const Axis& axis) {
  Json sides = Json::array();
  for (const Finding& finding : scene.findings) {
    const auto side = std::ranges::find(finding.box, axis.column, &Side::column);
    const Interval ends = side == finding.box.end() ? Interval() : axis.stretch(side->range);
    sides.push_back(side == finding.box.end() ? Json() : Json{ends.low, ends.high});
  }
  return sides;
}

Json column_json(const Scene& scene, const Axis& axis, bool is_paired) {
  const std::vector<picture::Curve> curves = picture::curves(scene.densities, axis, curve_cells);
  const picture::Curve& any = curves.front();
  // Addresses are too long to stand side by side.
  const bool is_slanted = axis.notation == Notation::address;
  Json column = {
      {"name", scene.names[axis.column]},
      {"title", axis.title(scene.names[axis.column])},
      {"note", axis.note()},
      {"isSlanted", is_slanted},
      {"inLine", tick_sets(axis, Labels::in_line)},
      {"stacked", is_paired || is_slanted ? tick_sets(axis, Labels::stacked) : Json()},
      {"breaks", axis.breaks()},
      {"curveLabels", cell_labels(axis, curve_cells)},
      {"mapLabels", cell_labels(axis, is_paired ? map_cells : 0)},
      {"sides", sides_json(scene, axis)},
      {"unit", any.unit},
      {"top", any.top},
      {"scale", as_json(Axis::linear({0, any.top}).ticks(scale_lines, Labels::stacked))}};
  for (const picture::Curve& curve : curves) column["curves"].push_back(as_json(curve, axis));
  return column;
}

Json pair_json(const Scene& scene, std::span<const Axis> axes, Pair pair) {
  const std::vector<picture::HeatMap> maps =
      scene.heat_maps(axes[pair[0]], axes[pair[1]], map_cells);
  Json result = {{"x", pair[0]}, {"y", pair[1]}, {"hasContours", maps.front().has_contours}};
  for (const picture::HeatMap& map : maps) {
    result["maps"].push_back(
        {{"shades", thousandths(map.shades)}, {"levels", thousandths(map.levels)}});
  }
  if (maps.size() == 2) result["difference"] = thousandths(picture::difference(maps[0], maps[1]));
  return result;
}

std::vector<Pair> pairs_of(const Scene& scene, std::span<const Axis> axes) {
  std::vector<Pair> pairs = picture::notable_pairs(scene.densities, axes, most_pairs);
  // The pairs of the findings lead, and those of the column that changed most come next.
  std::vector<Pair> named;
  for (const Finding& finding : scene.findings) {
    if (finding.box.size() < 2) continue;
    Pair pair{};
    for (std::size_t k = 0; k < pair.size(); ++k) {
      pair[k] = std::ranges::find(axes, finding.box[k].column, &Axis::column) - axes.begin();
    }
    std::ranges::sort(pair);
    if (std::ranges::count(named, pair) == 0) named.push_back(pair);
  }
  std::erase_if(pairs, [&](Pair pair) { return std::ranges::count(named, pair) > 0; });
  if (!scene.findings.empty() && !scene.findings[0].box.empty()) {
    std::ranges::stable_partition(pairs, [](Pair pair) { return pair[0] == 0; });
  }
  pairs.insert(pairs.begin(), named.begin(), named.end());
  pairs.resize(std::min(pairs.size(), most_pairs));
  return pairs;
}

/// Makes each part and its text in parallel.
template <class Make>
std::string array_of(std::size_t count, Make make) {
  std::vector<std::string> parts(count);
  for_each_task(count, [&](std::size_t i) { parts[i] = to_text(make(i)); });
  std::string text = "[";
  for (const std::string& part : parts) text += (text.size() > 1 ? "," : "") + part;
  return text + "]";
}

}  // namespace

std::string scene_json(const Scene& scene) {
  const std::vector<Axis> axes = scene.axes();
  const std::vector<Pair> pairs = pairs_of(scene, axes);
  const auto column = [&](std::size_t i) {
    const auto has_it = [i](Pair pair) { return pair[0] == i || pair[1] == i; };
    return column_json(scene, axes[i], std::ranges::any_of(pairs, has_it));
  };
  const auto pair = [&](std::size_t i) { return pair_json(scene, axes, pairs[i]); };
  const auto finding = [&](std::size_t i) {
    const Finding& each = scene.findings[i];
    return Json{{"text", each.text},
                {"before", each.before},
                {"after", each.after},
                {"isRate", each.cause == Cause::rate}};
  };
  return R"({"findings":)" + array_of(scene.findings.size(), finding) + R"(,"columns":)" +
         array_of(axes.size(), column) + R"(,"pairs":)" + array_of(pairs.size(), pair) + "}";
}

}  // namespace densketch::report
