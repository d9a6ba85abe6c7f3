#include "input/numbers.h"

#include <fmt/format.h>

#include <algorithm>

#include "densketch/error.h"
#include "input/text.h"

namespace densketch::input {
namespace {

std::string ambiguity(std::string_view cell, const Field& field) {
  return fmt::format("{} in column {} can be read two ways; give {}", in_quotes(cell),
                     in_quotes(field.name),
                     field.kind == Kind::number ? "--decimal point or --decimal comma"
                                                : "--dates day-first or --dates month-first");
}

std::string mismatch(std::string_view cell, const Reading& reading, const Field& field) {
  return fmt::format("{} in column {} is not {}{}", in_quotes(cell), in_quotes(field.name),
                     describe(field.kind),
                     reading.kind == field.kind ? " written like the others" : "");
}

std::optional<double> value_of(const Reading& reading, const Field& field) {
  if (reading.kind == Kind::empty) return missing_value;
  if (!are_comparable(reading.kind, field.kind)) return std::nullopt;
  if (field.convention == Convention::american) return reading.american;
  if (field.convention == Convention::european) return reading.european;
  return reading.american ? reading.american : reading.european;
}

/// Returns the faults, and adds their rows to `unreadable`.
Faults read_cells(RawColumn& column, const Field& field, const Request& request,
                  std::vector<std::size_t>& unreadable, std::optional<Fault>& fatal) {
  Faults faults;
  column.numbers.resize(column.cells.size());
  for (std::size_t row = 0; row < column.cells.size(); ++row) {
    const std::string_view cell = column.cells[row];
    double& number = column.numbers[row];
    const std::optional<double> plain = field.is_plain() ? parsed<double>(cell) : std::nullopt;
    number = plain.value_or(missing_value);
    if (plain) continue;
    if (std::ranges::count(request.missing, bare(cell)) > 0) continue;

    const Reading reading = read_cell(cell);
    const std::optional<double> value = value_of(reading, field);
    if (!value) {
      unreadable.push_back(row);
      if (faults.bad++ == 0) faults.first = {row, mismatch(cell, reading, field)};
    } else if (field.convention == Convention::unknown && reading.is_ambiguous()) {
      if (!fatal || row < fatal->row) fatal = {row, ambiguity(cell, field)};
    } else {
      number = *value;
    }
  }
  column.cells = {};
  return faults;
}

void erase_rows(std::vector<double>& numbers, const std::vector<std::size_t>& rows) {
  std::size_t kept = 0;
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    if (row - kept == rows.size() || rows[row - kept] != row) numbers[kept++] = numbers[row];
  }
  numbers.resize(kept);
}

}  // namespace

Damage make_numbers(Chunk& chunk, const std::vector<Field>& fields, const Request& request) {
  Damage damage{.shapes = {.good = chunk.rows - chunk.broken.size(), .bad = chunk.broken.size()}};
  std::vector<std::size_t> unreadable = chunk.broken;
  if (!unreadable.empty()) {
    damage.rows.first = damage.shapes.first = Fault{unreadable.front(), chunk.first_breakage};
  }

  for (std::size_t i = 0; i < chunk.columns.size(); ++i) {
    RawColumn& column = chunk.columns[i];
    Faults& faults = damage.columns.emplace_back(
        column.kind == Kind::text ? read_cells(column, fields[i], request, unreadable, chunk.fatal)
                                  : Faults{});
    if (faults.first && (!damage.rows.first || faults.first->row < damage.rows.first->row)) {
      damage.rows.first = faults.first;
    }
    faults.good = count_values(column);
    for (const std::string& spelling : request.missing) {
      const Reading sentinel = read_cell(spelling);
      if (sentinel.american) {
        std::ranges::replace(column.numbers, *sentinel.american, missing_value);
      }
    }
  }

  std::ranges::sort(unreadable);
  unreadable.erase(std::ranges::unique(unreadable).begin(), unreadable.end());
  damage.rows.bad = unreadable.size();
  if (request.purpose == Purpose::sample) return damage;
  for (RawColumn& column : chunk.columns) {
    for (const std::size_t row : unreadable) column.numbers[row] = missing_value;
    if (request.purpose == Purpose::copy) erase_rows(column.numbers, unreadable);
  }
  if (request.purpose == Purpose::copy) chunk.rows -= unreadable.size();
  return damage;
}

void use_decimal_points(std::vector<Value>& cells, const Field& field) {
  // Without either mark they may be codes, such as +49 or 123 456.
  const auto has_mark = [](const Value& cell) {
    return cell.text.find_first_of(",.") != std::string::npos;
  };
  if (field.kind != Kind::number || field.is_plain() || std::ranges::none_of(cells, has_mark))
    return;
  for (Value& cell : cells) {
    const Reading reading = read_cell(cell.text);
    if (reading.kind != Kind::number || !reading.european) continue;
    if (field.convention == Convention::unknown && reading.is_ambiguous()) {
      throw Error(ambiguity(cell.text, field));
    }
    cell.text = with_decimal_point(cell.text);
  }
}

}  // namespace densketch::input
