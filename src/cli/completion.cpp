#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <memory>

#include "cli/command.h"
#include "cli/output/console.h"
#include "densketch/error.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

using Words = std::vector<std::string_view>;

Words spellings_of(const Option& option) { return input::split(option.names, ','); }

/// The words that an option's value may be, with spaces between them.
std::string choices_of(const Option& option) {
  std::string words = option.value;
  if (words.empty() || std::islower(words.front()) == 0) return {};
  std::ranges::replace(words, '|', ' ');
  return words;
}

bool takes_a_path(const Option& option) {
  return option.is_positional()
             ? option.value.empty()
             : option.value.starts_with("FILE") || option.value.starts_with("MODEL");
}

/// With a backslash before each of the special characters.
std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) result += '\\';
    result += letter;
  }
  return result;
}

std::string bash_offer(const Option& option) {
  return takes_a_path(option) ? "compopt -o default" : "words='" + choices_of(option) + "'";
}

std::string bash_cases(const Command& command) {
  std::string cases;
  std::string names = "--help";
  for (const Option& option : command.options) {
    if (option.is_positional()) continue;
    std::vector<std::string> patterns;
    for (const std::string_view name : spellings_of(option)) {
      patterns.push_back(fmt::format("'{} {}'", command.name, name));
      names += fmt::format(" {}", name);
    }
    if (option.value.empty()) continue;
    cases += fmt::format("    {}) {} ;;\n", fmt::join(patterns, " | "), bash_offer(option));
  }
  return cases + fmt::format("    '{} '*) if [[ $word == -* ]]; then words='{}'; else {}; fi ;;\n",
                             command.name, names, bash_offer(command.options.front()));
}

std::string bash_script(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += command.name + " ";
    cases += bash_cases(command);
  }
  return fmt::format(R"(_densketch() {{
  local word=$2 previous=$3 words=
  # Bash cuts --name=value into three words.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  case "${{COMP_WORDS[*]:1:(COMP_CWORD > 1)}} $previous" in
    ' '*) words='{}--help --version' ;;
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -F _densketch densketch
)",
                     names, cases);
}

std::string zsh_specs(const Option& option) {
  const std::string choices = choices_of(option);
  const std::string offer = takes_a_path(option) ? "_files"
                            : choices.empty()    ? " "
                                                 : "(" + choices + ")";
  const std::string_view repeats = option.repeats ? "*" : "";
  if (option.is_positional())
    return fmt::format(" \\\n      \"{}:{}:{}\"", repeats, option.names, offer);
  const bool is_flag = option.value.empty();
  std::string specs;
  for (const std::string_view name : spellings_of(option)) {
    const std::string_view joint = is_flag ? "" : name.starts_with("--") ? "=" : "+";
    specs += fmt::format(" \\\n      \"{}{}{}[{}]{}\"", repeats, name, joint,
                         escaped(option.help, "[]\"$`"),
                         is_flag ? "" : ":" + escaped(option.value, ":") + ":" + offer);
  }
  return specs;
}

std::string zsh_script(const std::vector<Command>& commands) {
  std::string described;
  std::string cases;
  for (const Command& command : commands) {
    described += fmt::format("\n    \"{}:{}\"", command.name, escaped(command.summary, "\"$`"));
    cases += fmt::format("    {}) _arguments '--help[Print help and examples]'", command.name);
    for (const Option& option : command.options) cases += zsh_specs(option);
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef densketch
_densketch() {{
  local -a described=({})
  if ((CURRENT == 2)); then
    _describe command described
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
# Loaded from fpath, this file is itself the function.
if [[ $funcstack[1] == _densketch ]]; then _densketch "$@"; else compdef _densketch densketch; fi
)",
                     described, cases);
}

std::string fish_arguments(const Option& option) {
  std::string arguments;
  if (!option.is_positional()) {
    for (const std::string_view name : spellings_of(option)) {
      arguments += name.starts_with("--") ? fmt::format(" -l {}", name.substr(2))
                                          : fmt::format(" -s {}", name.substr(1));
    }
    arguments += fmt::format(" -d '{}'", escaped(option.help, "'"));
    if (option.value.empty()) return arguments;
    arguments += " -r";
  }
  return arguments + (takes_a_path(option) ? " -F" : " -f -a '" + choices_of(option) + "'");
}

std::string fish_script(const std::vector<Command>& commands) {
  std::string script =
      "complete -c densketch -l help -d 'Print help and examples'\n"
      "complete -c densketch -n __fish_use_subcommand -l version\n";
  for (const Command& command : commands) {
    script += fmt::format("complete -c densketch -n __fish_use_subcommand -f -a {} -d '{}'\n",
                          command.name, escaped(command.summary, "'"));
    for (const Option& option : command.options) {
      script += fmt::format("complete -c densketch -n '__fish_seen_subcommand_from {}'{}\n",
                            command.name, fish_arguments(option));
    }
  }
  return script;
}

std::string script_for(const std::string& shell) {
  if (shell == "bash") return bash_script(all_commands());
  if (shell == "zsh") return zsh_script(all_commands());
  if (shell == "fish") return fish_script(all_commands());
  throw Error(input::in_quotes(shell) + " is not bash, zsh or fish");
}

}  // namespace

Command completion_command() {
  const auto script = std::make_shared<std::string>();
  return {
      .name = "completion",
      .summary = "Print a script with which a shell completes commands and options",
      .examples = {"densketch completion bash > densketch.bash && source densketch.bash",
                   "densketch completion zsh > _densketch  # for a folder in $fpath",
                   "densketch completion fish > densketch.fish  # for ~/.config/fish/completions"},
      .options = {{.names = "SHELL",
                   .value = "bash|zsh|fish",
                   .help = "One of bash, zsh and fish",
                   .set = [script](const std::string& text) { *script = script_for(text); },
                   .required = true}},
      .run = [script] { print(*script); }};
}

}  // namespace densketch::cli
