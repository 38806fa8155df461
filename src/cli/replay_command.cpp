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
  std::vector<std::string> warm_starts;
  StrategyOption strategy;
  bool json = false;
};

tuner::Prior read_prior(const std::string& file, const SpaceGoal& goal,
                        const RecordedFile& searched) {
  const RecordedFile other = read_recorded_file(file, goal);
  say_reading(other.reading);
  tuner::Prior prior = prior_from(other, file, searched);
  std::vector<std::string_view> names;
  names.reserve(prior.parameters.size());
  for (const std::size_t parameter : prior.parameters)
    names.emplace_back(searched.parameters[parameter].name);
  say_reading(fmt::format("{} of its rows inform the search, by the parameters {}",
                          prior.points.size(), fmt::join(names, ", ")));
  return prior;
}

int run_replay(const ReplayArguments& arguments) {
  const std::int64_t budget = arguments.budget.value_or(200);
  if (budget < 1) {
    throw InputError(fmt::format("--budget {}: give a count of evaluations above 0", budget));
  }
  if (!arguments.minimise.empty() && !arguments.maximise.empty()) {
    throw InputError(
        "--minimise and --maximise are both given; a search has one goal, so keep one");
  }
  const SpaceGoal goal{arguments.minimise + arguments.maximise, !arguments.maximise.empty()};
  const RecordedFile file = read_recorded_file(arguments.space, goal);
  say_reading(file.reading);
  tuner::SearchOptions options{.strategy = arguments.strategy.strategy(),
                               .seed = static_cast<std::uint64_t>(arguments.seed.value_or(1))};
  if (!arguments.warm_starts.empty() && options.strategy != tuner::Strategy::model)
    throw InputError("--warm-start informs the model, so it needs --strategy model; leave one out");
  for (const std::string& other : arguments.warm_starts)
    options.priors.push_back(read_prior(other, goal, file));
  const tuner::RecordedSpace& recorded = file.recorded;
  const std::vector<std::size_t> visited = tuner::replay(recorded, options, budget);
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
       {"--warm-start", "Another recorded space, whose times inform the search; may be repeated",
        &arguments->warm_starts},
       arguments->strategy.option(),
       {"--json", "Print the visited rows as JSON", &arguments->json}},
      [arguments] { return run_replay(*arguments); }};
}

}  // namespace textune
