#pragma once

#include <optional>

#include "densketch/error.h"
#include "table.h"

namespace densketch::python {

/// The caller's rows, with the arrays that hold one more value for each.
struct Feed {
  Table& table;
  const std::optional<Array>& weights;
  const std::optional<Array>& times;
  std::optional<std::size_t> codes = {};

  /// Calls `learn(target, batch, first_row)`. If that fails, the target is as it was.
  template <class T, class Learn>
  void into(T& target, Learn learn) const {
    if (table.rows()) check(*table.rows(), /*is_all=*/true);
    // A batch is taken whole or not at all, so only several of them need a copy.
    std::optional<T> next;
    const std::size_t rows = for_each([&](const Batch& batch, std::size_t first) {
      if (!next && batch.rows != table.rows()) next = target;
      learn(next ? *next : target, batch, first);
    });
    check(rows, /*is_all=*/true);
    if (next) target = std::move(*next);
  }

 private:
  void check(std::size_t rows, bool is_all) const {
    const auto misfits = [&](std::size_t size) { return size < rows || (is_all && size > rows); };
    if (weights && (weights->ndim() != 1 || misfits(weights->size()))) {
      throw Error("sample_weight must have one weight for each row");
    }
    if (times && (times->ndim() != 1 || misfits(times->size()))) {
      throw Error("time must have one value for each row");
    }
    if (codes && misfits(*codes)) throw Error("by must have one value for each row");
  }

  template <class Learn>
  std::size_t for_each(Learn learn) const {
    std::size_t done = 0;
    const auto rest_of = [&](const Array& array) {
      Column column = column_of(array);
      column.data =
          static_cast<const char*>(column.data) + static_cast<std::ptrdiff_t>(done) * column.stride;
      return column;
    };
    table.for_each([&](Batch batch) {
      check(done + batch.rows, /*is_all=*/false);
      if (weights) batch.weights = rest_of(*weights);
      if (times) batch.times = rest_of(*times);
      learn(batch, done);
      done += batch.rows;
    });
    return done;
  }
};

}  // namespace densketch::python
