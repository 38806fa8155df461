#include <fmt/format.h>

#include <future>
#include <memory>

#include "cli/gate_flags.hpp"
#include "cli/remedy.hpp"
#include "compare/code_comparison.hpp"
#include "data/input_file.hpp"
#include "results/history_store.hpp"

namespace textune {
namespace {

struct CompareFlags {
  std::string base;
  std::string candidate;
  std::optional<std::int64_t> window;
  bool allow_different_devices = false;
  GateFlags gate;
};

Comparison compare_with_history(const CompareFlags& flags, const GateOptions& options) {
  const Results results = read_results(flags.candidate);
  OutputGuard guard;
  guard.reads(flags.base);
  guard.reads(flags.candidate, results);
  flags.gate.claim_files(guard);
  const RunSummary candidate = summarise_run(results, flags.candidate);
  const std::vector<RunSummary> past = runs_on_devices_of(candidate, read_history(flags.base));
  if (past.empty()) throw file_error(flags.base, "holds no run; add one with history --add");
  Comparison comparison = compare_runs(past, candidate, options);
  const auto window = std::span(past).last(std::min(options.window, past.size()));
  comparison.notes.push_back(
      window.size() == 1 ? fmt::format("The base is the run of commit {}.", window.back().commit)
                         : fmt::format("The base is the last {} runs, from commit {} to {}.",
                                       window.size(), window.front().commit, window.back().commit));
  comparison.remedy = remedy_for_compare(comparison, {flags.base}, {flags.candidate, &results});
  return comparison;
}

Comparison compare_code_files(const CompareFlags& flags, const GateOptions& options) {
  if (kind_of_file(flags.candidate) == FileKind::results) {
    throw file_error(flags.candidate,
                     "holds times, and {} holds the compiler's facts; give two files "
                     "of `check -o`, or two of results",
                     flags.base);
  }
  OutputGuard guard;
  guard.reads(flags.base);
  guard.reads(flags.candidate);
  flags.gate.claim_files(guard);
  return compare_code(read_code_facts(flags.base), read_code_facts(flags.candidate), options);
}

Comparison compare_two_files(const CompareFlags& flags, const GateOptions& options) {
  if (flags.window) {
    throw file_error(flags.base, "is not a history, which --window needs; leave --window out");
  }
  if (kind_of_file(flags.base) == FileKind::code_facts) return compare_code_files(flags, options);
  // Parsing is nearly all of the work on large files.
  auto parsing = std::async([&] { return read_results(flags.candidate); });
  const Results base = read_results(flags.base);
  const Results candidate = parsing.get();
  OutputGuard guard;
  guard.reads(flags.base, base);
  guard.reads(flags.candidate, candidate);
  flags.gate.claim_files(guard);
  Comparison comparison = compare_results(base, candidate, options, flags.base, flags.candidate);
  comparison.remedy =
      remedy_for_compare(comparison, {flags.base, &base}, {flags.candidate, &candidate});
  return comparison;
}

int run_compare(const CompareFlags& flags) {
  GateOptions options = flags.gate.options();
  options.allow_different_devices = flags.allow_different_devices;
  if (flags.window && *flags.window < 1)
    throw InputError(fmt::format("--window: {} runs are too few; give 1 or more", *flags.window));
  if (flags.window) options.window = *flags.window;
  return flags.gate.publish(is_history(flags.base) ? compare_with_history(flags, options)
                                                   : compare_two_files(flags, options));
}

}  // namespace

Command compare_command() {
  const auto flags = std::make_shared<CompareFlags>();
  Command command{
      .name = "compare",
      .summary = "Fail if a case got slower, spills, broke or went missing",
      .example = "textune compare base.json new.json --threshold 10% --markdown summary.md",
      .options = {{"BASE", "Earlier results, a history, or the facts of check -o", &flags->base,
                   true},
                  {"NEW", "The results or facts to judge", &flags->candidate, true},
                  {"--window",
                   "How many of a case's last ok runs in a history are its base (default 10)",
                   &flags->window},
                  {"--allow-different-devices", "Compare times from different models of device",
                   &flags->allow_different_devices}},
      .run = [flags] { return run_compare(*flags); }};
  flags->gate.add_to(command.options);
  return command;
}

}  // namespace textune
