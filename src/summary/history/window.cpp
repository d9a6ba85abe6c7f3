#include "summary/history/window.h"

#include <algorithm>

namespace densketch {
namespace {

/// Rows that are out of order are copied, pane by pane, when this many have gathered.
constexpr std::size_t most_strays = 1 << 16;

}  // namespace

Window::Window(Synopsis pane, Synopsis whole, double length)
    : blank_pane_(std::move(pane)),
      blank_whole_(std::move(whole)),
      count_(real(panes_for(blank_pane_.tally.columns.size()))),
      pane_length_(length / count_) {}

double Window::expire(double now) {
  const double oldest = number_at(now) - (count_ - 1);
  panes_.erase(panes_.begin(), panes_.lower_bound(oldest));
  return oldest;
}

Synopsis& Window::pane(double number) {
  const auto [place, is_new] = panes_.try_emplace(number, blank_pane_);
  for (auto other = panes_.begin(); is_new && other != panes_.end(); ++other)
    share_box(other->second);
  return place->second;
}

void Window::share_box(const Synopsis& source) {
  if (source.series() == nullptr) return;
  for (auto& [number, pane] : panes_)
    std::get<SeriesSummary>(pane.kept).adopt_box_of(*source.series());
}

void Window::add_to(double number, const Batch& rows, std::span<const ColumnSpec> columns) {
  Synopsis& target = pane(number);
  target.add(rows, tally_of(rows, columns));
  share_box(target);
}

void Window::add(const Times& times, double now, std::span<const ColumnSpec> columns) {
  const Batch& rows = times.rows;
  const double oldest = expire(now);
  std::map<double, std::vector<std::size_t>> strays;
  const auto add_strays = [&](double number, std::vector<std::size_t>& picked) {
    Rows copy(columns.size());
    copy.append(rows, picked);
    add_to(number, copy.batch(), columns);
    picked.clear();
  };

  // Blocks that lie in one pane make runs, which are added where they are.
  std::size_t run_start = 0;
  double run_number = -infinity;
  const auto end_run = [&](std::size_t end, double next_number) {
    if (run_number >= oldest) add_to(run_number, slice_of(rows, run_start, end), columns);
    run_start = end;
    run_number = next_number;
  };
  BlockArray<double> block;
  for (std::size_t first = 0; first < rows.rows; first += block_rows) {
    const std::span some(block.data(), std::min(block_rows, rows.rows - first));
    times.read(first, some.size(), some.data());
    const auto [least, most] = rows.times
                                   ? std::ranges::minmax(some)
                                   : std::ranges::minmax_result<double>{some.front(), some.back()};
    const bool is_mixed = number_at(least) != number_at(most) && number_at(most) >= oldest;
    const double number = is_mixed ? -infinity : number_at(most);
    if (number != run_number) end_run(first, number);
    for (std::size_t i = 0; i < some.size() && is_mixed; ++i) {
      if (number_at(some[i]) < oldest) continue;
      std::vector<std::size_t>& picked = strays[number_at(some[i])];
      picked.push_back(first + i);
      if (picked.size() == most_strays) add_strays(number_at(some[i]), picked);
    }
  }
  end_run(rows.rows, -infinity);
  for (auto& [number, picked] : strays) add_strays(number, picked);
}

void Window::merge(const Window& other, double offset, double now) {
  // In a copy, since a series may refuse.
  Window both = *this;
  const double oldest = both.expire(now);
  for (const auto& [their_number, theirs] : other.panes_) {
    const double number = their_number + (number_at(now) - number_at(now - offset));
    if (number < oldest) continue;
    Synopsis& ours = both.pane(number);
    ours.merge(theirs);
    both.share_box(ours);
  }
  *this = std::move(both);
}

Synopsis Window::merged() const {
  std::vector<const Synopsis*> all;
  all.reserve(panes_.size());
  for (const auto& [number, pane] : panes_) all.push_back(&pane);
  Synopsis whole = blank_whole_;
  whole.merge(all);
  return whole;
}

}  // namespace densketch
