#include <memory>

#include "cli/arguments/options.h"
#include "cli/command.h"
#include "cli/output/console.h"
#include "cli/output/table_output.h"
#include "input/table.h"

namespace densketch::cli {
namespace {

struct ConvertSettings {
  std::vector<std::string> inputs;
  input::Request request{.purpose = input::Purpose::copy};
  Destination destination;
};

void convert(const ConvertSettings& settings) {
  refuse_overwriting(settings.destination.path, settings.inputs);
  input::Table table(settings.inputs, settings.request);
  TableOutput output(settings.destination, table.columns());
  table.read(
      [&](const input::Rows& rows, std::optional<double> share) { output.write(rows, share); });
  output.finish();
  tell_each(table.notes());
}

}  // namespace

Command convert_command() {
  const auto settings = std::make_shared<ConvertSettings>();
  return {.name = "convert",
          .summary = "Write a table as densketch reads it",
          .examples = {"densketch convert later.parquet | head",
                       "densketch convert scan.pcap -c time,src_ip,bytes -o packets.parquet",
                       "densketch convert scan.pcap --flows"},
          .options = with_input_options(
              {inputs_argument(settings->inputs), settings->destination.path_option(),
               settings->destination.json_option()},
              settings->request),
          .run = [settings] { convert(*settings); }};
}

}  // namespace densketch::cli
