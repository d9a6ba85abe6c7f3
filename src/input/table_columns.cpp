// Which of its files' columns a table has.

#include <fmt/format.h>

#include <algorithm>

#include "densketch/error.h"
#include "input/table.h"
#include "input/text.h"

namespace densketch::input {
namespace {

using Positions = std::vector<std::size_t>;

Positions positions_of(TableFile& file, const std::vector<std::string>& lists) {
  Positions positions;
  for (const std::string& name : names_in(lists, file.layout().names)) {
    positions.push_back(file.position_of(name));
  }
  return positions;
}

void check_numeric(const Field& field) {
  if (field.kind != Kind::text) return;
  throw Error(fmt::format("column {} holds text, such as {}, not numbers", in_quotes(field.name),
                          in_quotes(field.example)));
}

void settle_as_numeric(Field& field) {
  check_numeric(field);
  if (field.kind == Kind::empty) field.kind = Kind::number;
}

/// The columns that hold single values.
Positions flat_positions(const Layout& layout) {
  Positions positions = layout.positions();
  std::erase_if(positions, [&](std::size_t position) {
    return layout.nested.contains(position) || layout.roles[position] == Role::filler;
  });
  return positions;
}

std::optional<Field> find_time(TableFile& file) {
  if (const auto clock = file.layout().clock) return file.survey({*clock}).front();
  const std::vector<Field> fields = file.survey(flat_positions(file.layout()));
  for (const Kind kind : {Kind::timestamp, Kind::date}) {
    const auto found = std::ranges::find(fields, kind, &Field::kind);
    if (found != fields.end()) return *found;
  }
  for (const Field& field : fields) {
    const std::string name = lowercase(field.name);
    if (field.kind > Kind::text && (name == "time" || name == "timestamp" || name == "ts"))
      return field;
  }
  return std::nullopt;
}

}  // namespace

void Table::choose_columns() {
  choose_special_columns();
  if (request_.columns.empty()) {
    choose_numeric_columns();
  } else {
    choose_named_columns();
  }
  for (Field& field : categories_) field.is_category = true;
  visit(0, [&](TableFile& file) {
    const Layout& layout = file.layout();
    has_names_ =
        layout.named || !std::ranges::equal(columns_, layout.positions(), {}, &Field::position);
    for (Field& field : columns_) {
      settle_as_numeric(field);
      if (std::ranges::count(columns_, field.position, &Field::position) > 1 ||
          (weights_ && weights_->position == field.position)) {
        throw Error(fmt::format("column {} is asked for twice", in_quotes(field.name)));
      }
    }
  });
}

void Table::choose_special_columns() {
  visit(0, [&](TableFile& file) {
    const auto named = [&](const std::string& name) {
      return file.survey({file.position_of(name)}).front();
    };
    if (request_.weights) settle_as_numeric(weights_.emplace(named(*request_.weights)));
    if (request_.time) time_ = request_.time->empty() ? find_time(file) : named(*request_.time);
    if (time_) settle_as_numeric(*time_);
    categories_ = file.survey(positions_of(file, request_.categories));
  });
}

bool Table::is_special(std::size_t position) const {
  return (weights_ && weights_->position == position) || (time_ && time_->position == position) ||
         std::ranges::count(categories_, position, &Field::position) > 0;
}

void Table::choose_named_columns() {
  visit(0, [&](TableFile& file) {
    const Layout& layout = file.layout();
    const auto is_found = [&](const std::string& name) { return file.find(name).has_value(); };
    const bool in_order = request_.purpose == Purpose::answer && !layout.named &&
                          layout.names.size() == request_.columns.size() &&
                          !std::ranges::all_of(request_.columns, is_found);
    columns_ = file.survey(in_order ? layout.positions() : positions_of(file, request_.columns));
  });
  if (!request_.text_as_categories) return;
  std::erase_if(columns_, [&](const Field& field) {
    const bool is_text = field.kind == Kind::text || field.mixed;
    if (is_text && !is_special(field.position)) categories_.push_back(field);
    return is_text;
  });
}

void Table::choose_numeric_columns() {
  std::vector<std::string> not_numeric;
  bool is_capture = false;
  visit(0, [&](TableFile& file) {
    file.find_late_columns();
    is_capture = !file.layout().declared.empty();
    Positions positions;
    if (request_.text_as_categories) {
      for (const Field& field : file.survey(flat_positions(file.layout()))) {
        const bool is_text = field.kind == Kind::text || field.kind == Kind::address || field.mixed;
        if (is_text && field.name != row_names && !is_special(field.position))
          categories_.push_back(field);
      }
    }
    for (const std::size_t position : file.layout().positions()) {
      if (is_special(position)) continue;
      const Role role = file.layout().roles[position];
      if (role == Role::data) positions.push_back(position);
      if (role == Role::label) not_numeric.push_back(file.layout().names[position]);
    }
    columns_ = file.survey(positions);
  });

  if (is_capture && request_.purpose == Purpose::copy) return;

  // A column with no values in the first file may have them in a later one.
  const auto is_empty = [](const Field& field) { return field.kind == Kind::empty; };
  for (std::size_t i = 1; i < paths_.size() && std::ranges::any_of(columns_, is_empty); ++i) {
    visit(i, [&](TableFile& file) {
      for (Field& field : columns_) {
        const auto position = is_empty(field) ? file.find(field.name) : std::nullopt;
        if (position) field.kind = file.survey({*position})[0].kind;
      }
    });
  }

  std::vector<std::string> empty;
  const bool has_notations =
      std::ranges::any_of(columns_, [](const Field& field) { return field.kind > Kind::number; });
  std::erase_if(columns_, [&](const Field& field) {
    const bool is_numeric = field.kind == Kind::number && !field.mixed;
    if (!is_numeric) (is_empty(field) ? empty : not_numeric).push_back(field.name);
    return !is_numeric;
  });
  if (request_.purpose == Purpose::sample) {
    // The other columns are not left out: they only have no say.
    if (request_.label) {
      visit(0, [&](TableFile& file) {
        std::erase(not_numeric, file.layout().names[file.position_of(*request_.label)]);
      });
    }
    if (columns_.empty()) {
      notes_.push_back(about(paths_[0], "has no column of numbers to guide the choice"));
    } else if (!not_numeric.empty()) {
      notes_.push_back(about(
          paths_[0], "not numbers, so kept with no say in the choice: " + listed(not_numeric)));
    }
    return;
  }
  if (columns_.empty() && (categories_.empty() || !request_.text_as_categories)) {
    throw Error(about(paths_[0], not_numeric.empty()
                                     ? "has no rows with values"
                                     : "has no column of numbers, only " + listed(not_numeric) +
                                           "; times and numbers stored as text need -c"));
  }
  if (!not_numeric.empty()) {
    notes_.push_back(
        about(paths_[0], "left out as not numbers: " + listed(not_numeric) +
                             (has_notations ? "; -c can name times and addresses" : "")));
  }
  if (!empty.empty()) notes_.push_back(about(paths_[0], "left out as empty: " + listed(empty)));
}

std::vector<Field> Table::match(TableFile& file, const std::vector<Field>& wanted) const {
  Positions positions;
  positions.reserve(wanted.size());
  for (const Field& field : wanted) positions.push_back(file.position_of(field.name));
  std::vector<Field> fields = file.survey(positions);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    Field& field = fields[i];
    field.is_category = wanted[i].is_category;
    if (field.is_category) continue;
    check_numeric(field);
    if (field.kind == Kind::empty) field.kind = wanted[i].kind;
    if (wanted[i].is_whole && !field.is_whole && request_.purpose == Purpose::copy)
      throw Error("is not a capture, as the first file is");
    if (!are_comparable(field.kind, wanted[i].kind)) {
      throw Error(fmt::format("column {} holds {} where the first file has {}",
                              in_quotes(field.name), describe(field.kind),
                              describe(wanted[i].kind)));
    }
  }
  return fields;
}

}  // namespace densketch::input
