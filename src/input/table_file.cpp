#include "input/table_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "densketch/error.h"
#include "input/blocks.h"
#include "input/ledger.h"
#include "input/pipeline.h"
#include "input/survey.h"
#include "input/text.h"

namespace densketch::input {
namespace {

/// Goes by content, since a pipe has no extension.
std::unique_ptr<Reader> open_reader(Source& source, const Request& request) {
  const std::string_view head = source.head();
  if (head.empty()) throw Error("is empty");
  const bool is_binary = head.substr(0, 1024).find('\0') != std::string_view::npos;
  if (head.starts_with("PAR1") && is_binary) return open_parquet(source);
  if (head.starts_with("ARROW1") || head.starts_with("\xff\xff\xff\xff")) return open_arrow(source);
  if (head.starts_with("\x93NUMPY")) return open_npy(source);
  if (is_binary) {
    throw Error("is not UTF-8 text, Parquet, Arrow or .npy; save it as CSV in UTF-8");
  }
  std::string_view text = head.substr(start_of_text(head));
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (text.starts_with('[') && text.find_first_not_of("[ \t\r\n") == text.find('{')) {
    throw Error("is a JSON array, not JSON Lines; `jq -c '.[]'` puts one object on each line");
  }
  return text.starts_with('{') ? open_json_lines(source) : open_csv(source, request);
}

Batch batch_of(const Chunk& chunk) {
  Batch batch{.rows = chunk.rows};
  for (const RawColumn& column : chunk.columns) batch.columns.push_back({column.numbers.data()});
  return batch;
}

/// Turns indices among a chunk's unbroken rows into indices among all of them.
std::vector<std::size_t> past_broken(const Chunk& chunk, std::span<const std::size_t> rows) {
  std::vector<std::size_t> shifted(rows.begin(), rows.end());
  std::size_t passed = 0;
  for (std::size_t& row : shifted) {
    while (passed < chunk.broken.size() && chunk.broken[passed] <= row + passed) ++passed;
    row += passed;
  }
  return shifted;
}

}  // namespace

void check_width(std::size_t columns) {
  if (columns <= max_table_columns) return;
  throw Error("has more than the limit of " + counted(max_table_columns, "column"));
}

TableFile::TableFile(const std::string& path, const Request& request)
    : path_(path),
      request_(request),
      source_(path),
      reader_(open_reader(source_, request)),
      notes_(layout().notes) {
  check_width(layout().names.size());
}

void TableFile::find_late_columns() {
  if (!std::exchange(is_layout_complete_, true)) reader_->find_late_columns();
  check_width(layout().names.size());
}

std::optional<std::size_t> TableFile::find(const std::string& name) {
  const std::vector<std::string>& names = layout().names;
  if (find_name(name, names).empty()) find_late_columns();
  const std::vector<std::size_t> matches = find_name(name, names);
  if (matches.size() == 1) return matches.front();
  if (matches.size() > 1) {
    throw Error(fmt::format("{} could be column {} or {}", in_quotes(name),
                            in_quotes(names[matches[0]]), in_quotes(names[matches[1]])));
  }
  const std::size_t position = parsed<std::size_t>(name).value_or(0);
  if (position >= 1 && position <= names.size()) return position - 1;
  return std::nullopt;
}

std::vector<Field> TableFile::survey(const std::vector<std::size_t>& positions) {
  std::vector<std::size_t> fresh = positions;
  std::erase_if(fresh, [&](std::size_t position) { return surveyed_.contains(position); });
  for (const Field& field : survey_columns(source_, *reader_, fresh, request_)) {
    surveyed_[field.position] = field;
  }

  std::vector<Field> fields;
  fields.reserve(positions.size());
  for (const std::size_t position : positions) fields.push_back(surveyed_[position]);
  return fields;
}

void TableFile::read(const std::vector<Field>& fields, const Consumer& consume) {
  read_chunks([&] { return reader_->scan(fields); }, fields,
              [&](const Chunk& chunk, std::optional<double> progress) {
                consume(batch_of(chunk), progress);
              });
}

void TableFile::read_whole(const std::vector<Field>& fields, std::optional<std::size_t> label,
                           const WholeConsumer& consume) {
  const auto origin = std::make_shared<Origin>(path_, layout(), reader_->unpacker(), fields);
  if (label) origin->label = Field{.name = layout().names[*label], .position = *label};
  if (layout().is_other_dialect) origin->respelled = survey(layout().positions());

  const auto pass_on = [&](const Chunk& chunk, std::optional<double> progress) {
    const auto keep = [&](auto rows) { return chunk.keep(past_broken(chunk, rows)); };
    consume({origin, chunk.rows - chunk.broken.size(), keep}, progress);
  };
  read_chunks([&] { return reader_->scan_whole(); }, {}, pass_on);
}

void TableFile::read_chunks(
    const std::function<Scan()>& start, const std::vector<Field>& fields,
    const std::function<void(const Chunk&, std::optional<double>)>& consume) {
  if (source_.reached_limit()) {
    notes_.push_back(fmt::format("judged the columns by the first {} MB of the pipe",
                                 max_look_ahead / 1'000'000));
  }
  source_.rewind();
  source_.stop_keeping();
  const Scan scan = start();
  Ledger ledger(layout(), request_.strict);

  const auto prepare = [&](Work& work) {
    work.chunk = work.task.decode();
    work.damage = make_numbers(work.chunk, fields, request_);
  };
  run_pipeline(scan, prepare, [&](const Work& work) {
    ledger.add(work.chunk, work.damage);
    if (!work.chunk.note.empty()) notes_.push_back(work.chunk.note);
    if (work.chunk.rows > 0) consume(work.chunk, work.task.progress);
  });

  ledger.check();
  if (const std::string note = ledger.note(); !note.empty()) notes_.push_back(note);
}

}  // namespace densketch::input
