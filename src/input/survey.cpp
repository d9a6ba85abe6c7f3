#include "input/survey.h"

#include <algorithm>

#include "base/threads.h"
#include "input/cells/census.h"
#include "input/ledger.h"

namespace densketch::input {
namespace {

struct Candidate {
  Field field;
  Census census = {};

  void conclude(const Layout& layout, const Request& request) {
    field.kind = census.kind();
    field.mixed = census.is_mixed();
    field.example = census.first_text();
    const bool is_date = is_calendar(field.kind);
    const Convention declared = is_date ? request.dates : request.decimals;
    field.convention = declared != Convention::unknown
                           ? declared
                           : census.convention(is_date ? Convention::unknown : layout.decimals);
  }

  bool is_settled() const {
    const bool is_in_doubt =
        field.convention == Convention::unknown && census.has_ambiguous_cells();
    return field.kind == Kind::text || (field.kind != Kind::empty && !is_in_doubt);
  }
};

/// Reads at most `chunks` from the top, for the candidates that are not settled, until all are.
void examine(Source& source, Reader& reader, std::vector<Candidate>& candidates,
             const Request& request, std::size_t chunks) {
  std::vector<Candidate*> open;
  std::vector<Field> fields;
  for (Candidate& candidate : candidates) {
    if (candidate.is_settled()) continue;
    candidate = {{.name = candidate.field.name, .position = candidate.field.position}};
    open.push_back(&candidate);
    fields.push_back({.position = candidate.field.position});
  }
  if (open.empty()) return;

  source.rewind();
  const Scan scan = reader.scan(fields);
  Ledger ledger(reader.layout(), /*strict=*/false);
  for (; chunks > 0 && source.may_look_ahead(); --chunks) {
    const std::optional<Task> task = scan();
    if (!task) break;
    const Chunk chunk = task->decode();
    ledger.add(chunk);
    if (chunk.rows == 0) continue;
    for_each_task(open.size(), [&](std::size_t i) {
      if (open[i]->is_settled()) return;
      open[i]->census.add(chunk.columns[i], request.missing);
      open[i]->conclude(reader.layout(), request);
    });
    if (std::ranges::all_of(open, &Candidate::is_settled)) break;
  }
}

}  // namespace

std::vector<Field> survey_columns(Source& source, Reader& reader,
                                  const std::vector<std::size_t>& positions,
                                  const Request& request) {
  std::vector<Candidate> candidates;
  candidates.reserve(positions.size());
  for (const std::size_t position : positions) {
    const Layout& layout = reader.layout();
    // A column of numbers may prove empty. A copy keeps it even so, and a feed may yet fill it.
    const bool is_taken_as_declared =
        !layout.declared.empty() && (layout.declared[position].kind != Kind::number ||
                                     source.is_feed() || request.purpose == Purpose::copy);
    candidates.push_back({is_taken_as_declared
                              ? layout.declared[position]
                              : Field{.name = layout.names[position], .position = position}});
  }
  // In two rounds, so that the long one decodes only the columns that need it.
  examine(source, reader, candidates, request, 1);
  examine(source, reader, candidates, request, SIZE_MAX);

  std::vector<Field> fields(candidates.size());
  std::ranges::transform(candidates, fields.begin(), &Candidate::field);
  return fields;
}

}  // namespace densketch::input
