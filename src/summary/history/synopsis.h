#pragma once

#include <array>
#include <optional>
#include <span>
#include <variant>

#include "summary/series/summary.h"
#include "summary/summary.h"

namespace densketch {

/// Some rows, summarised for an estimator: their tally, and the one summary that it reads.
struct Synopsis {
  Synopsis() = default;
  Synopsis(std::span<const ColumnSpec> columns, const Options& options, Needs needs);

  /// `counted` is the tally of these rows alone.
  void add(const Batch& rows, const Tally& counted);
  /// Only a series can refuse. It then throws, and a merge of one other changes nothing.
  void merge(std::span<const Synopsis* const> others);
  void merge(const Synopsis& other) { merge(std::array<const Synopsis*, 1>{&other}); }
  /// Multiplies every weight, and forgets what then weighs less than `least`. The caller knows
  /// which rows those were, and gives the tally of the rest.
  void scale(double factor, double least, Tally rest);

  /// With no rows waiting to be binned: itself, or a copy made in `spare`.
  const Synopsis& settled(std::optional<Synopsis>& spare) const;

  /// One of the two is null.
  const Summary* summary() const { return std::get_if<Summary>(&kept); }
  const SeriesSummary* series() const { return std::get_if<SeriesSummary>(&kept); }
  std::size_t held_rows() const {
    return std::visit([](const auto& one) { return one.held_rows(); }, kept);
  }
  std::size_t bytes() const {
    return std::visit([](const auto& one) { return one.bytes(); }, kept);
  }

  /// The constructor's arguments are not among the fields: read into a synopsis made with them.
  template <class Archive>
  void fields(Archive& archive) {
    const std::size_t width = tally.columns.size();
    // Binning the rows that wait keeps them out of the file.
    std::optional<Synopsis> spare;
    const bool bins = !Archive::reads && summary() != nullptr && summary()->has_grids();
    std::visit([&](auto& one) { archive(tally, one); },
               bins ? const_cast<Synopsis&>(settled(spare)).kept : kept);
    archive.require(tally.columns.size() == width);
  }

  Tally tally;
  std::variant<Summary, SeriesSummary> kept;
};

}  // namespace densketch
