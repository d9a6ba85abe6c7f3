#pragma once

#include <string>

#include "report/board.h"

namespace densketch::report {

/// In Prometheus's text format, version 0.0.4. It holds no text from the input.
std::string metrics_of(const Board::News& news);

}  // namespace densketch::report
