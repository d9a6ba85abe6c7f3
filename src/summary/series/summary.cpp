#include "summary/series/summary.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "densketch/error.h"

namespace densketch {
namespace {

/// The rows that a box is taken from, and the fewest that a small budget may cut them to.
constexpr std::size_t most_box_rows = 16384;
constexpr std::size_t least_box_rows = 256;
/// The share of their range that is added at each end. It trades resolution for later rows: the
/// box of a normal column ends about five deviations out.
constexpr double margin = 1.0 / 8;
/// With a narrower side, the cells in a unit of the data would overflow.
constexpr double least_width = 1e-290;

Interval side_for(std::span<const double> values, Interval declared) {
  const auto [min, max] = std::ranges::minmax(values);
  // A constant has no scale but its own size.
  const double scale = min < max ? max - min : min != 0 ? std::abs(min) : 1;
  const double room = std::max(margin * scale, least_width);
  return {std::isinf(declared.low) ? min - room : declared.low,
          std::isinf(declared.high) ? max + room : declared.high};
}

std::string describe(const Basis& basis) {
  return basis.wavelet_name + " at level " + std::to_string(basis.level);
}

/// Some wavelets have two names.
bool have_same_functions(const Basis& one, const Basis& other) {
  return one.level == other.level &&
         std::ranges::equal(one.wavelet().filter(), other.wavelet().filter());
}

void check_mergeable(const Basis& ours, const Basis& theirs) {
  if (!have_same_functions(ours, theirs)) {
    throw Error("cannot merge a series of " + describe(theirs) + " into one of " + describe(ours));
  }
  const auto [our_side, their_side] = std::ranges::mismatch(ours.box, theirs.box);
  if (our_side == ours.box.end()) return;
  std::ostringstream text;
  text << "cannot merge series on different boxes: column " << our_side - ours.box.begin()
       << " spans " << our_side->low << " to " << our_side->high << " in one, and "
       << their_side->low << " to " << their_side->high
       << " in the other; declare both bounds of every column";
  throw Error(text.str());
}

}  // namespace

SeriesSummary::SeriesSummary(std::span<const ColumnSpec> columns, const SeriesOptions& options,
                             std::size_t memory)
    : declared_(choose_basis(options, columns, memory)),
      threshold_(options.threshold.value_or(Threshold::hard)),
      waiting_(columns.size()) {
  const auto is_huge = [](double bound) {
    return std::isfinite(bound) && std::abs(bound) > max_value;
  };
  for (const Interval& side : declared_.box) {
    if (is_huge(side.low) || is_huge(side.high) || side.width() < least_width) {
      throw Error("the bounds of a series must be within 1e200 of zero, and 1e-290 or more apart");
    }
  }
  if (std::ranges::all_of(declared_.box, [](Interval side) { return side.width() < infinity; }))
    return;
  const std::size_t row_bytes = (columns.size() + 1) * sizeof(double);
  enough_rows_ = std::min(most_box_rows, memory / row_bytes);
  if (enough_rows_ < least_box_rows) {
    throw Error("memory: " + std::to_string(memory) + " bytes are too few to find a box; allow " +
                std::to_string(least_box_rows * row_bytes) + ", or declare the bounds");
  }
}

void SeriesSummary::add(const Batch& rows, const Tally& counted) {
  offered_ += counted.seen - counted.weightless;
  take(rows);
}

void SeriesSummary::take(const Batch& rows) {
  std::size_t first = 0;
  if (!sums_) {
    first = keep_waiting(rows);
    if (waiting_.size() < enough_rows_ || rows.rows == 0) return;
    adopt(SeriesSums(basis_for_waiting()));
  }
  if (sums_) sums_->add(rows, first);
}

std::size_t SeriesSummary::keep_waiting(const Batch& rows) {
  const Sieve sieve(declared_.box);
  BlockReader reader(rows);
  BlockArray<double> weights;
  std::size_t end = 0;
  while (end < rows.rows && waiting_.size() < enough_rows_) {
    const std::size_t begin = end;
    end = std::min(rows.rows, begin + enough_rows_ - waiting_.size());
    std::vector<std::size_t> usable;
    reader.for_each(begin, end, [&](const Block& block, std::size_t first) {
      refused_ += sieve.sift(block, weights).outside;
      for (std::size_t i = 0; i < block.rows; ++i) {
        if (weights[i] > 0) usable.push_back(first + i);
      }
    });
    waiting_.append(rows, usable);
  }
  return end;
}

Basis SeriesSummary::basis_for_waiting() const {
  Basis basis = declared_;
  for (std::size_t j = 0; j < basis.rank() && waiting_.size() > 0; ++j) {
    basis.box[j] = side_for(waiting_.columns[j], basis.box[j]);
  }
  return basis;
}

void SeriesSummary::adopt(SeriesSums sums) {
  sums.add(waiting_.batch());
  sums_ = std::move(sums);
  waiting_ = Rows(declared_.rank());
}

void SeriesSummary::merge(const SeriesSummary& other) {
  if (!other.sums_) {
    take(other.waiting_.batch());
  } else if (sums_) {
    check_mergeable(sums_->basis(), other.sums_->basis());
    sums_->merge(*other.sums_);
  } else {
    check_mergeable(declared_, other.declared_);
    adopt(*other.sums_);
  }
  offered_ += other.offered_;
  refused_ += other.refused_;
}

void SeriesSummary::scale(double factor, double least) {
  offered_ -= waiting_.size();
  offered_ += waiting_.scale(factor, least).size();
  if (sums_) sums_->scale(factor);
}

void SeriesSummary::adopt_box_of(const SeriesSummary& other) {
  if (!sums_ && other.sums_) adopt(SeriesSums(other.sums_->basis()));
}

const SeriesSums& SeriesSummary::settled(std::optional<SeriesSums>& spare) const {
  if (sums_ ? !(sums_->counts().weight > 0) : waiting_.size() == 0) {
    throw Error("no row is complete and within the box, so there is no density");
  }
  if (sums_) return *sums_;
  spare.emplace(basis_for_waiting()).add(waiting_.batch());
  return *spare;
}

Outline SeriesSummary::outline() const {
  Outline outline =
      sums_ ? Outline{sums_->basis(), threshold_, sums_->counts().inside, sums_->counts().outside}
            : Outline{basis_for_waiting(), threshold_, waiting_.size()};
  outline.outside += refused_;
  outline.incomplete = offered_ - outline.inside - outline.outside;
  return outline;
}

bool SeriesSummary::is_consistent() const {
  if (waiting_.columns.size() != declared_.rank()) return false;
  if (!sums_) return waiting_.size() == 0 || basis_for_waiting().is_valid();
  const Basis& basis = sums_->basis();
  return basis.rank() == declared_.rank() && have_same_functions(basis, declared_);
}

}  // namespace densketch
