#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace arrow {
class Array;
class RecordBatch;
}  // namespace arrow

namespace densketch::input {

/// Whole rows, in the form that is cheapest to keep: the columns of a typed format, or else one
/// column that holds each row's text.
using Records = std::shared_ptr<arrow::RecordBatch>;

/// Copies some rows, so that the memory of the rest can go.
Records take(const Records& records, std::span<const std::size_t> rows);
std::shared_ptr<arrow::Array> take_from(const arrow::Array& array,
                                        std::span<const std::size_t> rows);
Records concatenate(const std::vector<Records>& parts);

Records records_of_text(const std::vector<std::string_view>& rows);
/// The text of one row, and of all of them end to end.
std::string_view text_of(const Records& records, std::size_t row);
std::string_view text_of(const Records& records);
std::size_t size_of(const Records& records);

}  // namespace densketch::input
