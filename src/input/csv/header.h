#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "input/csv/dialect.h"

namespace densketch::input {

/// Tells names from values in an excerpt, by what each column mostly holds.
class HeaderSearch {
 public:
  using Cells = std::vector<std::string>;
  using Row = Excerpt::Row;

  explicit HeaderSearch(const Excerpt& excerpt);

  /// The row that names the columns, or null. Of the rows above the values, it is the one with the
  /// most names, which sets it apart from titles, groups of columns and units.
  const Row* header() const;
  /// Whether a row has units, or more names, above several columns of values, and no value.
  bool is_subheading(const Row& row) const;
  /// The first row of the table's width that is not empty, or null.
  const Row* first_full_row() const;

  /// One name a column, from a header that may be a cell short or long.
  Cells aligned(Cells names) const;
  Role role(const Cells& names, std::size_t position) const;

 private:
  bool has_values(const Row& row) const;
  bool may_be_header(const Row& row) const;
  bool starts_by_counting() const;
  bool has_row_names() const;
  bool ends_in_filler() const;

  const Excerpt& excerpt_;
  std::size_t width_;
  std::vector<Kind> kinds_;
};

}  // namespace densketch::input
