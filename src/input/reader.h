#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "input/arrow/records.h"
#include "input/arrow/whole.h"
#include "input/request.h"
#include "input/rows.h"
#include "input/source.h"

namespace densketch::input {

enum class Role : std::uint8_t {
  data,
  /// Row names, or declared as text: read only on request, even if it looks numeric.
  label,
  /// Not worth a mention, like what a trailing delimiter leaves, or the lesser fields of a flow.
  filler,
};

/// What a file says about its columns, before any of them is read.
struct Layout {
  /// None is empty, and a repeated one has its position added, as in "x.2".
  std::vector<std::string> names = {};
  std::vector<Role> roles = {};
  /// The positions of the columns that hold lists or records.
  std::set<std::size_t> nested = {};
  /// Every column, in a format that fixes them, as captures do.
  std::vector<Field> declared = {};
  /// The column by whose times the rows are in order, if the first one is not.
  std::optional<std::size_t> clock = {};
  bool named = true;
  /// The decimal mark to assume where a column's own cells do not show it.
  Convention decimals = Convention::american;
  /// Whether it is delimited text, but not comma-separated.
  bool is_other_dialect = false;
  /// How messages name a place, and the number of the place where the rows begin.
  std::string_view unit = "row";
  std::uint64_t first_line = 1;
  /// What was decided about the file, for the user to check.
  std::vector<std::string> notes = {};

  void add(const std::string& name, Role role) {
    const bool is_repeat = std::ranges::count(names, name) > 0;
    names.push_back(name.empty() ? name_for(names.size())
                    : is_repeat  ? name + "." + std::to_string(names.size() + 1)
                                 : name);
    roles.push_back(role);
  }

  std::vector<std::size_t> positions() const {
    std::vector<std::size_t> all(names.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
};

/// Cells if `kind` is text, and otherwise numbers.
struct RawColumn {
  Kind kind = Kind::number;
  std::vector<double> numbers = {};
  std::vector<std::string_view> cells = {};
  /// Among numbers, the rows whose cells are still to be read, with those cells.
  std::vector<std::pair<std::size_t, std::string_view>> odd_cells = {};
  /// See `Rows`.
  std::vector<std::string> spellings = {};
  /// What `make_categories` leaves in place of the cells or numbers.
  std::vector<std::uint32_t> codes = {};
  std::vector<std::string> texts = {};

  void spell(std::size_t row, std::string text) {
    spellings.resize(numbers.size());
    spellings[row] = std::move(text);
  }
};

inline std::size_t count_values(const RawColumn& column) {
  return static_cast<std::size_t>(
      std::ranges::count_if(column.numbers, [](double value) { return !std::isnan(value); }));
}

struct Fault {
  std::size_t row = 0;
  std::string cause = {};
};

/// Copies some rows whole, given their indices in order.
using Keep = std::function<Records(std::span<const std::size_t>)>;

/// Consecutive rows of a file, in the columns that were asked for.
struct Chunk {
  std::size_t rows = 0;
  std::vector<RawColumn> columns = {};
  /// Rows that could not be split into cells, in order, and why the first could not.
  std::vector<std::size_t> broken = {};
  std::string first_breakage = {};
  /// What stops the reading of the file.
  std::optional<Fault> fatal = {};
  /// Lines in all, and lines before a row. The second may be slow, as only messages need it.
  std::size_t lines = 0;
  std::function<std::size_t(std::size_t)> lines_before = [](std::size_t row) { return row; };
  std::vector<std::string> notes = {};
  /// The memory that `cells` view.
  std::shared_ptr<const void> owner = {};
  /// What `Reader::scan_whole` gives in place of columns.
  Keep keep = {};
};

/// Views a chunk that has been converted, from its row `first` on.
Rows rows_of(const Chunk& chunk, const std::vector<Field>& fields, std::size_t first = 0);

/// The work of decoding one chunk, which any thread may do.
struct Task {
  std::function<Chunk()> decode = [] { return Chunk{}; };
  /// The share of the file that lies behind it, if the file's size is known.
  std::optional<double> progress = {};
};

/// Gives a file's tasks in order, then nothing. Chunks end at places that depend on the file's
/// bytes alone, so results are the same from a pipe and with any number of threads.
using Scan = std::function<std::optional<Task>()>;

/// Reads the rows that were kept from a file. It may outlive the reader.
struct Unpacker {
  std::function<Chunk(const Records&, const std::vector<Field>&)> decode;
  std::function<WholeTable(const Records&)> whole;
};

/// One file format. The source must outlive its reader, and the reader its scans.
class Reader {
 public:
  virtual ~Reader() = default;

  const Layout& layout() const { return layout_; }
  /// Adds to the layout, in formats where any row may bring a new column.
  virtual void find_late_columns() {}
  /// Starts at the first row, once the source has been rewound.
  virtual Scan scan(const std::vector<Field>& fields) = 0;
  /// The same, but the rows are only told apart, so that a few can be kept.
  virtual Scan scan_whole() = 0;
  virtual Unpacker unpacker() const = 0;

 protected:
  Layout layout_;
};

/// Throws if a table may not have so many columns.
void check_width(std::size_t columns);

/// Goes by content, since a pipe has no extension.
std::unique_ptr<Reader> open_reader(Source& source, const Request& request);
std::unique_ptr<Reader> open_csv(Source& source, const Request& request);
std::unique_ptr<Reader> open_json_lines(Source& source);
std::unique_ptr<Reader> open_parquet(Source& source);
std::unique_ptr<Reader> open_arrow(Source& source);
std::unique_ptr<Reader> open_npy(Source& source);
std::unique_ptr<Reader> open_capture(Source& source, const Request& request);

/// How many rows make a chunk of a binary format: enough to thread, yet a few megabytes at most.
inline std::size_t rows_per_chunk(std::size_t columns) {
  return columns <= 8 ? 65'536 : 524'288 / columns + 1;
}

}  // namespace densketch::input
