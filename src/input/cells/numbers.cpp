#include "input/cells/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "densketch/error.h"
#include "input/cells/categories.h"
#include "input/cells/times.h"
#include "input/rows.h"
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
  const auto read = [&](std::size_t row, std::string_view cell) {
    if (std::ranges::count(request.missing, bare(cell)) > 0) return;
    Reading reading = is_calendar(field.kind) ? read_time(cell) : Reading{};
    if (reading.kind == Kind::text) reading = read_cell(cell);
    const std::optional<double> value = value_of(reading, field);
    if (!value) {
      unreadable.push_back(row);
      if (faults.bad++ == 0) faults.first = {row, mismatch(cell, reading, field)};
    } else if (field.convention == Convention::unknown && reading.is_ambiguous()) {
      if (!fatal || row < fatal->row) fatal = {row, ambiguity(cell, field)};
    } else {
      column.numbers[row] = *value;
      const bool is_ipv6 = reading.kind == Kind::address && cell.find(':') != std::string::npos;
      if (is_ipv6 && request.purpose == Purpose::copy) {
        // The name of an interface could be any text, which would need quoting.
        const std::string_view address = bare(cell);
        column.spell(row, std::string(address.substr(0, address.find('%'))));
      }
    }
  };
  for (const auto& [row, cell] : std::exchange(column.odd_cells, {})) read(row, cell);
  if (column.kind != Kind::text) return faults;
  column.numbers.resize(column.cells.size());
  const bool is_plain = field.is_written(Convention::american);
  for (std::size_t row = 0; row < column.cells.size(); ++row) {
    const std::optional<double> plain = is_plain ? parsed<double>(column.cells[row]) : std::nullopt;
    column.numbers[row] = plain.value_or(missing_value);
    if (!plain) read(row, column.cells[row]);
  }
  column.cells = {};
  return faults;
}

/// A copy drops the rows, and any other purpose keeps them blank.
template <class Value>
void clear_rows(std::vector<Value>& values, const std::vector<std::size_t>& rows,
                const Value& blank, Purpose purpose) {
  if (values.empty() || rows.empty()) return;
  for (const std::size_t row : rows) values[row] = blank;
  if (purpose != Purpose::copy) return;
  std::size_t kept = rows.front();
  for (std::size_t row = kept; row < values.size(); ++row) {
    if (row - kept == rows.size() || rows[row - kept] != row) values[kept++] = values[row];
  }
  values.resize(kept);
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
    if (fields[i].is_category) make_categories(column, fields[i], request);
    Faults& faults = damage.columns.emplace_back(
        read_cells(column, fields[i], request, unreadable, chunk.fatal));
    if (faults.first && (!damage.rows.first || faults.first->row < damage.rows.first->row)) {
      damage.rows.first = faults.first;
    }
    faults.good = count_values(column);
    for (const std::string& spelling : request.missing) {
      const Reading sentinel = read_cell(spelling);
      for (const auto& value : {sentinel.american, value_of(sentinel, fields[i])}) {
        if (value) std::ranges::replace(column.numbers, *value, missing_value);
      }
    }
  }

  std::ranges::sort(unreadable);
  unreadable.erase(std::ranges::unique(unreadable).begin(), unreadable.end());
  damage.rows.bad = unreadable.size();
  if (request.purpose == Purpose::sample) return damage;
  for (RawColumn& column : chunk.columns) {
    clear_rows(column.numbers, unreadable, missing_value, request.purpose);
    clear_rows(column.codes, unreadable, Categories::missing, request.purpose);
    clear_rows(column.spellings, unreadable, std::string(), request.purpose);
  }
  if (request.purpose == Purpose::copy) chunk.rows -= unreadable.size();
  return damage;
}

void use_decimal_points(std::vector<Value>& cells, const Field& field) {
  // Without either mark they may be codes, such as +49 or 123 456.
  const auto has_mark = [](const Value& cell) {
    return cell.text.find_first_of(",.") != std::string::npos;
  };
  if (field.kind != Kind::number || field.is_written(Convention::american) ||
      std::ranges::none_of(cells, has_mark))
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
