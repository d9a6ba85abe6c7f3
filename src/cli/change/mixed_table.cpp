#include "cli/change/mixed_table.h"

#include <algorithm>

#include "cli/arguments/options.h"
#include "cli/output/console.h"
#include "cli/output/progress.h"
#include "densketch/error.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

input::Request request_for(input::Request request, const std::optional<Schema>& wanted) {
  request.text_as_categories = !wanted || wanted->numbers.empty();
  if (!wanted || wanted->name(0).empty()) return request;
  request.categories = wanted->texts;
  request.columns = wanted->numbers.empty() ? wanted->texts : std::vector<std::string>();
  for (const ColumnSpec& column : wanted->numbers) request.columns.push_back(column.name);
  return request;
}

}  // namespace

MixedTable::MixedTable(std::vector<std::string> paths, input::Request request,
                       const std::optional<Schema>& wanted)
    : table_(paths, request_for(std::move(request), wanted)), schema_{specs_of(table_)} {
  for (std::size_t j = 0; j < schema_.numbers.size(); ++j)
    schema_.numbers[j].name = table_.columns()[j].name;
  for (std::size_t j = 0; j < table_.categories().size(); ++j) {
    const std::string& name = table_.categories()[j].name;
    if (std::ranges::count(schema_.texts, name) > 0) continue;
    schema_.texts.push_back(name);
    texts_.push_back(j);
  }
  if (wanted && !wanted->name(0).empty()) schema_ = *wanted;
  if (wanted && wanted->size() != schema_.size()) {
    throw Error(input::about(paths[0], "has " + input::counted(schema_.size(), "column") +
                                           " of numbers, and the sketch has " +
                                           std::to_string(wanted->size())));
  }
  tell_new_notes();
}

void MixedTable::read(const Consumer& consume, bool with_progress) {
  Progress progress(with_progress);
  table_.read([&](input::Rows rows, std::optional<double> share) {
    if (!with_progress && !rows.warning.empty()) tell(rows.warning);
    std::vector<TextColumn> texts;
    for (const std::size_t j : rows.rows > 0 ? texts_ : std::vector<std::size_t>()) {
      texts.push_back({rows.categories[j].codes, rows.categories[j].texts});
    }
    rows.columns.resize(schema_.numbers.size());
    consume(rows, texts);
    progress.add(rows.rows, share);
  });
  progress.clear();
  tell_new_notes();
}

void MixedTable::tell_new_notes() {
  tell_each(std::span(table_.notes()).subspan(notes_told_));
  notes_told_ = table_.notes().size();
}

std::vector<std::string> names_of(const Schema& schema) {
  std::vector<std::string> names(schema.size());
  for (std::size_t j = 0; j < names.size(); ++j) {
    names[j] = schema.name(j).empty() ? input::name_for(j) : schema.name(j);
  }
  return names;
}

}  // namespace densketch::cli
