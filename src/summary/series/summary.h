#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "summary/rows.h"
#include "summary/series/sums.h"
#include "summary/tally.h"

namespace densketch {

/// What a series is, apart from its coefficients.
struct Outline {
  /// A side that is not declared is infinite until there is a row to take it from.
  Basis basis = {};
  Threshold threshold = Threshold::hard;
  /// Complete rows with weight, by where they lie.
  std::uint64_t inside = 0;
  std::uint64_t outside = 0;
  std::uint64_t incomplete = 0;

  template <class Archive>
  void fields(Archive& archive) {
    archive(basis, threshold, inside, outside, incomplete);
    archive.require(threshold <= Threshold::none);
  }
};

/// Everything that the series estimator keeps of a stream: sums on a box that never moves.
///
/// A side of the box that is not declared is taken from the first rows, which wait until there are
/// enough. Their number is fixed, so the box does not depend on how the stream is cut into batches.
class SeriesSummary {
 public:
  SeriesSummary() = default;
  /// Throws if the request cannot fit in `memory`. Nothing large is allocated until rows come.
  SeriesSummary(std::span<const ColumnSpec> columns, const SeriesOptions& options,
                std::size_t memory);

  /// `counted` is the tally of these rows alone.
  void add(const Batch& rows, const Tally& counted);
  /// Throws, and changes nothing, if both have a box and their bases differ.
  void merge(const SeriesSummary& other);
  /// Multiplies every weight. Waiting rows that then weigh less than `least` are forgotten.
  void scale(double factor, double least);
  /// Takes the other's box, if that has one and this does not.
  void adopt_box_of(const SeriesSummary& other);

  /// The sums of every row so far: its own, or those of the waiting rows, made in `spare`.
  const SeriesSums& settled(std::optional<SeriesSums>& spare) const;

  Outline outline() const;
  std::size_t held_rows() const { return waiting_.size(); }
  std::size_t bytes() const { return waiting_.bytes() + (sums_ ? sums_->bytes() : 0); }

  /// The constructor's arguments are not among the fields: read into a summary made with them.
  template <class Archive>
  void fields(Archive& archive) {
    archive(waiting_, offered_, refused_, sums_);
    archive.require(is_consistent());
  }

 private:
  void take(const Batch& rows);
  /// Keeps usable rows until there are enough for a box, and returns how many it looked at.
  std::size_t keep_waiting(const Batch& rows);
  Basis basis_for_waiting() const;
  /// Moves the waiting rows into these sums, and keeps them from now on.
  void adopt(SeriesSums sums);
  bool is_consistent() const;

  /// Its box is the declared bounds, which may be infinite.
  Basis declared_;
  Threshold threshold_ = Threshold::hard;
  std::size_t enough_rows_ = 0;

  Rows waiting_;
  /// Rows with weight.
  std::uint64_t offered_ = 0;
  /// Rows that were outside the declared bounds, and so never waited.
  std::uint64_t refused_ = 0;
  std::optional<SeriesSums> sums_;
};

}  // namespace densketch
