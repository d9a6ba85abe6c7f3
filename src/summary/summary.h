#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "summary/grid.h"
#include "summary/placement.h"
#include "summary/pool.h"

namespace densketch {

/// Everything that is kept of a stream: the tally, a fine grid for each column, a joint grid if
/// one is wanted, and the pool.
///
/// Rows are looked at before they are binned. The tally and the pool see a whole batch first, and
/// the frames move if need be, so no row misses its grid. Small batches wait until there are
/// enough rows to judge by.
class Summary {
 public:
  Summary() = default;
  Summary(std::vector<ColumnSpec> columns, std::size_t memory, std::uint64_t seed, Needs needs);

  /// The batch must already be in `tally`, which covers the whole stream.
  void add(const Batch& rows, const Tally& tally);
  void merge(std::span<const Summary* const> others, const Tally& tally);
  /// Multiplies every weight, and forgets what then weighs less than `least`.
  void scale(double factor, double least);
  /// A copy whose grids lack some of their rows, so that an estimate can be tried on those.
  Summary without(const Rows& rows, const Tally& tally) const;

  /// Bins the rows that are waiting. The grids and the pool are complete only after this.
  void settle(const Tally& tally);
  bool is_settled() const { return has_grids() && pending_.size() == 0; }
  bool has_grids() const { return !grids_.empty(); }

  std::span<const Grid> marginals() const { return {grids_.data(), columns_.size()}; }
  /// Null if there is none.
  const Grid* joint() const { return needs_.joint_grid ? &grids_.back() : nullptr; }
  const Pool& pool() const { return pool_; }
  /// As much of the pool as frames are chosen from. It may be made in `spare`.
  const Rows& evidence(std::optional<Pool>& spare) const;
  /// True if that is known to have no value of the column twice, which saves sorting it again.
  bool is_untied(std::size_t column) const { return !untied_.empty() && untied_[column] != 0; }
  std::size_t held_rows() const { return pool_.rows().size() + pending_.size(); }
  std::size_t bytes() const;

  /// The constructor's arguments are not among the fields: read into a summary made with them.
  template <class Archive>
  void fields(Archive& archive) {
    archive(pending_, pool_, grids_, strains_, reviewed_at_, probed_at_, reviewed_rows_,
            reviewed_keys_);
    archive.require(is_consistent());
  }

 private:
  Budget budget() const { return {memory_, columns_.size(), needs_}; }
  void absorb(std::span<const Batch> batches, const Tally& tally);
  bool needs_review(const Tally& tally);
  /// Chooses every frame afresh, and moves the grids onto those that changed.
  void review(const Tally& tally);
  void bin(const Batch& rows, std::uint64_t first_row, const Tally& tally);
  bool is_consistent() const;

  std::vector<ColumnSpec> columns_;
  std::size_t memory_ = 0;
  Needs needs_;
  std::size_t most_pending_ = 0;

  Rows pending_;
  Pool pool_;
  /// One for each column, then the joint one. Empty until rows are first binned.
  std::vector<Grid> grids_;
  /// Each frame's strain at the last review.
  std::vector<double> strains_;
  /// The stream's total weight when the frames were last reviewed, and their strain last measured.
  double reviewed_at_ = 0;
  double probed_at_ = 0;
  /// The rows that had been offered to the pool then, and the key that the evidence lay below.
  std::uint64_t reviewed_rows_ = 0;
  double reviewed_keys_ = 0;
  /// Empty once the pool has changed since then. It is not saved.
  std::vector<std::uint8_t> untied_;
};

}  // namespace densketch
