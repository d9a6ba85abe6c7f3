#pragma once

#include <arrow/io/interfaces.h>
#include <arrow/memory_pool.h>
#include <arrow/result.h>

#include <functional>
#include <memory>
#include <utility>

#include "densketch/error.h"

namespace densketch::input {

inline void check(const arrow::Status& status) {
  if (!status.ok()) throw Error(status.message());
}

template <class Value>
Value checked(arrow::Result<Value> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

/// Arrow's default allocator holds on to tens of megabytes a thread.
inline arrow::MemoryPool* memory_pool() { return arrow::system_memory_pool(); }

/// An Arrow stream of what `read(into, size)` gives, which is less than `size` only at the end.
std::shared_ptr<arrow::io::InputStream> as_stream(
    std::function<std::size_t(char*, std::size_t)> read);

}  // namespace densketch::input
