#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "input/arrow/records.h"
#include "input/arrow/whole.h"
#include "input/request.h"
#include "input/rows.h"

// The output formats that need Arrow. They live here so that no other layer knows it.

namespace densketch::input {

using ByteSink = std::function<void(std::string_view)>;

/// Turns a series of inputs into bytes. The bytes are complete only after `finish`.
template <class Input>
struct Encoder {
  std::function<void(const Input&)> write;
  std::function<void()> finish = [] {};
};

/// `codec` is "gzip" or "zstd".
Encoder<std::string_view> compressor(const std::string& codec, ByteSink sink);

/// These write NaN as null, times as timestamps, and addresses as text.
Encoder<Rows> parquet_encoder(std::span<const Field> columns, ByteSink sink);
Encoder<Rows> arrow_encoder(std::span<const Field> columns, ByteSink sink);

/// The arrays that those two write.
Records records_of(const Rows& rows, std::span<const Field> columns);

void write_parquet(const WholeTable& table, const ByteSink& sink);
void write_arrow(const WholeTable& table, const ByteSink& sink);

}  // namespace densketch::input
