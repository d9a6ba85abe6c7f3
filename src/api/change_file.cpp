#include "api/change_state.h"
#include "api/saved_column.h"
#include "store/atomic_file.h"
#include "store/container.h"

namespace densketch {
namespace {

constexpr std::string_view watch_declaration_tag = "WDCL";
constexpr std::string_view watch_state_tag = "WTCH";

/// What the user chose.
struct WatchDeclaration {
  ChangeOptions options = {};
  std::vector<SavedColumn> numbers = {};
  std::vector<std::string> texts = {};

  template <class Archive>
  void fields(Archive& archive) {
    archive(options.window.amount, options.window.is_time, options.arl.amount, options.arl.is_time,
            options.scrutiny.min_effect, options.scrutiny.max_pairs, options.flag_below,
            options.silence, options.seed, numbers, texts);
  }
};

}  // namespace

std::string ChangeDetector::to_bytes() const {
  WatchDeclaration declaration{.options = options(), .texts = schema().texts};
  for (const ColumnSpec& column : schema().numbers) declaration.numbers.push_back({column});
  ContainerWriter file;
  file.add(watch_declaration_tag, declaration);
  file.add(watch_state_tag, *state_);
  return std::move(file).finish();
}

ChangeDetector ChangeDetector::from_bytes(std::string_view bytes) {
  const ContainerReader file(bytes);
  if (!file.has(watch_state_tag))
    throw Error("this is a sketch, and not the state of a watch; it can serve as a reference");
  WatchDeclaration declaration;
  file.read(watch_declaration_tag, declaration);
  auto state = std::make_unique<State>(
      Schema{{declaration.numbers.begin(), declaration.numbers.end()}, declaration.texts},
      declaration.options);
  file.read(watch_state_tag, *state);
  return ChangeDetector(std::move(state));
}

bool ChangeDetector::is_in(std::string_view bytes) {
  return ContainerReader(bytes).has(watch_state_tag);
}

void ChangeDetector::save(const std::filesystem::path& path) const {
  replace_file(path, to_bytes());
}

ChangeDetector ChangeDetector::load(const std::filesystem::path& path) {
  try {
    return from_bytes(read_container(path));
  } catch (const Error& error) {
    throw Error(path.string() + ": " + error.what());
  }
}

}  // namespace densketch
