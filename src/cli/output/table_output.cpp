#include "cli/output/table_output.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "cli/arguments/options.h"
#include "cli/output/console.h"
#include "cli/output/text_encoders.h"
#include "cli/output/whole_text.h"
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
  constexpr Format csv{csv_encoder, write_csv, /*is_for_spreadsheets=*/true};
  constexpr Format tsv{tsv_encoder, write_tsv, /*is_for_spreadsheets=*/true};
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

std::size_t ByteOutput::write(input::WholeTable table, bool verbatim) const {
  const std::size_t defused = format_.is_for_spreadsheets && !verbatim ? defuse_cells(table) : 0;
  format_.write_whole(table, sink());
  return defused;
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
