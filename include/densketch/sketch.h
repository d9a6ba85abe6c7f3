#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "densketch/batch.h"
#include "densketch/density.h"
#include "densketch/error.h"
#include "densketch/options.h"

namespace densketch {

struct ColumnInfo {
  ColumnSpec spec;
  /// Values used.
  std::uint64_t present = 0;
  /// Values left out: absent or not finite, and outside the declared bounds.
  std::uint64_t missing = 0;
  std::uint64_t out_of_bounds = 0;
  /// Exact over the values used; NaN if there are none. The mean is weighted.
  double min = 0;
  double max = 0;
  double mean = 0;
};

/// The settings and the box of a series, and the rows with weight that it could not use.
struct SeriesInfo {
  std::string wavelet = {};
  std::size_t level = 0;
  Threshold threshold = Threshold::hard;
  /// A side that is not declared is infinite until there is a row to take it from.
  std::vector<Interval> box = {};
  /// Those that were complete but outside the box, and those with a value missing.
  std::uint64_t outside_rows = 0;
  std::uint64_t incomplete_rows = 0;
};

/// The counts are of every row that has come, even if it has been forgotten since.
struct Info {
  /// `automatic` only until there is a density, and so a choice.
  Method method = Method::wavelet;
  bool frozen = false;
  /// Rows that gave any value, and those that gave none.
  std::uint64_t rows = 0;
  std::uint64_t skipped_rows = 0;
  /// The skipped rows whose weight was zero or missing, or whose time was missing.
  std::uint64_t weightless_rows = 0;
  /// For a sketch that forgets by time: its present, and the rows that were already too old to
  /// count when they came.
  std::optional<double> latest_time = {};
  std::uint64_t late_rows = 0;
  /// Real rows that the sketch holds, and so any file that it is saved to.
  std::uint64_t held_rows = 0;
  /// Bytes of state.
  std::size_t memory = 0;
  std::vector<ColumnInfo> columns = {};
  std::optional<SeriesInfo> series = {};
};

/// A small, mergeable summary of a stream of rows, from which a density is estimated.
///
/// Bad input throws `Error` and leaves the sketch as it was. Any number of threads may call const
/// members together; the others need the sketch to themselves.
class Sketch {
 public:
  explicit Sketch(std::vector<ColumnSpec> columns, const Options& options = {});
  Sketch(const Sketch& other);
  Sketch(Sketch&& other) noexcept;
  Sketch& operator=(Sketch other) noexcept;
  ~Sketch();

  void update(const Batch& rows);
  /// Takes in the other's rows. Both must have the same columns, in the same order.
  void merge(const Sketch& other);

  Info info() const;
  /// The same, but it leaves an automatic method unchosen, since choosing takes a trial.
  Info quick_info() const;
  const std::vector<ColumnSpec>& columns() const;
  const Options& options() const;
  /// The thread count belongs to the machine, so files do not keep it.
  void set_threads(int threads);

  /// Whether every column has a value that is not forgotten.
  bool has_density() const;
  /// Built on first use, and kept until the next update.
  Density density() const;
  /// The fitted density alone. It holds no rows, and cannot be updated or merged.
  Sketch frozen() const;
  /// `Density`'s, as frozen sketches. Their `info` is of all the rows that this one has seen.
  Sketch marginal(std::span<const std::size_t> columns) const;
  Sketch conditional(std::span<const Condition> conditions) const;

  /// The .dsk format. `save` replaces the file atomically.
  std::string to_bytes() const;
  static Sketch from_bytes(std::string_view bytes);
  void save(const std::filesystem::path& path) const;
  /// A file of `Groups` gives the sketch of all their rows.
  static Sketch load(const std::filesystem::path& path);

  /// For the library's own classes.
  struct State;
  const State& state() const { return *state_; }

 private:
  explicit Sketch(std::unique_ptr<State> state);
  /// A frozen sketch of a density over some of these columns.
  Sketch holding(const Density& density, std::span<const std::size_t> columns) const;

  std::unique_ptr<State> state_;
};

}  // namespace densketch
