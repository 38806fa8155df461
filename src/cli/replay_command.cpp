#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>

#include "cli/spec_options.hpp"
#include "cli/strategy_option.hpp"
#include "data/recorded_space.hpp"
#include "model/error.hpp"
#include "results/results.hpp"

namespace textune {
namespace {

struct ReplayArguments {
  std::string space;
  std::optional<std::int64_t> budget;
  std::optional<std::int64_t> seed;
  std::string minimise;
  std::string maximise;
  StrategyOption strategy;
  bool json = false;
};

int run_replay(const ReplayArguments& arguments) {
  const std::int64_t budget = arguments.budget.value_or(200);
  if (budget < 1) {
    throw InputError(fmt::format("--budget {}: give a count of evaluations above 0", budget));
  }
  if (!arguments.minimise.empty() && !arguments.maximise.empty()) {
    throw InputError(
        "--minimise and --maximise are both given; a search has one goal, so keep one");
  }
  const RecordedFile file = read_recorded_file(
      arguments.space, {arguments.minimise + arguments.maximise, !arguments.maximise.empty()});
  say_reading(file.reading);
  const tuner::RecordedSpace& recorded = file.recorded;
  const std::vector<std::size_t> visited =
      tuner::replay(recorded,
                    {.strategy = arguments.strategy.strategy(),
                     .seed = static_cast<std::uint64_t>(arguments.seed.value_or(1))},
                    budget);
  const std::optional<std::size_t> best = tuner::cheapest(recorded, visited);
  const std::string value = best ? fmt::to_string(file.values[*best]) : "null";
  const std::string time_ms =
      best && file.units_per_ms ? fmt::to_string(file.values[*best] / *file.units_per_ms) : "null";
  const double score = tuner::score(recorded, visited);
  if (arguments.json) {
    fmt::print(R"({{"visited": [{}], "rows": {}, "best_row": {}, "best_time_ms": {}, "score": {}, )"
               R"("column": {}, "best_value": {}}})"
               "\n",
               fmt::join(visited, ", "), recorded.costs.size(),
               best ? fmt::to_string(*best) : "null", time_ms, score, json_quoted(file.goal.column),
               value);
  } else if (best) {
    fmt::print("Visited {} of {} rows. The best was row {}, at {} {}: a score of {:.3f}.\n",
               visited.size(), recorded.costs.size(), *best, file.units_per_ms ? time_ms : value,
               file.units_per_ms ? "ms" : file.goal.column, score);
  } else {
    fmt::print("Visited {} of {} rows, and all had failed.\n", visited.size(),
               recorded.costs.size());
  }
  return exit_fine;
}

}  // namespace

Command replay_command() {
  const auto arguments = std::make_shared<ReplayArguments>();
  return {
      "replay",
      "Run the tuner's search on a recorded space",
      "textune replay space.csv --budget 100 --seed 1 --json",
      {{"SPACE", "A CSV file: a column for each parameter, then the time", &arguments->space, true},
       {"--budget", "Rows to visit (default: 200)", &arguments->budget},
       {"--seed", "Of the search's random choices (default: 1)", &arguments->seed},
       {"--minimise", "The column to make least (default: the time)", &arguments->minimise},
       {"--maximise", "The column to make greatest, such as GFLOP/s", &arguments->maximise},
       arguments->strategy.option(),
       {"--json", "Print the visited rows as JSON", &arguments->json}},
      [arguments] { return run_replay(*arguments); }};
}

}  // namespace textune
