#include "cli/report_python.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "model/error.hpp"

namespace textune {
namespace {

// `python -c` puts the current folder first on its path, where a stray numpy.py would be run.
constexpr const char* dependency_check =
    "import sys; sys.path = [p for p in sys.path if p]; from importlib.util import find_spec; "
    "sys.exit(sys.version_info < (3, 10) or not all(map(find_spec, ['matplotlib', 'jinja2'])))";
constexpr const char* report_entry =
    "import sys; sys.path = [sys.argv.pop(1)] + [p for p in sys.path if p]; "
    "from textune._report.command import main; sys.exit(main())";

std::filesystem::path program_prefix() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

/// The folder that holds the package: in a build tree or an install prefix, else in a wheel.
std::filesystem::path package_parent() {
  const std::filesystem::path prefix = program_prefix();
  const std::filesystem::path installed = prefix / "share/textune/python";
  for (const std::filesystem::path& folder : {installed, prefix.parent_path()}) {
    std::error_code unreadable;
    if (exists(folder / "textune/_report/command.py", unreadable)) return canonical(folder);
  }
  throw UnavailableError(
      fmt::format("report: textune's Python package is not in {}; install with `cmake --install` "
                  "or pip instead of copying the program alone",
                  installed.string()));
}

std::vector<std::string> python_candidates(const std::filesystem::path& package) {
  const char* chosen = std::getenv("TEXTUNE_PYTHON");
  if (chosen != nullptr && *chosen != 0) return {chosen};
  std::vector<std::string> candidates;
  const auto consider = [&](const std::filesystem::path& python) {
    if (python.is_absolute() && access(python.c_str(), X_OK) == 0 &&
        std::ranges::count(candidates, python.string()) == 0) {
      candidates.push_back(python.string());
    }
  };
  // A build tree links to the checkout's scripts/python.
  consider(package.parent_path().parent_path() / ".venv/bin/python");
  consider(program_prefix() / "bin/python3");
  const char* search_path = std::getenv("PATH");
  std::istringstream folders(search_path != nullptr ? search_path : "");
  for (std::string folder; std::getline(folders, folder, ':');) consider(folder + "/python3");
  return candidates;
}

std::vector<char*> argv_for_python(std::vector<std::string>& words) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  return argv;
}

bool can_draw(const std::string& python) {
  std::vector<std::string> words{python, "-c", dependency_check};
  posix_spawn_file_actions_t silence;
  posix_spawn_file_actions_init(&silence);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&silence, stream, "/dev/null", O_WRONLY, 0);
  }
  pid_t child = 0;
  const int error = posix_spawnp(&child, python.c_str(), &silence, nullptr,
                                 argv_for_python(words).data(), environ);
  posix_spawn_file_actions_destroy(&silence);
  int status = 0;
  return error == 0 && waitpid(child, &status, 0) == child && status == 0;
}

std::vector<std::string> report_command_line() {
  const std::filesystem::path package = package_parent();
  const std::vector<std::string> candidates = python_candidates(package);
  const auto python = std::ranges::find_if(candidates, can_draw);
  if (python != candidates.end()) return {*python, "-c", report_entry, package.string()};
  throw UnavailableError(fmt::format(
      "report needs Python 3.10 or later with matplotlib and Jinja2, and found none (tried {}); "
      "run `pip install matplotlib jinja2`, or set TEXTUNE_PYTHON to a Python that has them",
      candidates.empty() ? "python3 on PATH" : fmt::format("{}", fmt::join(candidates, ", "))));
}

}  // namespace

std::optional<std::string> missing_for_report() {
  try {
    report_command_line();
    return std::nullopt;
  } catch (const UnavailableError& error) {
    return error.what();
  }
}

int run_report_program(const std::vector<std::string>& arguments) {
  std::vector<std::string> words = report_command_line();
  words.insert(words.end(), arguments.begin(), arguments.end());
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0].c_str(), nullptr, nullptr,
                                 argv_for_python(words).data(), environ);
  if (error != 0)
    throw UnavailableError(fmt::format("can't run {}: {}", words[0], std::strerror(error)));
  // Ctrl-C ends Python, and this process stays to remove what that left behind.
  const auto on_interrupt = std::signal(SIGINT, SIG_IGN);
  int status = 0;
  waitpid(child, &status, 0);
  std::signal(SIGINT, on_interrupt);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace textune
