#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "densketch/sketch.h"

namespace densketch {

/// Which group each row of a batch is in.
struct GroupKeys {
  /// For each row, an index into `values`. Any index past them stands for the empty value.
  std::span<const std::uint32_t> codes;
  std::span<const std::string> values;
};

struct GroupInfo {
  std::string value;
  /// The rows that came to its sketch.
  std::uint64_t rows = 0;
  /// At most this many more came while it had none, and are in `other`.
  std::uint64_t rows_in_other = 0;
};

/// A sketch for each value of a column, such as a host or an endpoint, within one memory budget.
///
/// As the budget fills, every sketch is given less, down to a floor. From there on the rarest
/// values share one sketch, `other`, and a value that becomes common takes the place of a rare one.
/// Threads may share it as they may a `Sketch`.
class Groups {
 public:
  /// `by` names the column of values.
  Groups(std::string by, std::vector<ColumnSpec> columns, const Options& options = {});
  Groups(const Groups& other);
  Groups(Groups&& other) noexcept;
  Groups& operator=(Groups other) noexcept;
  ~Groups();

  void update(const Batch& rows, const GroupKeys& keys);
  void merge(const Groups& other);

  const std::string& by() const;
  const std::vector<ColumnSpec>& columns() const;
  const Options& options() const;
  void set_threads(int threads);
  /// Bytes of state.
  std::size_t memory() const;

  /// The values that have a sketch, the commonest first.
  std::vector<GroupInfo> list() const;
  /// Null if the value has none. It is valid until the next update.
  const Sketch* find(const std::string& value) const;
  /// Null until it has a row.
  const Sketch* other() const;
  /// The sketch of every row.
  Sketch merged() const;
  /// Each sketch frozen. Groups of under 20 rows join `other`, which is left out if it is that
  /// small.
  Groups frozen() const;

  std::string to_bytes() const;
  static Groups from_bytes(std::string_view bytes);
  void save(const std::filesystem::path& path) const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

/// Whichever of the two a .dsk file holds.
std::variant<Sketch, Groups> load(const std::filesystem::path& path);

}  // namespace densketch
