#include <fmt/format.h>

#include <memory>

#include "cli/command.hpp"
#include "compare/history_series.hpp"
#include "compare/thresholds.hpp"
#include "data/input_file.hpp"
#include "results/history_store.hpp"
#include "results/output_guard.hpp"

namespace textune {
namespace {

struct HistoryFlags {
  std::string store;
  std::string results;
  std::string commit;
  std::string pattern = "*";
  std::string threshold = "5%";
  bool json = false;
};

void add_run_to_history(const HistoryFlags& flags) {
  if (flags.results.empty() || flags.commit.empty()) {
    throw InputError(
        "--add and --commit go together; give --add RESULTS.json --commit $(git rev-parse HEAD)");
  }
  const Results results = read_results(flags.results);
  OutputGuard guard;
  guard.reads(flags.results, results);
  guard.writes(flags.store, FileKind::history);
  RunSummary run = summarise_run(results, flags.results);
  if (run.cases.empty()) throw file_error(flags.results, "has no cases; add a run that has");
  run.commit = flags.commit;
  append_to_history(flags.store, run);
  fmt::print(stderr, "Added commit {} to {}.\n", run.commit, flags.store);
}

void show_history(const HistoryFlags& flags) {
  const HistoryQuery query{flags.pattern, parse_threshold(flags.threshold, "--threshold")};
  const std::vector<RunSummary> runs = read_history(flags.store);
  const std::vector<HistorySeries> series = history_series(runs, query);
  if (series.empty() && flags.pattern != "*") {
    throw file_error(flags.store, "no case matches {}; * stands for any text",
                     json_quoted(flags.pattern));
  }
  if (flags.json) return fmt::print("{}", history_json(series));
  fmt::print("{} holds {} run{}.\n{}", flags.store, runs.size(), runs.size() == 1 ? "" : "s",
             history_text(series));
}

}  // namespace

Command history_command() {
  const auto flags = std::make_shared<HistoryFlags>();
  return {
      .name = "history",
      .summary = "Add a run to a history, or find the commits where times changed",
      .example = "textune history history.jsonl --add new.json --commit 4f2a9c1",
      .options = {{"STORE", "The history file", &flags->store, true},
                  {"--add", "Results to append; the file is created if need be", &flags->results},
                  {"--commit", "The commit that those results measured", &flags->commit},
                  {"--case", "Show only the cases that match this pattern", &flags->pattern},
                  {"--threshold", "The smallest change to show (default 5%)", &flags->threshold},
                  {"--json", "Print every series and its changes as JSON", &flags->json}},
      .run = [flags] {
        const bool adding = !flags->results.empty() || !flags->commit.empty();
        (adding ? add_run_to_history : show_history)(*flags);
        return exit_fine;
      }};
}

}  // namespace textune
