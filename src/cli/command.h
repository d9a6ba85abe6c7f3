#pragma once

#include <functional>
#include <string>
#include <vector>

// Commands describe themselves as plain data. Only main.cpp pays for compiling CLI11.

namespace densketch::cli {

struct Option {
  /// Such as "-o,--output". Without a dash, it is a positional argument.
  std::string names;
  /// What the help calls its value. Empty for a flag or a positional argument.
  std::string value;
  std::string help;
  /// Called with each value that is given. An `Error` from it gets the option's name.
  std::function<void(const std::string&)> set;
  bool required = false;
  bool repeats = false;
};

struct Command {
  std::string name;
  std::string summary;
  std::string examples;
  std::vector<Option> options;
  /// Runs under the limit of `--threads`, which every command takes.
  std::function<void()> run;
};

/// Thrown by a command that has said all it had to, for an exit status other than 0.
struct Exit {
  int status;
};

Command fit_command();
Command info_command();
Command pdf_command();
Command query_command();
Command generate_command();
Command merge_command();
Command sample_command();
Command score_command();
Command diff_command();
Command watch_command();
Command plot_command();
Command convert_command();
Command simulate_command();

}  // namespace densketch::cli
