#include "cli/commands/model_table.h"

#include <fmt/format.h>

#include "cli/arguments/notation.h"
#include "cli/arguments/options.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

input::Request with_columns_of(const Sketch& sketch, input::Request request) {
  if (request.columns.empty() && !sketch.columns().front().name.empty()) {
    request.columns = column_names(sketch.columns());
  }
  return request;
}

}  // namespace

ModelTable::ModelTable(const Sketch& sketch, const std::vector<std::string>& paths,
                       input::Request request)
    : Table(paths, with_columns_of(sketch, std::move(request))),
      model_fields_(fields_of(sketch.columns())) {
  if (columns().size() != model_fields_.size()) {
    throw Error(input::about(
        source_of(paths),
        fmt::format("gives {} and the model has {}; choose them with -c",
                    input::counted(columns().size(), "column"), model_fields_.size())));
  }
  for (std::size_t i = 0; i < model_fields_.size(); ++i) model_fields_[i].kind = columns()[i].kind;
}

}  // namespace densketch::cli
