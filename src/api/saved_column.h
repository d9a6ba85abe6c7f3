#pragma once

#include "densketch/options.h"

namespace densketch {

struct SavedColumn : ColumnSpec {
  template <class Archive>
  void fields(Archive& archive) {
    archive(name, bounds.low, bounds.high, step, notation);
    archive.require(notation <= Notation::address);
  }
};

}  // namespace densketch
