#include "analysis/change/flagger.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/change/wording.h"
#include "densketch/notation.h"

namespace densketch::change {
namespace {

/// The model is built from a sample of this many rows, again whenever they have doubled, and at the
/// last count a new sample begins. That one is next used when it has as many rows as a model takes.
constexpr std::uint64_t first_build = 512;
constexpr std::uint64_t last_build = 1 << 18;
/// A column is named if it has this share of the most blamed one's blame.
constexpr double named_blame = 0.5;

}  // namespace

void Flagger::add(const Batch& rows, Setting& setting) {
  const std::size_t width = setting.schema.numbers.size();
  for (std::size_t first = 0; first < rows.rows;) {
    RowSample& sample =
        sample_ ? *sample_ : sample_.emplace(width, AnomalyModel::most_rows, setting.options.seed);
    const std::uint64_t least = model_ ? AnomalyModel::most_rows : first_build;
    const std::uint64_t next = std::max(least, std::bit_ceil(sample.seen() + 1));
    const std::size_t count = std::min<std::uint64_t>(rows.rows - first, next - sample.seen());
    if (!setting.is_trusted) flag(rows, first, count, setting);
    sample.add(slice_of(rows, first, first + count));
    first += count;
    if (sample.seen() == next) rebuild(setting);
    if (sample.seen() >= last_build) forget();
  }
}

void Flagger::rebuild(const Setting& setting) {
  if (!sample_ || (model_ && sample_->seen() < first_build)) return;
  Rows rows = sample_->rows();
  if (blank_unusable(rows, setting.schema.numbers)) model_.emplace(rows, setting.options.seed);
}

void Flagger::flag(const Batch& rows, std::size_t first, std::size_t count,
                   Setting& setting) const {
  if (!model_) return;
  std::vector<double> scores(count);
  model_->score(slice_of(rows, first, first + count), scores.data());
  const double least_score = -std::log10(setting.options.flag_below);
  for (std::size_t i = 0; i < count; ++i) {
    if (!(scores[i] > least_score)) continue;
    std::vector<double> blame(model_->width());
    model_->blame(slice_of(rows, first + i, first + i + 1), blame.data());
    const double chance = std::pow(10, -scores[i]);
    Event& event = setting.raise(EventKind::anomaly, "");
    event.row += first + i + 1;
    const double time = rows.times ? value_at(*rows.times, first + i) : not_a_number;
    event.time = std::isfinite(time) ? std::optional(time) : std::nullopt;
    event.tail_probability = chance;
    const double needed = named_blame * std::ranges::max(blame);
    for (std::size_t j = 0; j < blame.size(); ++j) {
      if (blame[j] < needed) continue;
      event.columns.push_back(j);
      event.text +=
          label_of(setting.schema, j) + " = " +
          spell_briefly(value_at(rows.columns[j], first + i), setting.schema.numbers[j].notation) +
          ", ";
    }
    event.text += "tail probability " + roughly(chance);
  }
}

bool Flagger::fits(const Schema& schema) const {
  const std::size_t width = schema.numbers.size();
  return (!sample_ || sample_->width() == width) && (!model_ || model_->width() == width);
}

}  // namespace densketch::change
