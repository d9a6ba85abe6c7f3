#include <algorithm>

#include "api/state.h"

namespace densketch {
namespace {

SeriesInfo info_of(const Outline& outline) {
  return {.wavelet = outline.basis.wavelet_name,
          .level = outline.basis.level,
          .threshold = outline.threshold,
          .box = outline.basis.box,
          .outside_rows = outline.outside,
          .incomplete_rows = outline.incomplete};
}

void add_history(const History& history, const Forgetting& forgetting, Info& info) {
  history.for_each_synopsis([&](const Synopsis& synopsis) {
    info.held_rows += synopsis.held_rows();
    info.memory += synopsis.bytes();
    if (synopsis.series() == nullptr) return;
    const SeriesInfo earlier = info.series.value_or(SeriesInfo());
    info.series = info_of(synopsis.series()->outline());
    info.series->outside_rows += earlier.outside_rows;
    info.series->incomplete_rows += earlier.incomplete_rows;
  });
  info.late_rows = history.clock().late_rows();
  if (forgetting.by_time && history.clock().has_started()) info.latest_time = history.clock().now();
}

}  // namespace

Info Sketch::quick_info() const {
  const Tally& tally = state_->tally;
  Info info{.method = options().method,
            .frozen = !state_->history,
            .rows = tally.used,
            .skipped_rows = tally.seen - tally.used,
            .weightless_rows = tally.weightless};
  if (state_->history) {
    add_history(*state_->history, options().forgetting, info);
  } else {
    info.memory = state_->model->bytes();
    if (const Series* series = state_->model->series()) info.series = info_of(series->outline());
  }
  for (std::size_t j = 0; j < columns().size(); ++j) {
    const ColumnTally& column = tally.columns[j];
    const auto if_any = [&](double value) { return column.present > 0 ? value : not_a_number; };
    info.columns.push_back(
        {.spec = columns()[j],
         .present = column.present,
         .missing = tally.seen - tally.weightless - column.present - column.out_of_bounds,
         .out_of_bounds = column.out_of_bounds,
         .min = if_any(column.min),
         .max = if_any(column.max),
         .mean = if_any(column.mean)});
  }
  return info;
}

bool Sketch::has_density() const {
  if (!state_->history) return true;
  std::vector<bool> has_values(columns().size());
  state_->live("described").for_each_synopsis([&](const Synopsis& synopsis) {
    for (std::size_t j = 0; j < has_values.size(); ++j) {
      if (synopsis.tally.columns[j].present > 0) has_values[j] = true;
    }
  });
  return std::ranges::count(has_values, false) == 0;
}

Info Sketch::info() const {
  Info info = quick_info();
  if (info.method == Method::automatic && has_density()) {
    with_threads(options().threads, [&] { info.method = state_->fitted()->method(); });
  }
  return info;
}

}  // namespace densketch
