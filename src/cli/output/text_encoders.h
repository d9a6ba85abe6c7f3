#pragma once

#include <span>

#include "input/arrow/encoders.h"

// Tables as text. Numbers have the fewest digits that read back exactly, and times and addresses
// are spelled as such. Batches must be of contiguous doubles.

namespace densketch::cli {

/// A missing value is an empty cell.
input::Encoder<input::Rows> csv_encoder(std::span<const input::Field> columns,
                                        input::ByteSink sink);
input::Encoder<input::Rows> tsv_encoder(std::span<const input::Field> columns,
                                        input::ByteSink sink);

/// A missing value is null, and so is an infinite one, which JSON cannot write.
input::Encoder<input::Rows> json_lines_encoder(std::span<const input::Field> columns,
                                               input::ByteSink sink);

}  // namespace densketch::cli
