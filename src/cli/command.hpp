#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace textune {

enum ExitStatus { exit_fine = 0, exit_check_failed = 1, exit_bad_input = 2, exit_unavailable = 3 };

struct Option {
  std::string names;  ///< "-o,--output", or "SPEC" for a positional.
  std::string help;
  std::variant<bool*, std::string*, std::vector<std::string>*, std::optional<double>*,
               std::optional<std::int64_t>*>
      target;
  bool required = false;
  std::vector<std::string> choices;
};

/// A subcommand as plain data, so that only main.cpp needs the option parser.
/// The build lists the commands: NAME_command.cpp defines `Command NAME_command()`.
struct Command {
  std::string name;
  std::string summary;  ///< An empty summary marks a command that users don't call.
  std::string example;
  std::vector<Option> options;
  /// Runs the command and returns its exit status. The function owns what the options point to, and
  /// may throw InputError or UnavailableError.
  std::function<int()> run;
};

std::vector<Command> all_commands();

}  // namespace textune
