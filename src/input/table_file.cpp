#include "input/table_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "densketch/error.h"
#include "input/ledger.h"
#include "input/pipeline.h"
#include "input/survey.h"
#include "input/text.h"

namespace densketch::input {
namespace {

/// A reader gives each column once, though one may be wanted both as a number and as a category.
Scan scan_with_repeats(Reader& reader, const std::vector<Field>& fields) {
  std::vector<Field> distinct;
  std::vector<std::size_t> places;
  for (const Field& field : fields) {
    const auto known = std::ranges::find(distinct, field.position, &Field::position);
    places.push_back(static_cast<std::size_t>(known - distinct.begin()));
    if (known == distinct.end()) distinct.push_back(field);
    distinct[places.back()].is_category |= field.is_category;
  }
  if (distinct.size() == fields.size()) return reader.scan(fields);
  return [scan = reader.scan(distinct), places] {
    std::optional<Task> task = scan();
    if (!task) return task;
    task->decode = [decode = std::move(task->decode), places] {
      Chunk chunk = decode();
      const std::vector<RawColumn> columns = std::exchange(chunk.columns, {});
      if (columns.empty()) return chunk;
      for (const std::size_t place : places) chunk.columns.push_back(columns[place]);
      return chunk;
    };
    return task;
  };
}

/// Turns indices among a chunk's unbroken rows into indices among all of them.
std::vector<std::size_t> past_broken(const Chunk& chunk, std::span<const std::size_t> rows) {
  std::vector<std::size_t> shifted(rows.begin(), rows.end());
  std::size_t passed = 0;
  for (std::size_t& row : shifted) {
    while (passed < chunk.broken.size() && chunk.broken[passed] <= row + passed) ++passed;
    row += passed;
  }
  return shifted;
}

std::vector<std::size_t> first_rows(std::size_t count) {
  std::vector<std::size_t> rows(count);
  std::iota(rows.begin(), rows.end(), std::size_t{0});
  return rows;
}

/// A scan of whole rows, whose chunks have these fields as well.
Scan with_fields(Scan scan, const Origin& origin) {
  return [scan = std::move(scan), &origin] {
    std::optional<Task> task = scan();
    if (!task) return task;
    task->decode = [decode = std::move(task->decode), &origin] {
      Chunk chunk = decode();
      if (chunk.rows == chunk.broken.size() || chunk.fatal) return chunk;
      // A sound row stands in for each broken one, which will be blanked.
      std::vector<std::size_t> rows = first_rows(chunk.rows);
      const std::size_t sound = past_broken(chunk, first_rows(1))[0];
      for (const std::size_t row : chunk.broken) rows[row] = sound;
      const Records records = chunk.keep(rows);
      Chunk parsed = origin.unpacker.decode(records, origin.fields);
      chunk.columns = std::move(parsed.columns);
      chunk.fatal = std::move(parsed.fatal);
      const std::tuple owners(chunk.owner, records, parsed.owner);
      chunk.owner = std::make_shared<decltype(owners)>(owners);
      return chunk;
    };
    return task;
  };
}

/// The numbers of a chunk's unbroken rows.
std::vector<std::vector<double>> numbers_of(const Chunk& chunk) {
  std::vector<std::vector<double>> columns;
  if (chunk.columns.empty()) return columns;
  const auto rows = past_broken(chunk, first_rows(chunk.rows - chunk.broken.size()));
  for (const RawColumn& column : chunk.columns) {
    std::ranges::transform(rows, columns.emplace_back(rows.size()).begin(),
                           [&](std::size_t row) { return column.numbers[row]; });
  }
  return columns;
}

}  // namespace

TableFile::TableFile(const std::string& path, const Request& request)
    : path_(path),
      request_(request),
      source_(path, request),
      reader_(open_reader(source_, request)),
      notes_(layout().notes) {
  check_width(layout().names.size());
}

void TableFile::find_late_columns() {
  if (!std::exchange(is_layout_complete_, true)) reader_->find_late_columns();
  check_width(layout().names.size());
}

std::optional<std::size_t> TableFile::find(const std::string& name) {
  const std::vector<std::string>& names = layout().names;
  if (find_name(name, names).empty()) find_late_columns();
  const std::vector<std::size_t> matches = find_name(name, names);
  if (matches.size() == 1) return matches.front();
  if (matches.size() > 1) {
    throw Error(fmt::format("{} could be column {} or {}", in_quotes(name),
                            in_quotes(names[matches[0]]), in_quotes(names[matches[1]])));
  }
  const std::size_t position = parsed<std::size_t>(name).value_or(0);
  if (position >= 1 && position <= names.size()) return position - 1;
  return std::nullopt;
}

std::size_t TableFile::position_of(const std::string& name) {
  if (const auto position = find(name)) return *position;
  const std::string advice =
      layout().named ? suggestion(name, layout().names)
                     : fmt::format("with no header, columns go by position, from 1 to {}",
                                   layout().names.size());
  throw Error(fmt::format("no column {}; {}", in_quotes(name), advice));
}

std::vector<Field> TableFile::survey(const std::vector<std::size_t>& positions) {
  std::vector<std::size_t> fresh;
  for (const std::size_t position : positions) {
    if (surveyed_.try_emplace(position).second) fresh.push_back(position);
  }
  for (const Field& field : survey_columns(source_, *reader_, fresh, request_)) {
    surveyed_[field.position] = field;
  }

  std::vector<Field> fields;
  fields.reserve(positions.size());
  for (const std::size_t position : positions) fields.push_back(surveyed_[position]);
  return fields;
}

void TableFile::read(const std::vector<Field>& fields, std::uint64_t& to_skip,
                     const Consumer& consume) {
  const auto pass_on = [&](const Chunk& chunk, std::optional<double> progress,
                           const std::string& warning) {
    const std::size_t first = std::min<std::uint64_t>(to_skip, chunk.rows);
    to_skip -= first;
    Rows rows = rows_of(chunk, fields, first);
    if (!warning.empty()) rows.warning = about(path_, warning);
    if (rows.rows > 0 || request_.live) consume(std::move(rows), progress);
  };
  read_chunks([&] { return scan_with_repeats(*reader_, fields); }, fields, pass_on);
}

void TableFile::read_whole(const std::vector<Field>& fields, std::optional<std::size_t> label,
                           const WholeConsumer& consume) {
  const auto origin = std::make_shared<Origin>(path_, layout(), reader_->unpacker(), fields);
  if (label) origin->label = Field{.name = layout().names[*label], .position = *label};
  if (layout().is_other_dialect) origin->respelled = survey(layout().positions());

  const auto pass_on = [&](const Chunk& chunk, std::optional<double> progress,
                           const std::string& /*warning*/) {
    if (chunk.rows == chunk.broken.size()) return;
    const auto keep = [&](auto rows) { return chunk.keep(past_broken(chunk, rows)); };
    consume({origin, chunk.rows - chunk.broken.size(), keep, numbers_of(chunk)}, progress);
  };
  if (request_.purpose == Purpose::answer) {
    read_chunks([&] { return with_fields(reader_->scan_whole(), *origin); }, fields, pass_on);
  } else {
    read_chunks([&] { return reader_->scan_whole(); }, {}, pass_on);
  }
}

void TableFile::read_chunks(const std::function<Scan()>& start, const std::vector<Field>& fields,
                            const ChunkConsumer& consume) {
  if (source_.reached_limit()) {
    notes_.push_back(fmt::format("judged the columns by the first {} MB of the pipe",
                                 max_look_ahead / 1'000'000));
  }
  source_.rewind();
  source_.stop_keeping();
  const Scan scan = start();
  Ledger ledger(layout(), request_.strict);

  const auto prepare = [&](Work& work) {
    work.chunk = work.task.decode();
    work.damage = make_numbers(work.chunk, fields, request_);
  };
  const auto deliver = [&](const Work& work) {
    const bool was_sound = ledger.is_sound();
    ledger.add(work.chunk, work.damage);
    notes_.insert(notes_.end(), work.chunk.notes.begin(), work.chunk.notes.end());
    consume(work.chunk, work.task.progress, was_sound ? ledger.note() : "");
  };
  // The pipeline is drained whenever a feed runs dry, so that no rows wait behind a blocked thread.
  for (bool is_over = false; !is_over;) {
    bool is_paused = false;
    const auto until_dry = [&]() -> std::optional<Task> {
      if (is_paused) return std::nullopt;
      std::optional<Task> task = source_.is_abandoned() ? std::nullopt : scan();
      is_over = !task;
      is_paused = source_.is_dry();
      return task;
    };
    run_pipeline(until_dry, prepare, deliver);
    if (!is_over) source_.wait();
  }

  ledger.check();
  if (const std::string note = ledger.note(); !note.empty()) notes_.push_back(note);
}

}  // namespace densketch::input
