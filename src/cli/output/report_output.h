#pragma once

#include <optional>
#include <string>

#include "cli/command.h"
#include "report/page.h"

namespace densketch::cli {

/// The options of a command that can write a report.
struct ReportOutput {
  std::optional<std::string> path;
  picture::Style style;

  /// Fails at once if the file could not be written.
  Option path_option();
  Option smooth_option();
  Option scale_option();

  void write(const report::Heading& heading, const report::Scene& scene) const;
};

/// What a report calls a file. Reports get passed round, so its folder is left out.
std::string title_of(const std::string& path);

}  // namespace densketch::cli
