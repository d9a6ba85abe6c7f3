#include "summary/history/history.h"

#include <string>

#include "densketch/error.h"

namespace densketch {
namespace {

void check(const Forgetting& forgetting) {
  const auto& [half_life, window, by_time] = forgetting;
  if (half_life && window) throw Error("give a half-life or a window, not both");
  if (!half_life && !window) {
    if (by_time) throw Error("times are of use only with a half-life or a window");
    return;
  }
  if (Interval{by_time ? 1e-100 : 1, 1e100}.contains(half_life.value_or(window.value_or(0))))
    return;
  throw Error(std::string(half_life ? "the half-life" : "the window") + " must be finite, and " +
              (by_time ? "above zero" : "1 row or more"));
}

/// Files keep the basis that was chosen, so that the defaults are free to change.
Synopsis first_synopsis(std::span<const ColumnSpec> columns, Options& options, Needs needs,
                        std::size_t shares) {
  Options share = options;
  share.memory /= shares;
  try {
    Synopsis synopsis(columns, share, needs);
    if (synopsis.series() == nullptr) return synopsis;
    const Outline outline = synopsis.series()->outline();
    options.series = {outline.basis.wavelet_name, outline.basis.level, outline.threshold};
    return synopsis;
  } catch (const Error& error) {
    if (shares == 1) throw;
    throw Error(error.what() + (", in each of a window's " + std::to_string(shares) + " panes"));
  }
}

double usual_weight(const Tally& tally) {
  double weight = 0;
  double values = 0;
  for (const ColumnTally& column : tally.columns) {
    weight += column.weight;
    values += real(column.present);
  }
  return values > 0 ? weight / values : 0;
}

}  // namespace

History::History(std::vector<ColumnSpec> columns, Options& options, Needs needs)
    : columns_(std::move(columns)), by_time_(options.forgetting.by_time) {
  check(options.forgetting);
  const auto [half_life, window, by_time] = options.forgetting;
  needs.fades = half_life.has_value();
  Synopsis first =
      first_synopsis(columns_, options, needs, window ? Window::panes_for(columns_.size()) : 1);
  if (window) {
    kept_ = Window(std::move(first), Synopsis(columns_, options, needs), *window);
  } else if (half_life) {
    kept_ = Fading(std::move(first), *half_life);
  } else {
    kept_ = std::move(first);
  }
}

void History::add(const Batch& rows, Tally& lifetime) {
  if (rows.times.has_value() != by_time_ && rows.rows > 0) {
    throw Error(by_time_ ? "the sketch forgets by time, so each row needs one"
                         : "the rows have times, but the sketch does not forget by time");
  }
  if (auto* plain = std::get_if<Synopsis>(&kept_)) {
    const Tally counted = tally_of(rows, columns_);
    lifetime.merge(counted);
    plain->add(rows, counted);
    return;
  }
  auto* fading = std::get_if<Fading>(&kept_);
  const double memory = fading != nullptr ? fading->memory() : std::get<Window>(kept_).memory();
  const Times times = clock_.times_of(rows, memory);
  std::vector<double> weights;
  lifetime.merge(tally_of(rows.times ? without_timeless(times, weights) : rows, columns_));
  clock_.advance(times, memory);
  if (!clock_.has_started()) return;
  if (fading != nullptr) {
    fading->add(times, clock_.now(), columns_, usual_weight(lifetime));
  } else {
    std::get<Window>(kept_).add(times, clock_.now(), columns_);
  }
}

void History::merge(const History& other, const Tally& lifetime) {
  Clock clock = clock_;
  const double offset = clock.merge(other.clock_, by_time_);
  if (auto* fading = std::get_if<Fading>(&kept_)) {
    fading->merge(std::get<Fading>(other.kept_), offset, clock.now(), usual_weight(lifetime));
  } else if (auto* window = std::get_if<Window>(&kept_)) {
    window->merge(std::get<Window>(other.kept_), offset, clock.now());
  } else {
    std::get<Synopsis>(kept_).merge(std::get<Synopsis>(other.kept_));
  }
  clock_ = clock;
}

const Synopsis& History::present(std::optional<Synopsis>& spare) const {
  if (const auto* fading = std::get_if<Fading>(&kept_)) return fading->synopsis().settled(spare);
  if (const auto* window = std::get_if<Window>(&kept_)) {
    return spare.emplace(window->merged()).settled(spare);
  }
  return std::get<Synopsis>(kept_).settled(spare);
}

void History::for_each_synopsis(const std::function<void(const Synopsis&)>& visit) const {
  if (const auto* fading = std::get_if<Fading>(&kept_)) {
    visit(fading->synopsis());
  } else if (const auto* window = std::get_if<Window>(&kept_)) {
    for (const auto& [number, pane] : window->panes()) visit(pane);
  } else {
    visit(std::get<Synopsis>(kept_));
  }
}

}  // namespace densketch
