#pragma once

#include "input/arrow/encoders.h"

// Whole tables as text.

namespace densketch::cli {

/// Puts an apostrophe before each formula, and spells out what would steer a terminal. No other
/// cell is touched. Returns how many were.
std::size_t defuse_cells(input::WholeTable& table);

/// These never alter a cell's text, and quote it where they have to.
void write_csv(const input::WholeTable& table, const input::ByteSink& sink);
void write_tsv(const input::WholeTable& table, const input::ByteSink& sink);
void write_json_lines(const input::WholeTable& table, const input::ByteSink& sink);

}  // namespace densketch::cli
