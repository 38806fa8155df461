// Scores the search on recorded spaces: the best time over the best found after so many
// evaluations, averaged over seeds. It also tells where a tune would stop early, and the search's
// own CPU time.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <string>

#include "data/recorded_space.hpp"
#include "derived_spaces.hpp"

namespace textune {
namespace {

constexpr std::array<std::size_t, 4> checkpoints{25, 50, 100, 200};

struct Settings {
  int seeds = 30;
  bool derived = false;
  std::filesystem::path prior;
  bool misleads = false;  ///< The prior is the space itself, with its best 5% made its worst.
  tuner::Strategy strategy = tuner::Strategy::model;
  std::vector<std::filesystem::path> files;
};

struct Scores {
  std::array<double, checkpoints.size()> at{};
  double stop = 0;
  double at_stop = 0;
  double search_s = 0;

  void add(const Scores& part, double weight) {
    for (std::size_t i = 0; i < at.size(); ++i) at[i] += weight * part.at[i];
    stop += weight * part.stop;
    at_stop += weight * part.at_stop;
    search_s += weight * part.search_s;
  }
};

Scores score_once(const tuner::RecordedSpace& recorded, const tuner::SearchOptions& options) {
  const std::clock_t start = std::clock();
  const std::vector<std::size_t> visited = tuner::replay(recorded, options, checkpoints.back());
  Scores scores{.search_s = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC};
  for (std::size_t i = 0; i < checkpoints.size(); ++i) {
    const std::size_t count = std::min(checkpoints[i], visited.size());
    scores.at[i] = tuner::score(recorded, std::span(visited).first(count));
  }
  const std::size_t stop = tuner::visits_until_converged(recorded, visited);
  scores.stop = static_cast<double>(stop);
  scores.at_stop = tuner::score(recorded, std::span(visited).first(stop));
  return scores;
}

void print_row(const std::string& name, const Scores& scores) {
  fmt::print("| {} | {:.3f} | {:.0f} | {:.3f} | {:.2f} |\n", name, fmt::join(scores.at, " | "),
             scores.stop, scores.at_stop, scores.search_s);
  std::fflush(stdout);
}

std::vector<tuner::Prior> priors_for(const RecordedFile& searched, const Settings& settings) {
  if (!settings.prior.empty())
    return {prior_from(read_recorded_file(settings.prior, {}), settings.prior, searched)};
  if (!settings.misleads) return {};
  tuner::Prior prior = prior_from(searched, {}, searched);
  std::vector<double> costs;
  for (const std::optional<double>& cost : prior.costs) {
    if (cost) costs.push_back(*cost);
  }
  std::ranges::sort(costs);
  for (std::optional<double>& cost : prior.costs) {
    if (cost && *cost <= costs[costs.size() / 20]) cost = 2 * costs.back();
  }
  return {prior};
}

void score_spaces(const Settings& settings) {
  fmt::print(
      "| Space | 25 | 50 | 100 | 200 | Stops at | Score there | CPU s for 200 |\n"
      "|---|---|---|---|---|---|---|---|\n");
  Scores mean;
  for (const std::filesystem::path& file : settings.files) {
    const RecordedFile read = read_recorded_file(file, {});
    const tuner::RecordedSpace& recorded = read.recorded;
    tuner::SearchOptions options{.strategy = settings.strategy,
                                 .priors = priors_for(read, settings)};
    Scores scores;
    for (int seed = 0; seed < settings.seeds; ++seed) {
      options.seed = seed;
      scores.add(score_once(settings.derived ? derive_space(recorded, seed) : recorded, options),
                 1.0 / settings.seeds);
    }
    print_row(file.stem(), scores);
    mean.add(scores, 1 / static_cast<double>(settings.files.size()));
  }
  print_row("mean", mean);
}

Settings settings_from(std::span<char*> arguments) {
  Settings settings;
  for (const std::string argument : arguments) {
    if (argument.starts_with("--seeds=")) {
      settings.seeds = std::stoi(argument.substr(argument.find('=') + 1));
    } else if (argument.starts_with("--prior=")) {
      settings.prior = argument.substr(argument.find('=') + 1);
    } else if (argument == "--mislead") {
      settings.misleads = true;
    } else if (argument == "--derived") {
      settings.derived = true;
    } else if (argument == "--random") {
      settings.strategy = tuner::Strategy::random;
    } else {
      settings.files.emplace_back(argument);
    }
  }
  if (settings.files.empty()) {
    throw std::invalid_argument(
        "usage: textune-search-score [--seeds=30] [--derived] [--random] "
        "[--prior=OTHER.csv | --mislead] SPACE.csv...");
  }
  return settings;
}

}  // namespace
}  // namespace textune

int main(int argc, char** argv) try {
  textune::score_spaces(textune::settings_from(std::span(argv, argc).subspan(1)));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
