#include "cli/table_output.h"

#include <unistd.h>

#include <filesystem>
#include <map>

#include "cli/console.h"
#include "cli/options.h"
#include "cli/text_encoders.h"
#include "densketch/error.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

using MakeEncoder = input::Encoder<Batch> (*)(std::span<const input::Field>, input::ByteSink);

struct Format {
  MakeEncoder make_encoder;
  /// Empty for none.
  std::string codec;
};

Format format_of(const Destination& destination) {
  const std::map<std::string, std::string> codecs = {{".gz", "gzip"}, {".zst", "zstd"}};
  const std::map<std::string, MakeEncoder> encoders = {{"", csv_encoder},
                                                       {".csv", csv_encoder},
                                                       {".txt", csv_encoder},
                                                       {".tsv", tsv_encoder},
                                                       {".json", json_lines_encoder},
                                                       {".jsonl", json_lines_encoder},
                                                       {".ndjson", json_lines_encoder},
                                                       {".parquet", input::parquet_encoder},
                                                       {".arrow", input::arrow_encoder},
                                                       {".feather", input::arrow_encoder}};

  std::filesystem::path name = input::lowercase(destination.path);
  const auto codec = codecs.find(name.extension());
  if (codec != codecs.end()) name = name.stem();
  const auto encoder = encoders.find(destination.json ? ".jsonl" : name.extension());
  if (encoder == encoders.end()) {
    throw Error(destination.path +
                ": cannot write this format; use .csv, .tsv, .jsonl, .parquet or .arrow");
  }
  return {encoder->second, codec == codecs.end() ? "" : codec->second};
}

}  // namespace

Option Destination::path_option() {
  return {"-o,--output", "FILE",
          "Write a .csv, .tsv, .jsonl, .parquet or .arrow file; add .gz or .zst to compress it",
          [this](const std::string& text) { path = text; }};
}

Option Destination::json_option() { return flag("--json", "Write JSON Lines", json); }

TableOutput::TableOutput(const Destination& destination, std::span<const input::Field> columns)
    : bytes_{print}, progress_(destination.path != "-" || ::isatty(STDOUT_FILENO) == 0) {
  const Format format = format_of(destination);
  if (destination.path != "-") {
    bytes_.write = std::bind_front(&AtomicFile::write, &file_.emplace(destination.path));
  }
  if (!format.codec.empty()) bytes_ = input::compressor(format.codec, bytes_.write);
  rows_ = format.make_encoder(columns, bytes_.write);
}

void TableOutput::write(const Batch& rows, std::optional<double> progress) {
  rows_.write(rows);
  progress_.add(rows.rows, progress);
}

void TableOutput::finish() {
  rows_.finish();
  bytes_.finish();
  if (file_) file_->commit();
  progress_.clear();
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
