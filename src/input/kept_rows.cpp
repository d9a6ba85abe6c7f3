#include "input/kept_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/threads.h"
#include "densketch/error.h"
#include "input/cells/numbers.h"
#include "input/text.h"

namespace densketch::input {
namespace {

/// Smaller parts are joined, since each takes far more memory than a row does.
constexpr std::size_t fewest_part_rows = 256;
/// A longer whole number might share its double with another.
constexpr std::size_t exact_digits = 15;

std::string class_of(double number) { return std::isnan(number) ? "" : fmt::format("{}", number); }

/// 1 and 1.0 are one class, and so are all the spellings of a missing value.
std::string class_of(std::string_view cell, const Request& request) {
  cell = unguarded(bare(cell));
  if (is_missing(cell) || std::ranges::count(request.missing, cell) > 0) return {};
  const std::optional<double> number = parsed<double>(cell);
  return number && cell.size() <= exact_digits ? class_of(*number) : std::string(cell);
}

WholeTable unpack(const Origin& origin, const Records& records) try {
  WholeTable table = origin.unpacker.whole(records);
  for (const Field& field : origin.respelled)
    use_decimal_points(table[field.position].values, field);
  for (std::size_t i = origin.layout.roles.size(); i-- > 0;) {
    if (origin.layout.roles[i] == Role::filler &&
        std::ranges::all_of(table[i].values, &std::string::empty, &Value::text)) {
      table.erase(table.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
  return table;
} catch (const Error& error) {
  throw Error(about(origin.path, error.what()));
}

}  // namespace

void KeptRows::add(const PassingRows& rows, std::span<const std::size_t> which,
                   std::uint64_t first) {
  if (which.empty()) return;
  std::vector<std::uint64_t> positions(which.begin(), which.end());
  for (std::uint64_t& position : positions) position += first;
  append({rows.origin, rows.keep(which), std::move(positions)});
}

void KeptRows::append(Part part) {
  size_ += part.positions.size();
  if (parts_.empty() || parts_.back().origin != part.origin ||
      parts_.back().positions.size() >= fewest_part_rows) {
    parts_.push_back(std::move(part));
    return;
  }
  Part& last = parts_.back();
  last.records = concatenate({last.records, part.records});
  last.positions.insert(last.positions.end(), part.positions.begin(), part.positions.end());
}

void KeptRows::retain(std::span<const std::uint64_t> positions) {
  size_ = 0;
  auto wanted = positions.begin();
  for (Part& slot : std::exchange(parts_, {})) {
    // Each part's memory goes as soon as its survivors are copied.
    const Part part = std::move(slot);
    const auto first = wanted;
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < part.positions.size() && wanted != positions.end(); ++row) {
      if (part.positions[row] != *wanted) continue;
      rows.push_back(row);
      ++wanted;
    }
    if (!rows.empty()) append({part.origin, take(part.records, rows), {first, wanted}});
  }
}

std::vector<std::vector<double>> KeptRows::numbers(const Request& request) const {
  std::vector<std::vector<double>> columns(parts_.front().origin->fields.size(),
                                           std::vector<double>(size_));
  std::vector<std::size_t> starts = {0};
  for (const Part& part : parts_) starts.push_back(starts.back() + part.positions.size());

  std::vector<std::optional<Fault>> faults(parts_.size());
  for_each_task(parts_.size(), [&](std::size_t i) {
    const Origin& origin = *parts_[i].origin;
    Chunk chunk = origin.unpacker.decode(parts_[i].records, origin.fields);
    make_numbers(chunk, origin.fields, request);
    faults[i] = chunk.fatal;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      std::ranges::copy(chunk.columns[column].numbers, &columns[column][starts[i]]);
    }
  });
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if (const auto& fault = faults[i]) throw Error(about(parts_[i].origin->path, fault->cause));
  }
  return columns;
}

std::vector<std::uint32_t> KeptRows::classes(const Request& request) const {
  std::vector<std::uint32_t> classes;
  std::unordered_map<std::string, std::uint32_t> known;
  const auto add_class = [&](std::string name) {
    classes.push_back(known.try_emplace(std::move(name), known.size()).first->second);
  };
  for (const Part& part : parts_) {
    const Origin& origin = *part.origin;
    if (!origin.label) break;
    const Chunk chunk = origin.unpacker.decode(part.records, {*origin.label});
    const RawColumn& labels = chunk.columns.front();
    if (labels.kind == Kind::empty) {
      throw Error(about(origin.path, fmt::format("column {} holds neither text nor numbers",
                                                 in_quotes(origin.label->name))));
    }
    for (const std::string_view cell : labels.cells) add_class(class_of(cell, request));
    for (const double number : labels.numbers) add_class(class_of(number));
  }
  return classes;
}

WholeTable KeptRows::whole() const {
  std::vector<WholeTable> tables;
  std::vector<Records> of_one_file;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    of_one_file.push_back(parts_[i].records);
    if (i + 1 < parts_.size() && parts_[i + 1].origin == parts_[i].origin) continue;
    tables.push_back(unpack(*parts_[i].origin, concatenate(std::exchange(of_one_file, {}))));
  }
  return joined(tables);
}

}  // namespace densketch::input
