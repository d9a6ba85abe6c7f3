#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/kept_rows.h"
#include "input/reader.h"
#include "input/rows.h"

namespace densketch::input {

/// Takes rows, and the share of the input that has been read, if that is known.
using Consumer = std::function<void(Rows, std::optional<double>)>;

/// The like, for rows that are not parsed.
using WholeConsumer = std::function<void(const PassingRows&, std::optional<double>)>;

/// One file of a table, in any format. Its errors do not name it.
class TableFile {
 public:
  TableFile(const std::string& path, const Request& request);

  const Layout& layout() const { return reader_->layout(); }
  bool is_pipe() const { return source_.is_pipe(); }
  /// What the user should know of how the file was read.
  const std::vector<std::string>& notes() const { return notes_; }

  /// Completes the layout, at the cost of a pass over some formats.
  void find_late_columns();
  /// A column, by name or by position from 1.
  std::optional<std::size_t> find(const std::string& name);
  /// The same, but it throws if there is none.
  std::size_t position_of(const std::string& name);

  /// What these columns hold. Each is surveyed once.
  std::vector<Field> survey(const std::vector<std::size_t>& positions);

  /// Reads every row, once. Chunks are decoded on all threads and consumed in order, after the
  /// first `to_skip` rows, which is counted down.
  void read(const std::vector<Field>& fields, std::uint64_t& to_skip, const Consumer& consume);
  /// The same for whole rows, without those that cannot be split into cells.
  void read_whole(const std::vector<Field>& fields, std::optional<std::size_t> label,
                  const WholeConsumer& consume);

 private:
  /// Also takes a warning of the first unreadable row.
  using ChunkConsumer =
      std::function<void(const Chunk&, std::optional<double>, const std::string&)>;

  /// The last pass over the file, which converts `fields` and accounts for every fault.
  void read_chunks(const std::function<Scan()>& start, const std::vector<Field>& fields,
                   const ChunkConsumer& consume);

  std::string path_;
  const Request& request_;
  Source source_;
  std::unique_ptr<Reader> reader_;
  bool is_layout_complete_ = false;
  std::map<std::size_t, Field> surveyed_;
  std::vector<std::string> notes_;
};

}  // namespace densketch::input
