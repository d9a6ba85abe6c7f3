#include "input/cells/census.h"

#include <algorithm>
#include <numeric>

namespace densketch::input {

void Census::add(std::string_view cell) {
  const Reading reading = read_cell(cell);
  ++counts_.at(static_cast<std::size_t>(reading.kind));
  if (reading.kind == Kind::text && first_text_.empty()) first_text_ = bare(cell);
  if (reading.american && !reading.european) ++american_only_;
  if (reading.european && !reading.american) ++european_only_;
  if (reading.is_ambiguous()) ++ambiguous_;
}

void Census::add(const RawColumn& column, const std::vector<std::string>& missing) {
  for (const std::string_view cell : column.cells) {
    if (std::ranges::count(missing, bare(cell)) == 0) add(cell);
  }
  counts_.at(static_cast<std::size_t>(column.kind)) += count_values(column);
}

std::size_t Census::values() const {
  return std::reduce(counts_.begin(), counts_.end()) - count(Kind::empty);
}

Kind Census::kind() const {
  if (values() == 0) return Kind::empty;
  if (2 * count(Kind::text) > values()) return Kind::text;
  return std::ranges::max(
      {Kind::number, Kind::timestamp, Kind::date, Kind::time_of_day, Kind::address}, {},
      [&](Kind kind) { return count(kind); });
}

Convention Census::convention(Convention presumed) const {
  const std::size_t american = american_only_ + (presumed == Convention::american ? ambiguous_ : 0);
  const std::size_t european = european_only_ + (presumed == Convention::european ? ambiguous_ : 0);
  if (american == european) return presumed;
  return american > european ? Convention::american : Convention::european;
}

bool Census::is_mixed() const {
  constexpr std::size_t a_few = 5;
  return count(Kind::text) > a_few && 4 * count(Kind::text) > values();
}

}  // namespace densketch::input
