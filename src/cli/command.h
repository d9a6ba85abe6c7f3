#pragma once

#include <functional>
#include <string>
#include <vector>

// Commands describe themselves as plain data. Only main.cpp pays for compiling CLI11.

namespace densketch::cli {

struct Option {
  /// Such as "-o,--output". Without a dash, it is a positional argument.
  std::string names;
  /// What the help calls its value. Empty for a flag, or for a positional path. Completion goes by
  /// it too: "yes|no", in lower case, lists the choices, and FILE or MODEL begins a path.
  std::string value;
  std::string help;
  /// Called with each value that is given. An `Error` from it gets the option's name.
  std::function<void(const std::string&)> set;
  bool required = false;
  bool repeats = false;
  /// The heading that the help lists it under.
  std::string group = "OPTIONS";

  bool is_positional() const { return !names.starts_with('-'); }
};

struct Command {
  std::string name;
  std::string summary;
  /// Lines for a shell. They read only files that the examples of `simulate` and `fit` write.
  std::vector<std::string> examples;
  /// A positional argument comes first.
  std::vector<Option> options;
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
Command completion_command();

/// Each takes `--threads` as well, and runs under that limit.
std::vector<Command> all_commands();

}  // namespace densketch::cli
