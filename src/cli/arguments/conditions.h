#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "densketch/answers.h"

namespace densketch::cli {

/// Comparisons joined by commas, such as "bytes>1e6,port<1024", "10<=price<20" or
/// "src_ip=10.0.0.0/8". A sketch of one column need not name it: ">100".
std::vector<Condition> parse_conditions(std::string_view text, std::span<const ColumnSpec> columns);

}  // namespace densketch::cli
