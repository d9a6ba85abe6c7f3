#include "input/table.h"

#include <filesystem>

#include "densketch/error.h"
#include "input/text.h"

namespace densketch::input {
namespace {

/// Carries a consumer's error past the place where errors get the file's name.
struct ConsumerError {
  std::exception_ptr cause;
};

}  // namespace

Table::Table(std::vector<std::string> paths, Request request)
    : paths_(std::move(paths)), request_(std::move(request)), files_(paths_.size()) {
  const bool is_interface = !request_.interface.name.empty();
  if (paths_.empty()) throw Error("give an INPUT: a file, or - for standard input; see --help");
  if (is_interface && paths_.size() > 1) throw Error("give either an INPUT or --interface");
  if (!is_interface && request_.interface != InterfaceOptions()) {
    throw Error("--filter and --stop-after go with --interface");
  }
  // A mistyped name should not wait for the files before it to be read.
  for (const std::string& path : paths_) {
    std::error_code unknown;
    if (path != "-" && !is_interface && !std::filesystem::exists(path, unknown) && !unknown) {
      throw Error(about(path, "no such file"));
    }
  }
  choose_columns();
}

void Table::visit(std::size_t index, const std::function<void(TableFile&)>& work) {
  std::unique_ptr<TableFile>& file = files_[index];
  try {
    if (!file) file = std::make_unique<TableFile>(paths_[index], request_);
    work(*file);
  } catch (const ConsumerError& error) {
    std::rethrow_exception(error.cause);
  } catch (const std::exception& error) {
    throw Error(about(paths_[index], error.what()));
  }
  if (index > 0 && !file->is_pipe()) file.reset();
}

void Table::read_files(
    const std::function<void(std::size_t, TableFile&, const std::vector<Field>&)>& work) {
  std::vector<Field> fields = columns_;
  if (weights_) fields.push_back(*weights_);
  if (time_) fields.push_back(*time_);
  fields.insert(fields.end(), categories_.begin(), categories_.end());
  for (std::size_t i = 0; i < paths_.size() && (i == 0 || !request_.is_stopped()); ++i) {
    visit(i, [&](TableFile& file) {
      work(i, file, match(file, fields));
      for (const std::string& note : file.notes()) notes_.push_back(about(paths_[i], note));
    });
  }
}

std::optional<double> Table::overall(std::size_t index, std::optional<double> progress) const {
  if (!progress) return std::nullopt;
  return (static_cast<double>(index) + *progress) / static_cast<double>(paths_.size());
}

void Table::read(const Consumer& consume) {
  std::uint64_t to_skip = request_.skip_rows;
  read_files([&](std::size_t index, TableFile& file, const std::vector<Field>& fields) {
    file.read(fields, to_skip, [&](Rows batch, std::optional<double> progress) {
      if (weights_) batch.weights = batch.columns[columns_.size()];
      if (time_) batch.times = batch.columns.back();
      batch.columns.resize(columns_.size());
      batch.spellings.resize(columns_.size());
      try {
        consume(std::move(batch), overall(index, progress));
      } catch (const Error&) {
        throw ConsumerError{std::current_exception()};
      }
    });
  });
}

void Table::read_whole(const WholeConsumer& consume) {
  read_files([&](std::size_t index, TableFile& file, const std::vector<Field>& fields) {
    std::optional<std::size_t> label;
    if (request_.label) label = file.position_of(*request_.label);
    file.read_whole(fields, label, [&](const PassingRows& rows, std::optional<double> progress) {
      consume(rows, overall(index, progress));
    });
  });
}

}  // namespace densketch::input
