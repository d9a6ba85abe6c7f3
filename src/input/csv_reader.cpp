#include "input/blocks.h"
#include "input/csv_footer.h"
#include "input/csv_layout.h"
#include "input/csv_plain.h"
#include "input/reader.h"
#include "input/text.h"

namespace densketch::input {
namespace {

class CsvReader final : public Reader {
 public:
  CsvReader(Source& source, const Request& request)
      : source_(source), keep_empty_rows_(request.purpose == Purpose::answer) {
    std::string_view rest = source.head().substr(start_of_text(source.head()));
    CsvLayout found = find_csv_layout(rest, request.header);
    dialect_ = found.dialect;
    layout_ = std::move(found.layout);
    for (std::uint64_t line = 1; line < layout_.first_line; ++line) take_line(rest);
    start_of_rows_ = source.head().size() - rest.size();
  }

  Scan scan(const std::vector<Field>& fields) override {
    source_.skip(start_of_rows_);
    const auto shared_fields = std::make_shared<const std::vector<Field>>(fields);
    return scan_blocks(
        source_, [this](std::string_view text) { return whole_rows(text, dialect_); },
        [this, shared_fields](Block block) { return decode(std::move(block), *shared_fields); });
  }

 private:
  Chunk decode(Block block, const std::vector<Field>& fields) const {
    if (dialect_.delimiter == ' ') squeeze(block.text);
    std::string note = block.last ? cut_footer(block.text, dialect_, keep_empty_rows_) : "";
    std::optional<Chunk> plain = read_plain_rows(block.text, dialect_, fields);
    Chunk chunk = plain ? std::move(*plain) : split_rows(std::move(block.text), dialect_, fields);
    chunk.note = std::move(note);
    return chunk;
  }

  Source& source_;
  bool keep_empty_rows_;
  Dialect dialect_;
  std::size_t start_of_rows_ = 0;
};

}  // namespace

std::unique_ptr<Reader> open_csv(Source& source, const Request& request) {
  return std::make_unique<CsvReader>(source, request);
}

}  // namespace densketch::input
