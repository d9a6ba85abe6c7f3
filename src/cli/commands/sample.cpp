#include "densketch/sample.h"

#include <fmt/format.h>

#include <memory>

#include "cli/arguments/options.h"
#include "cli/command.h"
#include "cli/output/console.h"
#include "cli/output/progress.h"
#include "cli/output/table_output.h"
#include "input/table.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

struct SampleSettings {
  std::vector<std::string> inputs;
  input::Request request{.purpose = input::Purpose::sample};
  SampleOptions options;
  bool components = false;
  Destination destination;
};

void check_options(const SampleSettings& settings) {
  if (settings.options.method == SampleMethod::emr) return;
  if (settings.components) throw Error("--components needs --method emr");
  if (settings.options.mixtures > 0) throw Error("--mixtures needs --method emr");
}

input::KeptRows read_candidates(input::Table& table, Sampler& sampler) {
  input::KeptRows kept;
  Progress progress;
  table.read_whole([&](const input::PassingRows& rows, std::optional<double> share) {
    const std::uint64_t first = sampler.seen();
    kept.add(rows, sampler.offer(rows.count), first);
    if (kept.size() > 2 * sampler.capacity()) kept.retain(sampler.candidates());
    progress.add(rows.count, share);
  });
  kept.retain(sampler.candidates());
  return kept;
}

void add_column(input::WholeTable& table, const std::string& wanted,
                const std::vector<double>& numbers) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const input::WholeColumn& column : table) names.push_back(column.name);
  const std::string name = unused_name(wanted, names);
  if (name != wanted) {
    tell(fmt::format("the table has a column \"{}\", so the added one is \"{}\"", wanted, name));
  }
  table.push_back(input::column_of_numbers(name, numbers));
}

void add_components(input::WholeTable& table, const Sample& sample) {
  for (const std::size_t axis : {0, 1}) {
    std::vector<double> scores;
    scores.reserve(sample.components.size());
    for (const auto& components : sample.components) scores.push_back(components.at(axis));
    add_column(table, fmt::format("pc{}", axis + 1), scores);
  }
}

void sample(const SampleSettings& settings) {
  check_options(settings);
  refuse_overwriting(settings.destination.path, settings.inputs);
  Sampler sampler(settings.options);
  ByteOutput output(settings.destination);
  input::Table table(settings.inputs, settings.request);
  input::KeptRows kept = read_candidates(table, sampler);
  if (kept.size() == 0) throw Error(input::about(source_of(settings.inputs), "has no rows"));

  const Sample chosen = sampler.choose(batch_of(kept.numbers(settings.request), kept.size()),
                                       kept.classes(settings.request));
  kept.retain(chosen.positions);
  input::WholeTable rows = kept.whole();
  if (settings.options.method == SampleMethod::coreset) add_column(rows, "weight", chosen.weights);
  if (settings.components) add_components(rows, chosen);
  const std::size_t guarded = output.write(std::move(rows), settings.request.verbatim);
  output.finish();

  tell_each(table.notes());
  if (guarded > 0) {
    tell(fmt::format("escaped {} that a spreadsheet or a terminal would run; --verbatim does not",
                     input::counted(guarded, "cell")));
  }
  if (sampler.seen() < settings.options.size) {
    tell(fmt::format("the table has only {}", input::counted(sampler.seen(), "row")));
  }
}

std::vector<Option> sample_options(SampleSettings& settings) {
  SampleOptions& options = settings.options;
  return with_input_options(
      {inputs_argument(settings.inputs),
       {.names = "-n,--rows",
        .value = "N",
        .help = "How many rows to choose",
        .set = [&](const std::string& text) { options.size = parse_count(text); },
        .required = true},
       {"--method", "balanced|coreset|uniform|emr", "How to choose them (default: balanced)",
        [&](const std::string& text) { options.method = parse_sample_method(text); }},
       {"--label", "COL", "The column of classes, each of which is to get its share",
        [&](const std::string& text) { settings.request.label = text; }},
       flag("--components", "With emr, add the two principal components, pc1 and pc2",
            settings.components),
       {"--mixtures", "K",
        "With emr, the Gaussians in the mixture (default: one a class, or by BIC)",
        [&](const std::string& text) { options.mixtures = parse_count(text); }},
       {"--pool", "ROWS", "The rows kept to choose from (default: 16 to 64 times N)",
        [&](const std::string& text) { options.pool = parse_count(text); }},
       flag("--verbatim",
            "Leave cells such as =1+1 as they are, though a spreadsheet would run them",
            settings.request.verbatim),
       seed_option(options.seed),
       settings.destination.path_option(),
       settings.destination.json_option()},
      settings.request);
}

}  // namespace

Command sample_command() {
  const auto settings = std::make_shared<SampleSettings>();
  return {.name = "sample",
          .summary = "Choose real rows that stand in for a table, in one pass",
          .examples =
              {"densketch sample requests.csv -n 1000 -o few.csv",
               "densketch sample scan.pcap -n 500 -c bytes,dst_port --label protocol",
               "densketch simulate requests -n 1e5 | densketch sample - -n 100 --method coreset"},
          .options = sample_options(*settings),
          .run = [settings] { sample(*settings); }};
}

}  // namespace densketch::cli
