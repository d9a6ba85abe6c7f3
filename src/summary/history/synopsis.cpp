#include "summary/history/synopsis.h"

namespace densketch {

Synopsis::Synopsis(std::span<const ColumnSpec> columns, const Options& options, Needs needs) {
  tally.columns.resize(columns.size());
  if (options.method == Method::series) {
    series.emplace(columns, options.series, options.memory);
  } else {
    summary.emplace(std::vector(columns.begin(), columns.end()), options.memory, options.seed,
                    needs);
  }
}

void Synopsis::add(const Batch& rows, const Tally& counted) {
  tally.merge(counted);
  if (summary) summary->add(rows, tally);
  if (series) series->add(rows, counted);
}

void Synopsis::merge(std::span<const Synopsis* const> others) {
  std::vector<const Summary*> summaries;
  for (const Synopsis* other : others) {
    if (series && other->series) series->merge(*other->series);
    if (other->summary) summaries.push_back(&*other->summary);
    tally.merge(other->tally);
  }
  if (summary) summary->merge(summaries, tally);
}

void Synopsis::scale(double factor, double least, Tally rest) {
  tally = std::move(rest);
  if (summary) summary->scale(factor, least);
  if (series) series->scale(factor, least);
}

const Synopsis& Synopsis::settled(std::optional<Synopsis>& spare) const {
  if (!summary || summary->is_settled()) return *this;
  Synopsis& copy = spare && this == &*spare ? *spare : spare.emplace(*this);
  if (copy.summary) copy.summary->settle(tally);
  return copy;
}

}  // namespace densketch
