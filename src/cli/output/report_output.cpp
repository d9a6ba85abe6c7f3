#include "cli/output/report_output.h"

#include <filesystem>

#include "cli/arguments/options.h"
#include "cli/output/console.h"
#include "densketch/error.h"
#include "input/text.h"
#include "store/atomic_file.h"

namespace densketch::cli {

Option ReportOutput::path_option() {
  const auto set = [this](const std::string& text) {
    const std::string lower = input::lowercase(text);
    if (text != "-" && !lower.ends_with(".html") && !lower.ends_with(".htm")) {
      throw Error("a report is a web page, and " + input::in_quotes(text) +
                  " does not end in .html");
    }
    check_writable(text);
    path = text;
  };
  return {"-o,--output", "FILE.html", "Write a report: one page, which needs no network", set};
}

Option ReportOutput::smooth_option() {
  return {"--smooth", "FACTOR", "Average away more detail, or less; 0 for none (default: 1)",
          [this](const std::string& text) {
            style.smooth = parse_number(text);
            style.check();
          }};
}

Option ReportOutput::scale_option() {
  return {"--scale", "auto|linear|log", "How axes are spaced (default: log-like for heavy tails)",
          [this](const std::string& text) { style.spacing = picture::parse_spacing(text); }};
}

void ReportOutput::write(const report::Heading& heading, const report::Scene& scene) const {
  const std::string page = report::report_page(heading, scene);
  const std::string target = path.value_or("-");
  target == "-" ? print(page) : replace_file(target, page);
}

std::string title_of(const std::string& path) {
  return path == "-" ? "standard input" : std::filesystem::path(path).filename().string();
}

}  // namespace densketch::cli
