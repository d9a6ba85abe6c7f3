#include "api/change_state.h"
#include "store/atomic_file.h"
#include "store/container.h"

namespace densketch {
namespace {

constexpr std::string_view declaration_tag = "WDCL";
constexpr std::string_view state_tag = "WTCH";

struct SavedColumn : ColumnSpec {
  template <class Archive>
  void fields(Archive& archive) {
    archive(name, bounds.low, bounds.high, notation);
    archive.require(notation <= Notation::address);
  }
};

/// What the user chose.
struct Declaration {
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
  Declaration declaration{.options = options(), .texts = schema().texts};
  for (const ColumnSpec& column : schema().numbers) declaration.numbers.push_back({column});
  ContainerWriter file;
  file.add(declaration_tag, declaration);
  file.add(state_tag, *state_);
  return std::move(file).finish();
}

ChangeDetector ChangeDetector::from_bytes(std::string_view bytes) {
  const ContainerReader file(bytes);
  if (!file.has(state_tag))
    throw Error("this is a sketch, and not the state of a watch; it can serve as a reference");
  Declaration declaration;
  file.read(declaration_tag, declaration);
  auto state = std::make_unique<State>(
      Schema{{declaration.numbers.begin(), declaration.numbers.end()}, declaration.texts},
      declaration.options);
  file.read(state_tag, *state);
  return ChangeDetector(std::move(state));
}

bool ChangeDetector::is_in(std::string_view bytes) { return ContainerReader(bytes).has(state_tag); }

void ChangeDetector::save(const std::filesystem::path& path) const {
  const std::string bytes = to_bytes();
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

ChangeDetector ChangeDetector::load(const std::filesystem::path& path) {
  try {
    return from_bytes(read_container(path));
  } catch (const Error& error) {
    throw Error(path.string() + ": " + error.what());
  }
}

}  // namespace densketch
