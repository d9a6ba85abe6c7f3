#pragma once

#include <functional>

#include "input/cells/numbers.h"
#include "input/reader.h"

namespace densketch::input {

/// A chunk on its way through the pipeline.
struct Work {
  Task task = {};
  Chunk chunk = {};
  Damage damage = {};
};

/// Takes tasks from `scan`, calls `prepare` on them on all threads, and then `deliver` one at a
/// time and in order. If anything throws, all earlier work is delivered, and no later work.
void run_pipeline(const Scan& scan, const std::function<void(Work&)>& prepare,
                  const std::function<void(const Work&)>& deliver);

}  // namespace densketch::input
