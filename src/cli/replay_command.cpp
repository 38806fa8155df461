#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>

#include "cli/strategy_option.hpp"
#include "io/recorded_space.hpp"
#include "model/error.hpp"

namespace textune {
namespace {

struct ReplayArguments {
  std::string space;
  std::optional<std::int64_t> budget;
  std::optional<std::int64_t> seed;
  StrategyOption strategy;
  bool json = false;
};

int run_replay(const ReplayArguments& arguments) {
  const std::int64_t budget = arguments.budget.value_or(200);
  if (budget < 1) {
    throw InputError(fmt::format("--budget {}: give a count of evaluations above 0", budget));
  }
  const tuner::RecordedSpace recorded = read_recorded_space(arguments.space);
  const std::vector<std::size_t> visited =
      tuner::replay(recorded,
                    {.strategy = arguments.strategy.strategy(),
                     .seed = static_cast<std::uint64_t>(arguments.seed.value_or(1))},
                    budget);
  const std::optional<std::size_t> best = tuner::cheapest(recorded, visited);
  const double best_ms = best ? recorded.costs[*best].value_or(0) : 0;
  const double score = tuner::score(recorded, visited);
  if (arguments.json) {
    fmt::print(R"({{"visited": [{}], "rows": {}, "best_row": {}, "best_time_ms": {}, "score": {}}})"
               "\n",
               fmt::join(visited, ", "), recorded.costs.size(),
               best ? fmt::to_string(*best) : "null", best ? fmt::to_string(best_ms) : "null",
               score);
  } else if (best) {
    fmt::print("Visited {} of {} rows. The best was row {}, at {} ms: a score of {:.3f}.\n",
               visited.size(), recorded.costs.size(), *best, best_ms, score);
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
       arguments->strategy.option(),
       {"--json", "Print the visited rows as JSON", &arguments->json}},
      [arguments] { return run_replay(*arguments); }};
}

}  // namespace textune
