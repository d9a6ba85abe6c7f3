#include "api/state.h"
#include "base/threads.h"
#include "store/atomic_file.h"
#include "store/container.h"

namespace densketch {
namespace {

constexpr std::string_view declaration_tag = "DECL";
constexpr std::string_view tally_tag = "TALY";
constexpr std::string_view summary_tag = "SUMM";
constexpr std::string_view series_tag = "SERS";
constexpr std::string_view model_tag = "MODL";

struct SavedColumn : ColumnSpec {
  template <class Archive>
  void fields(Archive& archive) {
    archive(name, bounds.low, bounds.high, step, notation);
    archive.require(notation <= Notation::address);
  }
};

/// What the user chose.
struct Declaration {
  Options options;
  std::vector<SavedColumn> columns = {};

  template <class Archive>
  void fields(Archive& archive) {
    archive(options.method, options.memory, options.seed, columns);
    archive.require(options.method >= Method::wavelet && options.method <= Method::series);
    if (options.method != Method::series) return;
    archive(options.series.wavelet, options.series.level, options.series.threshold);
    archive.require(options.series.threshold <= Threshold::none);
  }
};

}  // namespace

std::string Sketch::to_bytes() const {
  Declaration declaration{options()};
  for (const ColumnSpec& column : columns()) declaration.columns.push_back({column});
  ContainerWriter file;
  file.add(declaration_tag, declaration);
  file.add(tally_tag, state_->tally);
  if (state_->series) {
    file.add(series_tag, *state_->series);
  } else if (!state_->summary) {
    file.add(model_tag, *state_->model);
  } else if (!state_->summary->has_grids()) {
    file.add(summary_tag, *state_->summary);
  } else {
    // Binning the rows that wait keeps them out of the file.
    std::optional<Summary> spare;
    with_threads(options().threads, [&] { file.add(summary_tag, state_->settled(spare)); });
  }
  return std::move(file).finish();
}

Sketch Sketch::from_bytes(std::string_view bytes) {
  const ContainerReader file(bytes);
  Declaration declaration;
  file.read(declaration_tag, declaration);
  const std::size_t width = declaration.columns.size();
  auto state = std::make_unique<State>(
      std::vector<ColumnSpec>(declaration.columns.begin(), declaration.columns.end()),
      declaration.options);
  file.read(tally_tag, state->tally);
  Reader::require(state->tally.columns.size() == width);
  if (file.has(model_tag)) {
    auto model = std::make_shared<Model>();
    file.read(model_tag, *model);
    Reader::require(model->rank() == width);
    state->freeze(std::move(model));
  } else if (state->series) {
    file.read(series_tag, *state->series);
  } else if (state->summary) {
    file.read(summary_tag, *state->summary);
  }
  return Sketch(std::move(state));
}

void Sketch::save(const std::filesystem::path& path) const {
  const std::string bytes = to_bytes();
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

Sketch Sketch::load(const std::filesystem::path& path) {
  try {
    return from_bytes(read_container(path));
  } catch (const Error& error) {
    throw Error(path.string() + ": " + error.what());
  }
}

}  // namespace densketch
