#include <fmt/format.h>

#include <cctype>
#include <filesystem>
#include <memory>

#include "cli/command.hpp"
#include "model/error.hpp"
#include "model/spelling.hpp"
#include "results/atomic_file.hpp"
#include "results/named_files.hpp"
#include "results/output_guard.hpp"
#include "run/emit.hpp"
#include "spec/problem_json.hpp"

namespace textune {
namespace {

struct EmitFlags {
  std::string results;
  std::string language;
  std::string output;
  std::string case_id;
  std::string name;
  bool fallback = false;
};

// Runs of anything but ASCII letters and digits become one underscore.
std::string identifier_from(const std::string& text) {
  std::string name;
  for (const unsigned char c : text) {
    if (c < 128 && std::isalnum(c) != 0) {
      name += static_cast<char>(c);
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  if (name.ends_with('_')) name.pop_back();
  if (name.empty()) return "tuned";
  return std::isdigit(static_cast<unsigned char>(name[0])) != 0 ? "tuned_" + name : name;
}

void warn_of_changed_files(const Results& results, const std::string& origin) {
  for (const FileRecord& file : record_files(files_named_by(results.cases))) {
    if (!has_changed(file, results.files)) continue;
    fmt::print(stderr, "textune: warning: {} has changed since {} was measured; tune again\n",
               file.path, origin);
  }
}

/// A kernel that is taken as written can have a header only in its own language.
const Backend& backend_for(const EmitFlags& flags, const Results& results) {
  if (!flags.language.empty()) return *find_backend(flags.language);
  const Backend* own = nullptr;
  if (!results.cases.empty()) {
    const Problem problem = parse_problem(results.cases[0].problem);
    if (problem.has_kernel_as_written()) own = find_backend(problem.kernel->language);
  }
  return own != nullptr && own->header_language != nullptr ? *own : *all_backends().front();
}

std::filesystem::path closing_path(std::filesystem::path header) {
  return header.replace_filename(header.stem().string() + "_end" + header.extension().string());
}

int run_emit(const EmitFlags& flags) {
  const std::string name = identifier_from(
      flags.name.empty() ? std::filesystem::path(flags.output).stem().string() : flags.name);
  if (!flags.name.empty() && name != flags.name) {
    throw InputError(
        fmt::format("--name: {} can't start a C name; use {}", in_quotes(flags.name), name));
  }
  const Results results = read_results(flags.results);
  OutputGuard guard;
  guard.reads(flags.results, results);
  guard.writes(flags.output);
  warn_of_changed_files(results, flags.results);
  const Backend& backend = backend_for(flags, results);
  const Selection selection = select_for_header(results, flags.case_id, backend);
  for (const std::string& warning : selection.warnings)
    fmt::print(stderr, "textune: warning: {}\n", warning);
  if (selection.results.empty()) {
    fmt::print(stderr, "textune: {}: no variant won, so there is nothing to emit\n", flags.results);
    return exit_check_failed;
  }
  const HeaderLanguage& language = *backend.header_language;
  const std::string header = emitted_header(selection.results, language, {name, flags.fallback});
  if (flags.output.empty()) {
    fmt::print("{}", header);
    return exit_fine;
  }
  const std::string closing = closing_header(selection.results[0].problem, language, name);
  if (!closing.empty()) {
    guard.writes(closing_path(flags.output));
    write_file_atomically(closing_path(flags.output), closing);
  }
  write_file_atomically(flags.output, header);
  return exit_fine;
}

}  // namespace

Command emit_command() {
  auto flags = std::make_shared<EmitFlags>();
  std::vector<std::string> languages;
  for (const Backend* backend : all_backends()) {
    if (backend->header_language != nullptr) languages.emplace_back(backend->name());
  }
  return {
      "emit",
      "Write the winner as a header that needs nothing of textune",
      "textune emit out.json --lang cuda -o rotate.cuh",
      {{"RESULTS", "A results file", &flags->results, true},
       {"--lang",
        fmt::format("The header's language (default: your kernel's, or else {})", languages[0]),
        &flags->language, false, languages},
       {"-o,--output", "The header (default: standard output)", &flags->output},
       {"--case", "Emit the case with this id, not the winner", &flags->case_id},
       {"--name", "What the header's names start with (default: the file's name)", &flags->name},
       {"--fallback", "Hold the fallback even where the winner needs none", &flags->fallback}},
      [flags] { return run_emit(*flags); }};
}

}  // namespace textune
