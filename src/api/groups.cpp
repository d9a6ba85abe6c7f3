#include "densketch/groups.h"

#include <algorithm>
#include <array>
#include <utility>

#include "api/groups_state.h"
#include "api/state.h"
#include "base/threads.h"

namespace densketch {
namespace {

/// The budget is checked after this many values, so that it is never far exceeded.
constexpr std::size_t chunk_values = 1 << 18;

/// The density of fewer than 20 rows would give them away.
constexpr double least_frozen_rows = 19.9;

void add_picked(Sketch& sketch, const Batch& rows, std::span<const std::size_t> picked) {
  Rows copy(rows.columns.size());
  copy.append(rows, picked);
  Batch batch = copy.batch();
  std::vector<double> times(rows.times ? picked.size() : 0);
  if (rows.times) {
    convert(*rows.times, picked, times.data());
    batch.times = Column{.data = times.data()};
  }
  sketch.update(batch);
}

}  // namespace

Groups::Groups(std::string by, std::vector<ColumnSpec> columns, const Options& options)
    : state_(std::make_unique<State>(std::move(by), std::move(columns), options)) {}

Groups::Groups(const Groups& other) : state_(std::make_unique<State>(*other.state_)) {}

Groups::Groups(Groups&& other) noexcept = default;

Groups& Groups::operator=(Groups other) noexcept {
  state_ = std::move(other.state_);
  return *this;
}

Groups::~Groups() = default;

void Groups::update(const Batch& rows, const GroupKeys& keys) {
  State& state = *state_;
  if (state.whole) throw Error("frozen groups cannot be updated");
  if (keys.codes.size() != rows.rows) throw Error("each row needs a group");
  // Whatever would be refused is refused now, before any group has taken its rows.
  Sketch trial = state.blank(state.share);
  if (rows.rows > 0) add_picked(trial, rows, std::array{0UL});
  if (rows.weights) tally_of({.rows = rows.rows, .weights = rows.weights}, {});

  std::vector<std::uint32_t> scratch(keys.values.size() + 1);
  const std::size_t chunk = std::min(chunk_values, options().memory / 32) / columns().size() + 1;
  Buffer<std::size_t> order(std::min(chunk, rows.rows));
  with_threads(options().threads, [&] {
    for (std::size_t begin = 0; begin < rows.rows; begin += chunk) {
      const std::span codes = keys.codes.subspan(begin, std::min(chunk, rows.rows - begin));
      const std::vector<State::Portion> portions =
          state.deal({codes, keys.values}, begin, scratch, order);
      for_each_task(portions.size(), [&](std::size_t i) {
        const State::Portion& portion = portions[i];
        add_picked(portion.group->sketch, rows,
                   std::span(order).subspan(portion.end - portion.rows, portion.rows));
      });
      for (const State::Portion& portion : portions) state.measure(portion.value, *portion.group);
      state.keep_within_budget();
    }
  });
}

void Groups::merge(const Groups& other) {
  if (state_->whole || other.state_->whole) throw Error("frozen groups cannot be merged");
  if (by() != other.by()) {
    throw Error("cannot merge groups by \"" + other.by() + "\" into groups by \"" + by() + '"');
  }
  // In a copy, so that a refusal changes nothing.
  auto both = std::make_unique<State>(*state_);
  const auto add = [&](const std::string& value, State::Group& ours, const State::Group& theirs) {
    ours.sketch.merge(theirs.sketch);
    ours.rows += theirs.rows;
    both->measure(value, ours);
  };
  for (const auto& [value, theirs] : other.state_->groups) {
    const State::Group fresh{both->blank(both->share), 0, state_->counter_of(value)};
    State::Group& ours = both->groups.try_emplace(value, fresh).first->second;
    ours.rows_in_other += theirs.rows_in_other;
    add(value, ours, theirs);
  }
  for (auto& [value, ours] : both->groups) {
    if (!other.state_->groups.contains(value))
      ours.rows_in_other += other.state_->counter_of(value);
  }
  add("", both->other, other.state_->other);
  std::ranges::transform(both->counters, other.state_->counters, both->counters.begin(),
                         std::plus());
  with_threads(options().threads, [&] { both->keep_within_budget(); });
  state_ = std::move(both);
}

const std::string& Groups::by() const { return state_->by; }

const std::vector<ColumnSpec>& Groups::columns() const { return state_->columns; }

const Options& Groups::options() const { return state_->options; }

void Groups::set_threads(int threads) {
  if (std::exchange(state_->options.threads, threads) == threads) return;
  for (auto& [value, group] : state_->groups) group.sketch.set_threads(threads);
  state_->other.sketch.set_threads(threads);
}

std::size_t Groups::memory() const { return state_->bytes; }

std::vector<GroupInfo> Groups::list() const {
  std::vector<GroupInfo> all;
  for (const auto& [value, group] : state_->groups)
    all.push_back({value, group.rows, group.rows_in_other});
  std::ranges::stable_sort(all, std::greater(), &GroupInfo::rows);
  return all;
}

const Sketch* Groups::find(const std::string& value) const {
  const auto found = state_->groups.find(value);
  return found == state_->groups.end() ? nullptr : &found->second.sketch;
}

const Sketch* Groups::other() const {
  return state_->other.rows > 0 ? &state_->other.sketch : nullptr;
}

Sketch Groups::merged() const {
  if (state_->whole) return *state_->whole;
  Sketch all = state_->blank(options().memory);
  for (const auto& [value, group] : state_->groups) all.merge(group.sketch);
  all.merge(state_->other.sketch);
  return all;
}

Groups Groups::frozen() const {
  if (state_->whole) return *this;
  Groups result(by(), columns(), options());
  State& state = *result.state_;
  state.whole = merged().frozen();
  const auto frozen = [&](const std::string& value, const State::Group& group) {
    State::Group copy{group.sketch.frozen(), group.rows, group.rows_in_other};
    state.measure(value, copy);
    return copy;
  };
  const auto may_show = [](const Sketch& sketch) {
    if (!sketch.has_density()) return false;
    const Density density = sketch.density();
    for (std::size_t j = 0; j < density.columns(); ++j) {
      if (density.model().column(j).rows() < least_frozen_rows) return false;
    }
    return true;
  };
  State::Group rest = state_->other;
  for (const auto& [value, group] : state_->groups) {
    if (may_show(group.sketch)) {
      state.groups.emplace(value, frozen(value, group));
      continue;
    }
    rest.sketch.merge(group.sketch);
    rest.rows += group.rows;
  }
  if (may_show(rest.sketch)) state.other = frozen("", rest);
  return result;
}

}  // namespace densketch
