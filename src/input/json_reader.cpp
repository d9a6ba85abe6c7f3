#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/json/parser.h>
#include <arrow/type.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "input/arrays.h"
#include "input/arrow_support.h"
#include "input/blocks.h"
#include "input/json_keys.h"
#include "input/json_records.h"
#include "input/reader.h"
#include "input/text.h"

namespace densketch::input {
namespace {

/// A line that is not blank.
struct Line {
  std::string_view text;
  std::size_t number;
  bool is_object;
};

std::vector<Line> lines_of(std::string_view text) {
  std::vector<Line> lines;
  for (std::size_t number = 0; !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    if (!trimmed(line).empty()) lines.push_back({line, number, is_one_object(line)});
  }
  return lines;
}

/// A struct array. The parser leaves numbers as text, so they are read like any other cell.
using Objects = arrow::Result<std::shared_ptr<arrow::Array>>;

Objects parse(std::span<const Line> lines, const arrow::json::ParseOptions& options) {
  if (!std::ranges::all_of(lines, &Line::is_object)) {
    return arrow::Status::Invalid("not one JSON object");
  }
  const std::string_view text(lines.front().text.begin(), lines.back().text.end());
  std::unique_ptr<arrow::json::BlockParser> parser;
  check(arrow::json::BlockParser::Make(memory_pool(), options, &parser));
  ARROW_RETURN_NOT_OK(parser->Parse(std::make_shared<arrow::Buffer>(text)));
  std::shared_ptr<arrow::Array> objects;
  ARROW_RETURN_NOT_OK(parser->Finish(&objects));

  return objects;
}

/// Calls `take` with each run of lines that parses, and with the error of each line that does not.
/// One bad line fails all that are parsed with it, so the lines are halved until it stands alone.
void parse_runs(std::span<const Line> lines, const arrow::json::ParseOptions& options,
                const std::function<void(const Objects&)>& take) {
  if (lines.empty()) return;
  const Objects objects = parse(lines, options);
  if (objects.ok() || lines.size() == 1) return take(objects);
  parse_runs(lines.first(lines.size() / 2), options, take);
  parse_runs(lines.subspan(lines.size() / 2), options, take);
}

arrow::json::ParseOptions options_for(const arrow::FieldVector& wanted) {
  return {.explicit_schema = arrow::schema(wanted),
          .unexpected_field_behavior = arrow::json::UnexpectedFieldBehavior::Ignore};
}

Chunk decode(Block block, const arrow::json::ParseOptions& options) {
  const auto text = std::make_shared<const std::string>(std::move(block.text));
  std::vector<Line> lines = lines_of(*text);
  const auto runs = std::make_shared<arrow::ArrayVector>();
  Chunk chunk{.lines = count_line_ends(*text), .owner = runs};
  chunk.columns.resize(options.explicit_schema->fields().size(), {.kind = Kind::text});
  parse_runs(lines, options, [&](const Objects& objects) {
    if (!objects.ok()) {
      const std::string& message = objects.status().message();
      if (chunk.broken.empty()) chunk.first_breakage = message.substr(0, message.rfind(" in row"));
      chunk.broken.push_back(chunk.rows++);
      for (RawColumn& column : chunk.columns) column.cells.emplace_back();
      return;
    }
    const auto& run = static_cast<const arrow::StructArray&>(*runs->emplace_back(*objects));
    for (std::size_t i = 0; i < chunk.columns.size(); ++i) {
      append(chunk.columns[i], *run.fields()[i]);
    }
    chunk.rows += static_cast<std::size_t>(run.length());
  });
  chunk.keep = [text, lines](std::span<const std::size_t> rows) {
    std::vector<std::string_view> kept;
    kept.reserve(rows.size());
    for (const std::size_t row : rows) kept.push_back(lines[row].text);
    return records_of_text(kept);
  };
  chunk.lines_before = [lines = std::move(lines)](std::size_t row) { return lines[row].number; };
  return chunk;
}

class JsonLinesReader final : public Reader {
 public:
  explicit JsonLinesReader(Source& source) : source_(source) {
    layout_.unit = "line";
    source.extend_head_until(
        [](std::string_view head) { return head.find('\n', head.find('{')) != std::string::npos; });
    find_keys(1);
    if (layout_.names.empty()) throw Error("is not JSON Lines, with one whole object on each line");
  }

  void find_late_columns() override { find_keys(SIZE_MAX); }

  Scan scan(const std::vector<Field>& fields) override {
    // Decimals are the one type for which the parser takes both numbers and strings.
    arrow::FieldVector wanted;
    wanted.reserve(fields.size());
    for (const Field& field : fields) {
      const bool is_truth =
          truths_.contains(field.position) && layout_.roles[field.position] != Role::data;
      wanted.push_back(arrow::field(keys_[field.position],
                                    is_truth ? arrow::boolean() : arrow::decimal128(1, 0)));
    }
    return decoding(wanted);
  }

  Scan scan_whole() override { return decoding({}); }
  Unpacker unpacker() const override { return json_unpacker(keys_); }

 private:
  Scan decoding(const arrow::FieldVector& wanted) {
    return blocks(
        [options = options_for(wanted)](Block block) { return decode(std::move(block), options); });
  }

  Scan blocks(std::function<Chunk(Block)> decode) {
    source_.skip(start_of_text(source_.head()));
    return scan_blocks(source_, whole_lines, std::move(decode));
  }

  void find_keys(std::size_t most_blocks) {
    source_.rewind();
    const Scan scan = blocks([this](const Block& block) {
      for (const Line& line : lines_of(block.text)) {
        if (line.is_object) {
          for_each_member(line.text, std::bind_front(&JsonLinesReader::add_key, this));
        }
      }
      return Chunk{};
    });
    for (std::size_t i = 0; i < most_blocks && source_.may_look_ahead(); ++i) {
      const std::optional<Task> task = scan();
      if (!task || keys_.size() > max_table_columns || task->decode().fatal) break;
    }
  }

  /// A key is data if it has ever held a number.
  void add_key(std::string_view key, std::string_view value) {
    auto known = positions_.find(key);
    if (known == positions_.end()) {
      if (keys_.size() > max_table_columns) return;
      // Writers differ in what they escape, so one key may have several spellings.
      const std::string name = unquoted(key);
      const auto position =
          static_cast<std::size_t>(std::ranges::find(keys_, name) - keys_.begin());
      if (position == keys_.size()) {
        keys_.push_back(name);
        layout_.add(name, Role::label);
      }
      known = positions_.emplace(key, position).first;
    }
    if (value.substr(0, 1).find_first_of("-0123456789") == 0)
      layout_.roles[known->second] = Role::data;
    if (value == "true" || value == "false") truths_.insert(known->second);
    if (value.starts_with('{') || value.starts_with('[')) layout_.nested.insert(known->second);
  }

  Source& source_;
  std::vector<std::string> keys_;
  std::map<std::string, std::size_t, std::less<>> positions_;
  std::set<std::size_t> truths_;
};

}  // namespace

std::unique_ptr<Reader> open_json_lines(Source& source) {
  return std::make_unique<JsonLinesReader>(source);
}

}  // namespace densketch::input
