#include "input/ledger.h"

#include <fmt/format.h>

#include "densketch/error.h"
#include "input/text.h"

namespace densketch::input {

Ledger::Ledger(const Layout& layout, bool strict)
    : unit_(layout.unit), line_(layout.first_line), strict_(strict) {}

void Ledger::add(const Chunk& chunk, const Damage& damage) {
  if (strict_ && damage.rows.first) throw Error(located(chunk, *damage.rows.first));
  if (chunk.fatal) throw Error(located(chunk, *chunk.fatal));
  add(rows_, chunk, damage.rows);
  add(shapes_, chunk, damage.shapes);
  columns_.resize(std::max(columns_.size(), damage.columns.size()));
  for (std::size_t i = 0; i < damage.columns.size(); ++i)
    add(columns_[i], chunk, damage.columns[i]);
  line_ += chunk.lines;
}

void Ledger::add(Count& count, const Chunk& chunk, const Faults& faults) const {
  if (count.bad == 0 && faults.first) count.first = located(chunk, *faults.first);
  count.good += faults.good;
  count.bad += faults.bad;
}

std::string Ledger::located(const Chunk& chunk, const Fault& fault) const {
  return fmt::format("{} {}: {}", unit_, line_ + chunk.lines_before(fault.row), fault.cause);
}

void Ledger::check() const {
  const auto check_count = [](const Count& count, std::string_view what) {
    if (count.bad <= count.good) return;
    throw Error(fmt::format("most {} cannot be read ({} of {}), first at {}", what,
                            fmt::group_digits(count.bad), fmt::group_digits(count.bad + count.good),
                            count.first));
  };
  for (const Count& column : columns_) check_count(column, "values of a column");
  check_count(shapes_, "rows");
}

std::string Ledger::note() const {
  if (is_sound()) return {};
  return fmt::format("skipped {}{} {}", counted(rows_.bad, "unreadable row"),
                     rows_.bad == 1 ? " at" : ", the first at", rows_.first);
}

}  // namespace densketch::input
