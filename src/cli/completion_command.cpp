#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <sstream>

#include "cli/command.hpp"
#include "spec/spec.hpp"

namespace textune {
namespace {

/// What may be typed for one option: its flags (none for a positional) and its known values.
struct Completion {
  std::vector<std::string> flags;
  std::vector<std::string> values;
};

std::vector<std::string> spec_words() {
  std::vector<std::string> names = suite_names();
  for (const PatternKind& pattern : pattern_kinds()) names.push_back(pattern.name);
  return names;
}

Completion completion_of(const Option& option) {
  Completion completion{.values = option.names == "SPEC" ? spec_words() : option.choices};
  std::istringstream names(option.names);
  for (std::string name; std::getline(names, name, ',');) {
    if (name.starts_with('-')) completion.flags.push_back(name);
  }
  return completion;
}

std::string bash_branches(const Command& command) {
  std::string branches;
  std::string flags = "--help";
  std::string words;
  for (const Option& option : command.options) {
    const Completion completion = completion_of(option);
    const std::string values = fmt::format("{}", fmt::join(completion.values, " "));
    if (completion.flags.empty()) words += values;
    for (const std::string& flag : completion.flags) {
      flags += " " + flag;
      if (std::holds_alternative<bool*>(option.target)) continue;
      branches += fmt::format("    {}:{}) words='{}' ;;\n", command.name, flag, values);
    }
  }
  return branches + fmt::format("    {}:*) flags='{}' words='{}' ;;\n", command.name, flags, words);
}

std::string bash_completion(const std::vector<Command>& commands) {
  std::vector<std::string> names;
  std::string branches;
  for (const Command& command : commands) {
    names.push_back(command.name);
    branches += bash_branches(command);
  }
  return fmt::format(R"script(_textune() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} flags='' words=''
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    COMPREPLY=($(compgen -W '{} --help --version' -- "$word"))
    return
  fi
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}} in
{}  esac
  if [[ $word == -* ]]; then words=$flags; fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
  # A spec may be a built-in name or a file. Elsewhere, `-o default` falls back to files.
  if [[ -n $flags && $word != -* && ${{#COMPREPLY[@]}} -gt 0 ]]; then
    local IFS=$'\n'
    COMPREPLY+=($(compgen -f -- "$word"))
  fi
}}
complete -o default -o filenames -F _textune textune
)script",
                     fmt::join(names, " "), branches);
}

std::string fish_quoted(const std::string& text) {
  std::string quoted = "'";
  for (const char letter : text) {
    if (letter == '\'' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + "'";
}

std::string fish_line(const Command& command, const Option& option) {
  const Completion completion = completion_of(option);
  if (completion.flags.empty() && completion.values.empty()) return "";
  std::string line = "complete -c textune -n '__fish_seen_subcommand_from " + command.name + "'";
  for (const std::string& flag : completion.flags) {
    line += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
  }
  if (!completion.flags.empty() && !std::holds_alternative<bool*>(option.target)) {
    line += completion.values.empty() ? " -r" : " -x";
  }
  return fmt::format("{} -a '{}' -d {}\n", line, fmt::join(completion.values, " "),
                     fish_quoted(option.help));
}

std::string fish_completion(const std::vector<Command>& commands) {
  std::string script;
  for (const Command& command : commands) {
    script += fmt::format("complete -c textune -f -n __fish_use_subcommand -a {} -d {}\n",
                          command.name, fish_quoted(command.summary));
    for (const Option& option : command.options) script += fish_line(command, option);
  }
  return script;
}

int print_completion(const std::string& shell) {
  std::vector<Command> commands = all_commands();
  std::erase_if(commands, [](const Command& command) { return command.summary.empty(); });
  if (shell == "zsh") fmt::print("autoload -Uz bashcompinit && bashcompinit\n");
  fmt::print("{}", shell == "fish" ? fish_completion(commands) : bash_completion(commands));
  return exit_fine;
}

}  // namespace

Command completion_command() {
  const auto shell = std::make_shared<std::string>();
  return {
      .name = "completion",
      .summary = "Print a script that completes textune's commands and flags in a shell",
      .example = "textune completion bash > ~/.local/share/bash-completion/completions/textune",
      .options = {{"SHELL", "The shell", shell.get(), true, {"bash", "zsh", "fish"}}},
      .run = [shell] { return print_completion(*shell); },
  };
}

}  // namespace textune
