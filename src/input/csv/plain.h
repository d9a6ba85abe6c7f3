#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/csv/rows.h"

namespace densketch::input {

/// A short cut for the commonest block, in which each line is a row of the right width. Converting
/// in place takes half the time of splitting first. It leaves any other block to `split_rows`.
std::optional<Chunk> read_plain_rows(const std::shared_ptr<const std::string>& text,
                                     const Dialect& dialect, const std::vector<Field>& fields);

/// The like for `Reader::scan_whole`. Gives where each row starts, and then where the last ends.
std::optional<std::vector<std::size_t>> find_plain_rows(std::string_view text,
                                                        const Dialect& dialect);

}  // namespace densketch::input
