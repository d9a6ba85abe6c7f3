#pragma once

#include "input/encoders.h"

// Whole tables as text. A cell's text is never altered, only quoted where it has to be.

namespace densketch::cli {

void write_csv(const input::WholeTable& table, const input::ByteSink& sink);
void write_tsv(const input::WholeTable& table, const input::ByteSink& sink);
void write_json_lines(const input::WholeTable& table, const input::ByteSink& sink);

}  // namespace densketch::cli
