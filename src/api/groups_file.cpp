#include "api/groups_state.h"
#include "densketch/change.h"
#include "store/atomic_file.h"
#include "store/container.h"

namespace densketch {
namespace {

constexpr std::string_view groups_tag = "GRPS";

/// Each sketch is held as the bytes of a file of its own.
struct SavedGroup {
  std::string value;
  std::uint64_t rows = 0;
  std::uint64_t rows_in_other = 0;
  std::string sketch;

  template <class Archive>
  void fields(Archive& archive) {
    archive(value, rows, rows_in_other, sketch);
  }
};

struct SavedGroups {
  std::string by;
  /// A sketch with no rows, for its columns and options.
  std::string blank;
  std::size_t share = 0;
  double rarest = 0;
  std::vector<std::uint64_t> counters;
  SavedGroup other;
  std::vector<SavedGroup> groups = {};
  std::optional<std::string> whole = {};

  template <class Archive>
  void fields(Archive& archive) {
    archive(by, blank, share, rarest, counters, other, groups, whole);
  }
};

}  // namespace

std::string Groups::to_bytes() const {
  const State& state = *state_;
  const auto saved_of = [](const std::string& value, const State::Group& group) {
    return SavedGroup{value, group.rows, group.rows_in_other, group.sketch.to_bytes()};
  };
  SavedGroups saved{by(),           state.blank(options().memory).to_bytes(),
                    state.share,    state.rarest,
                    state.counters, saved_of("", state.other)};
  for (const auto& [value, group] : state.groups) saved.groups.push_back(saved_of(value, group));
  if (state.whole) saved.whole = state.whole->to_bytes();
  ContainerWriter file;
  file.add(groups_tag, saved);
  return std::move(file).finish();
}

Groups Groups::from_bytes(std::string_view bytes) {
  SavedGroups saved;
  ContainerReader(bytes).read(groups_tag, saved);
  const Sketch blank = Sketch::from_bytes(saved.blank);
  Groups result(saved.by, blank.columns(), blank.options());
  State& state = *result.state_;
  Reader::require(saved.counters.size() == state.counters.size() && saved.share <= state.share);
  state.share = saved.share;
  state.rarest = saved.rarest;
  state.counters = std::move(saved.counters);
  const auto group_of = [&](const SavedGroup& one) {
    State::Group group{Sketch::from_bytes(one.sketch), one.rows, one.rows_in_other};
    Reader::require(group.sketch.columns().size() == blank.columns().size());
    state.measure(one.value, group);
    return group;
  };
  state.other = group_of(saved.other);
  for (const SavedGroup& one : saved.groups) state.groups.emplace(one.value, group_of(one));
  if (saved.whole) state.whole = Sketch::from_bytes(*saved.whole);
  return result;
}

void Groups::save(const std::filesystem::path& path) const { replace_file(path, to_bytes()); }

std::variant<Sketch, Groups> load(const std::filesystem::path& path) {
  try {
    const std::string bytes = read_container(path);
    if (ChangeDetector::is_in(bytes)) throw Error("this is the state of a watch, and not a sketch");
    if (ContainerReader(bytes).has(groups_tag)) return Groups::from_bytes(bytes);
    return Sketch::from_bytes(bytes);
  } catch (const Error& error) {
    throw Error(path.string() + ": " + error.what());
  }
}

Sketch Sketch::load(const std::filesystem::path& path) {
  std::variant<Sketch, Groups> held = densketch::load(path);
  const Groups* groups = std::get_if<Groups>(&held);
  return groups != nullptr ? groups->merged() : std::get<Sketch>(std::move(held));
}

}  // namespace densketch
