#include "cli/table_output.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "cli/console.h"
#include "cli/options.h"
#include "cli/punctuation.h"
#include "cli/text_encoders.h"
#include "cli/whole_text.h"
#include "densketch/error.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

/// Empty for none.
std::string codec_of(const Destination& destination) {
  const std::string name = input::lowercase(destination.path);
  return name.ends_with(".gz") ? "gzip" : name.ends_with(".zst") ? "zstd" : "";
}

Format format_of(const Destination& destination) {
  constexpr Format csv{csv_encoder, write_csv};
  constexpr Format tsv{tsv_encoder, write_tsv};
  constexpr Format json{json_lines_encoder, write_json_lines};
  constexpr Format parquet{input::parquet_encoder, input::write_parquet};
  constexpr Format arrow{input::arrow_encoder, input::write_arrow};
  const std::map<std::string, Format> formats = {
      {"", csv},         {".csv", csv},      {".txt", csv},     {".tsv", tsv},
      {".json", json},   {".jsonl", json},   {".ndjson", json}, {".parquet", parquet},
      {".arrow", arrow}, {".feather", arrow}};

  const auto format = formats.find(destination.extension());
  if (format == formats.end()) {
    throw Error(destination.path +
                ": cannot write this format; use .csv, .tsv, .jsonl, .parquet or .arrow");
  }
  return format->second;
}

}  // namespace

std::string Destination::extension() const {
  if (json) return ".jsonl";
  const std::filesystem::path name = input::lowercase(path);
  return (codec_of(*this).empty() ? name : name.stem()).extension();
}

Option Destination::path_option() {
  return {"-o,--output", "FILE",
          "Write a .csv, .tsv, .jsonl, .parquet or .arrow file; add .gz or .zst to compress it",
          [this](const std::string& text) { path = text; }};
}

Option Destination::json_option() { return flag("--json", "Write JSON Lines", json); }

ByteOutput::ByteOutput(const Destination& destination)
    : ByteOutput(destination, format_of(destination)) {}

ByteOutput::ByteOutput(const Destination& destination, Format format)
    : format_(format), bytes_{print} {
  if (destination.path != "-") {
    bytes_.write = std::bind_front(&AtomicFile::write, &file_.emplace(destination.path));
  }
  const std::string codec = codec_of(destination);
  if (!codec.empty()) bytes_ = input::compressor(codec, bytes_.write);
}

void ByteOutput::write_report(input::WholeTable table) const {
  using Form = input::Value::Form;
  if (format_.write_whole == write_csv || format_.write_whole == write_tsv) {
    for (input::WholeColumn& column : table) {
      column = {.name = column.name, .values = column.to_values()};
      for (input::Value& value : column.values) {
        const bool may_be_text = value.form != Form::number && value.form != Form::missing;
        if (may_be_text && input::is_text(value.text)) value.text = defused(value.text);
      }
    }
  }
  format_.write_whole(table, sink());
}

void ByteOutput::finish() {
  bytes_.finish();
  if (file_) file_->commit();
}

TableOutput::TableOutput(const Destination& destination, std::span<const input::Field> columns)
    : bytes_(destination),
      rows_(bytes_.format().make_encoder(columns, bytes_.sink())),
      progress_(destination.path != "-" || ::isatty(STDOUT_FILENO) == 0) {}

void TableOutput::write(const input::Rows& rows, std::optional<double> progress) {
  rows_.write(rows);
  progress_.add(rows.rows, progress);
}

void TableOutput::finish() {
  rows_.finish();
  bytes_.finish();
  progress_.clear();
}

std::string unused_name(std::string name, std::span<const std::string> taken) {
  while (std::ranges::count(taken, name) > 0) name += '_';
  return name;
}

std::vector<input::Field> numeric_fields(const std::vector<std::string>& names) {
  std::vector<input::Field> fields;
  fields.reserve(names.size());
  for (const std::string& name : names) {
    fields.push_back({.name = name, .kind = input::Kind::number});
  }
  return fields;
}

Batch batch_of(const std::vector<std::vector<double>>& columns, std::size_t rows) {
  Batch batch{.rows = rows};
  for (const std::vector<double>& column : columns) batch.columns.push_back({column.data()});
  return batch;
}

}  // namespace densketch::cli
