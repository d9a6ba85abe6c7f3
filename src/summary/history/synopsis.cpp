#include "summary/history/synopsis.h"

namespace densketch {

Synopsis::Synopsis(std::span<const ColumnSpec> columns, const Options& options, Needs needs) {
  tally.columns.resize(columns.size());
  if (options.method == Method::series) {
    kept.emplace<SeriesSummary>(columns, options.series, options.memory);
  } else {
    kept.emplace<Summary>(std::vector(columns.begin(), columns.end()), options.memory, options.seed,
                          needs);
  }
}

void Synopsis::add(const Batch& rows, const Tally& counted) {
  tally.merge(counted);
  if (auto* ours = std::get_if<Summary>(&kept)) ours->add(rows, tally);
  if (auto* ours = std::get_if<SeriesSummary>(&kept)) ours->add(rows, counted);
}

void Synopsis::merge(std::span<const Synopsis* const> others) {
  std::vector<const Summary*> summaries;
  for (const Synopsis* other : others) {
    if (auto* ours = std::get_if<SeriesSummary>(&kept)) ours->merge(*other->series());
    summaries.push_back(other->summary());
    tally.merge(other->tally);
  }
  if (auto* ours = std::get_if<Summary>(&kept)) ours->merge(summaries, tally);
}

void Synopsis::scale(double factor, double least, Tally rest) {
  tally = std::move(rest);
  std::visit([&](auto& one) { one.scale(factor, least); }, kept);
}

const Synopsis& Synopsis::settled(std::optional<Synopsis>& spare) const {
  if (summary() == nullptr || summary()->is_settled()) return *this;
  Synopsis& copy = spare && this == &*spare ? *spare : spare.emplace(*this);
  std::get<Summary>(copy.kept).settle(tally);
  return copy;
}

}  // namespace densketch
