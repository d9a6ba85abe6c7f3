#pragma once

#include <string>
#include <vector>

#include "densketch/sketch.h"
#include "input/table.h"

namespace densketch::cli {

/// Tables with a sketch's columns: those that the request names, or else the sketch's own by name.
class ModelTable : public input::Table {
 public:
  /// Throws if they give another number of columns.
  ModelTable(const Sketch& sketch, const std::vector<std::string>& paths, input::Request request);

  /// The sketch's columns, to be written as the table has them.
  const std::vector<input::Field>& fields() const { return model_fields_; }

 private:
  std::vector<input::Field> model_fields_;
};

}  // namespace densketch::cli
