#include "analysis/anomaly/model.h"
#include "api/saved_column.h"
#include "api/state.h"
#include "base/threads.h"
#include "store/atomic_file.h"
#include "store/container.h"

namespace densketch {
namespace {

constexpr std::string_view declaration_tag = "DECL";
constexpr std::string_view tally_tag = "TALY";
constexpr std::string_view history_tag = "HIST";
constexpr std::string_view model_tag = "MODL";
constexpr std::string_view anomaly_tag = "ANOM";
constexpr std::string_view misfit_tag = "MISF";

/// What the user chose.
struct Declaration {
  Options options;
  std::vector<SavedColumn> columns = {};

  template <class Archive>
  void fields(Archive& archive) {
    archive(options.method, options.memory, options.seed, columns);
    archive(options.forgetting.half_life, options.forgetting.window, options.forgetting.by_time);
    archive.require(options.method <= Method::series);
    if (options.method != Method::series) return;
    archive(options.series.wavelet, options.series.level, options.series.threshold);
    archive.require(options.series.threshold <= Threshold::none);
  }
};

template <class Record>
std::shared_ptr<const Record> read_shared(const ContainerReader& file, std::string_view tag) {
  auto record = std::make_shared<Record>();
  file.read(tag, *record);
  return record;
}

}  // namespace

std::string Sketch::to_bytes() const {
  Declaration declaration{options()};
  for (const ColumnSpec& column : columns()) declaration.columns.push_back({column});
  ContainerWriter file;
  file.add(declaration_tag, declaration);
  file.add(tally_tag, state_->tally);
  const std::scoped_lock guard(state_->lock);
  with_threads(options().threads, [&] {
    if (state_->history) {
      file.add(history_tag, *state_->history);
      return;
    }
    file.add(model_tag, *state_->model);
    file.add(misfit_tag, state_->misfit);
    if (state_->anomaly_model) file.add(anomaly_tag, *state_->anomaly_model);
  });
  return std::move(file).finish();
}

Sketch Sketch::from_bytes(std::string_view bytes) {
  const ContainerReader file(bytes);
  Declaration declaration;
  file.read(declaration_tag, declaration);
  const std::size_t width = declaration.columns.size();
  auto state = std::make_unique<State>(
      std::vector<ColumnSpec>(declaration.columns.begin(), declaration.columns.end()),
      declaration.options, /*is_frozen=*/file.has(model_tag));
  file.read(tally_tag, state->tally);
  Reader::require(state->tally.columns.size() == width);
  if (!file.has(model_tag)) {
    file.read(history_tag, state->live("read"));
    return Sketch(std::move(state));
  }

  state->model = read_shared<Model>(file, model_tag);
  Reader::require(state->model->rank() == width && state->options.method != Method::automatic);
  file.read(misfit_tag, state->misfit);
  if (file.has(anomaly_tag)) {
    state->anomaly_model = read_shared<AnomalyModel>(file, anomaly_tag);
    Reader::require(state->anomaly_model->width() == width);
  }
  return Sketch(std::move(state));
}

void Sketch::save(const std::filesystem::path& path) const { replace_file(path, to_bytes()); }

}  // namespace densketch
