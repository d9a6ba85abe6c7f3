#include "cli/change/watcher.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/arguments/model_file.h"
#include "cli/arguments/options.h"
#include "cli/output/console.h"
#include "input/text.h"
#include "store/container.h"

namespace densketch::cli {
namespace {

using input::counted;

/// Gives any error of `work` the file's name.
template <class Work>
auto about_file(const std::string& path, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(input::about(path, error.what()));
  }
}

ChangeDetector resumed(std::string_view bytes, const WatchSettings& settings) {
  ChangeDetector detector = ChangeDetector::from_bytes(bytes);
  detector.set_options(settings.over(detector.options()));
  return detector;
}

ChangeDetector learnt_from_table(const std::string& path, const WatchSettings& settings) {
  MixedTable table({path}, settings.request);
  ChangeDetector detector(table.schema(), settings.over({}));
  table.read(
      [&](const Batch& rows, std::span<const TextColumn> texts) {
        about_file(path, [&] { detector.learn(rows, texts); });
      },
      /*with_progress=*/true);
  return detector;
}

bool needs_times(const ChangeOptions& options) {
  return options.window.is_time || options.arl.is_time;
}

/// Columns that were settled by a state or a reference cannot be chosen again.
void check_chosen(const Schema& schema, const input::Request& request) {
  const std::vector<std::string> names = names_of(schema);
  for (const std::string& name : input::names_in(request.columns, names)) {
    if (input::parsed<std::size_t>(name) || find_column(name, names)) continue;
    throw Error(fmt::format("-c names {}, and the state or reference has only {}",
                            input::in_quotes(name), input::listed(names)));
  }
}

}  // namespace

ChangeOptions WatchSettings::over(ChangeOptions saved) const {
  return {.window = window.value_or(saved.window),
          .arl = arl.value_or(saved.arl),
          .scrutiny = scrutiny.over(saved.scrutiny),
          .flag_below = flag_below.value_or(saved.flag_below),
          .silence = silence.value_or(saved.silence),
          .seed = seed};
}

/// A state that exists comes before the reference, so that one command both starts and resumes.
Watcher::Start Watcher::start_of(const WatchSettings& settings) {
  Start start;
  if (const auto& path = settings.state) {
    refuse_overwriting(*path, settings.inputs);
    if (std::filesystem::is_regular_file(*path) && !std::filesystem::is_empty(*path)) {
      start.detector = about_file(*path, [&] { return resumed(read_container(*path), settings); });
      return start;
    }
  }
  if (!settings.reference) return start;
  const std::string& path = *settings.reference;
  const std::string file = file_of(path);
  if (!is_dsk_file(file)) start.detector = learnt_from_table(path, settings);
  about_file(file, [&] {
    if (!start.detector) {
      const std::string bytes = read_container(file);
      if (ChangeDetector::is_in(bytes)) start.detector = resumed(bytes, settings);
    }
    if (start.detector) start.detector->restart();
  });
  if (!start.detector) start.sketch = load_model(path);
  return start;
}

Watcher::Watcher(const WatchSettings& settings) : Watcher(settings, start_of(settings)) {}

Watcher::Watcher(const WatchSettings& settings, Start start)
    : settings_(settings),
      checkpoints_(settings.state),
      bookmark_(settings.inputs, start.detector ? start.detector->bookmark() : ""),
      table_(open(start)),
      detector_(start.detector ? std::move(*start.detector)
                               : ChangeDetector(table_.schema(), settings.over({}))) {
  if (start.sketch) detector_.learn(*start.sketch);
  if (needs_times(detector_.options()) && !table_.time()) {
    const auto is_file = [](const std::string& path) {
      return std::filesystem::is_regular_file(path == "-" ? "/dev/stdin" : path);
    };
    if (std::ranges::any_of(settings.inputs, is_file)) {
      throw Error(
          input::about(settings.inputs[0],
                       "has no column of times, which a duration needs; name one with --time"));
    }
    tell("no column of times, so rows are timed as they arrive");
  }
  if (bookmark_.rows > 0) tell("resuming after " + counted(bookmark_.rows, "row"));
  // Or a person would take the silence of a feed's warm-up for a fault.
  if (const ChangeStatus status = detector_.status();
      !status.is_armed && ::isatty(STDERR_FILENO) != 0) {
    tell(fmt::format("watching {}; alarms can begin after a warm-up of {}",
                     input::listed(names_of(detector_.schema())),
                     counted(status.windows_to_calibrate, "window")));
  }
}

MixedTable Watcher::open(const Start& start) const {
  input::Request request = settings_.request;
  request.live = true;
  request.stop = input::stop_on_signals();
  request.skip_rows = bookmark_.rows;
  std::optional<Schema> wanted;
  if (start.detector) wanted = start.detector->schema();
  if (start.sketch) wanted = Schema{start.sketch->columns()};
  if (wanted && !wanted->name(0).empty()) check_chosen(*wanted, request);
  return {settings_.inputs, request, wanted};
}

FindingsStyle Watcher::style() const {
  const std::optional<input::Field>& time = table_.time();
  return {settings_.json, table_.has_names(),
          time ? input::notation_of(time->kind) : Notation::timestamp};
}

void Watcher::run(const Observer& observe) {
  using Seconds = std::chrono::duration<double>;
  auto last_row_at = std::chrono::steady_clock::now();
  const auto consume = [&](Batch rows, std::span<const TextColumn> texts) {
    const double arrival = Seconds(std::chrono::system_clock::now().time_since_epoch()).count();
    if (!table_.time() && needs_times(detector_.options()))
      rows.times = Column{.data = &arrival, .stride = 0};
    std::vector<Event> events = detector_.update(rows, texts);
    const auto now = std::chrono::steady_clock::now();
    if (rows.rows == 0) events = detector_.idle(Seconds(now - last_row_at).count());
    if (rows.rows > 0) last_row_at = now;
    print_events(events, detector_.schema(), style());
    if (observe) observe(rows, events);
    if (!checkpoints_) return;
    bookmark_.rows += rows.rows;
    detector_.set_bookmark(bookmark_.text());
    if (rows.rows > 0 || !events.empty()) checkpoints_->mark(!events.empty());
    checkpoints_->save_if_due(detector_);
  };
  table_.read(consume, /*with_progress=*/false);
  if (checkpoints_) checkpoints_->save_last(detector_);
  tell_totals();
}

void Watcher::tell_totals() const {
  const ChangeStatus status = detector_.status();
  tell(fmt::format("{}, {}, {}", counted(status.rows, "row"), counted(status.checks, "check"),
                   counted(status.alarms, "alarm")));
  if (status.is_armed) return;
  tell(
      fmt::format("no alarm could be raised, as the warm-up needs {} more; use a shorter --window, "
                  "or --reference",
                  counted(status.windows_to_calibrate, "window")));
}

}  // namespace densketch::cli
