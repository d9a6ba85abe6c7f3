#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "input/csv_rows.h"

namespace densketch::input {

/// A short cut for the commonest block: no quotes, every row of the right width, and each cell of
/// a plain field empty or a bare number. Converting in place takes half the time of splitting
/// first. Other fields' cells view `text`. At anything else it leaves the block to `split_rows`.
std::optional<Chunk> read_plain_rows(std::string_view text, const Dialect& dialect,
                                     const std::vector<Field>& fields);

/// The like for `Reader::scan_whole`, which allows quotes that close on their line. Gives where
/// each row starts, and then where the last ends.
std::optional<std::vector<std::size_t>> find_plain_rows(std::string_view text,
                                                        const Dialect& dialect);

}  // namespace densketch::input
