#include <utility>

#include "input/blocks.h"
#include "input/csv/footer.h"
#include "input/csv/layout.h"
#include "input/csv/plain.h"
#include "input/reader.h"
#include "input/text.h"

namespace densketch::input {
namespace {

std::vector<Field> all_fields(const Dialect& dialect) {
  std::vector<Field> fields(dialect.width);
  for (std::size_t i = 0; i < fields.size(); ++i) fields[i].position = i;
  return fields;
}

Chunk read_rows(std::string text, const Dialect& dialect, const std::vector<Field>& fields) {
  const auto owner = std::make_shared<std::string>(std::move(text));
  std::optional<Chunk> plain = read_plain_rows(owner, dialect, fields);
  return plain ? std::move(*plain) : split_rows(std::move(*owner), dialect, fields);
}

/// Arrow's parser does not say where a row lay, so one that is kept is written again.
std::string row_text(const std::vector<RawColumn>& columns, std::size_t row,
                     const Dialect& dialect) {
  std::string text;
  for (const RawColumn& column : columns) {
    text += dialect.quoting ? quoted_cell(column.cells[row]) : column.cells[row];
    text += &column == &columns.back() ? '\n' : dialect.delimiter;
  }
  return text;
}

Chunk find_rows(std::string text, const Dialect& dialect) {
  if (auto starts = find_plain_rows(text, dialect)) {
    const std::size_t count = starts->size() - 1;
    auto keep = [text = std::move(text), starts = std::move(*starts)](auto rows) {
      std::vector<std::string_view> lines;
      lines.reserve(rows.size());
      for (const std::size_t row : rows)
        lines.emplace_back(&text[starts[row]], &text[starts[row + 1]]);
      return records_of_text(lines);
    };
    return {.rows = count, .lines = count, .keep = std::move(keep)};
  }
  Chunk chunk = split_rows(std::move(text), dialect, all_fields(dialect));
  chunk.keep = [columns = std::exchange(chunk.columns, {}), dialect](auto rows) {
    std::vector<std::string> lines;
    lines.reserve(rows.size());
    for (const std::size_t row : rows) lines.push_back(row_text(columns, row, dialect));
    return records_of_text({lines.begin(), lines.end()});
  };
  return chunk;
}

WholeTable whole_cells(const Dialect& dialect, const std::vector<std::string>& names, bool verbatim,
                       const Records& records) {
  const Chunk chunk = split_rows(std::string(text_of(records)), dialect, all_fields(dialect));
  WholeTable table;
  for (std::size_t i = 0; i < names.size(); ++i) {
    WholeColumn& column = table.emplace_back(names[i]);
    for (const std::string_view cell : chunk.columns[i].cells) {
      column.values.push_back({Value::Form::cell, std::string(verbatim ? cell : unguarded(cell))});
    }
  }
  return table;
}

/// The whole lines at the head of a feed.
std::string_view whole_lines_of(std::string_view head) {
  head.remove_prefix(start_of_text(head));
  return head.substr(0, whole_lines(settled_part(head)));
}

class CsvReader final : public Reader {
 public:
  CsvReader(Source& source, const Request& request)
      : source_(source),
        keep_empty_rows_(request.purpose == Purpose::answer),
        verbatim_(request.verbatim) {
    source.extend_head_until(
        [](std::string_view head) { return shows_layout(whole_lines_of(head)); });
    const std::string_view head = source.head();
    std::string_view rest =
        source.is_dry() ? whole_lines_of(head) : head.substr(start_of_text(head));
    CsvLayout found = find_csv_layout(rest, request.header);
    dialect_ = found.dialect;
    layout_ = std::move(found.layout);
    for (std::uint64_t line = 1; line < layout_.first_line; ++line) take_line(rest);
    start_of_rows_ = static_cast<std::size_t>(rest.data() - head.data());
  }

  Scan scan(const std::vector<Field>& fields) override {
    return blocks(
        [this, fields](std::string text) { return read_rows(std::move(text), dialect_, fields); });
  }

  Scan scan_whole() override {
    return blocks([this](std::string text) { return find_rows(std::move(text), dialect_); });
  }

  Unpacker unpacker() const override {
    return {[dialect = dialect_](const Records& records, const std::vector<Field>& fields) {
              return read_rows(std::string(text_of(records)), dialect, fields);
            },
            std::bind_front(whole_cells, dialect_, layout_.names, verbatim_)};
  }

 private:
  Scan blocks(std::function<Chunk(std::string)> read) {
    source_.skip(start_of_rows_);
    const auto decode = [this, read = std::move(read)](Block block) {
      if (dialect_.delimiter == ' ') squeeze(block.text);
      std::string note = block.last ? cut_footer(block.text, dialect_, keep_empty_rows_) : "";
      Chunk chunk = read(std::move(block.text));
      if (!note.empty()) chunk.notes.push_back(std::move(note));
      return chunk;
    };
    return scan_blocks(
        source_, [this](std::string_view text) { return whole_rows(text, dialect_); }, decode);
  }

  Source& source_;
  bool keep_empty_rows_;
  bool verbatim_;
  Dialect dialect_;
  std::size_t start_of_rows_ = 0;
};

}  // namespace

std::unique_ptr<Reader> open_csv(Source& source, const Request& request) {
  return std::make_unique<CsvReader>(source, request);
}

}  // namespace densketch::input
