// Scores the search on recorded spaces: the best time over the best found after 50, 100 and 200
// evaluations, averaged over seeds, and the CPU time that a search itself takes.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <string>

#include "data/recorded_space.hpp"
#include "derived_spaces.hpp"

namespace textune {
namespace {

constexpr std::array<std::size_t, 3> checkpoints{50, 100, 200};

struct Settings {
  int seeds = 30;
  bool derived = false;
  tuner::Strategy strategy = tuner::Strategy::model;
  std::vector<std::filesystem::path> files;
};

struct Scores {
  std::array<double, checkpoints.size()> at{};
  double search_s = 0;

  void add(const Scores& part, double weight) {
    for (std::size_t i = 0; i < at.size(); ++i) at[i] += weight * part.at[i];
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
  return scores;
}

void print_row(const std::string& name, const Scores& scores) {
  fmt::print("| {} | {:.3f} | {:.3f} | {:.3f} | {:.2f} |\n", name, scores.at[0], scores.at[1],
             scores.at[2], scores.search_s);
  std::fflush(stdout);
}

void score_spaces(const Settings& settings) {
  fmt::print("| Space | 50 | 100 | 200 | CPU s for 200 |\n|---|---|---|---|---|\n");
  Scores mean;
  for (const std::filesystem::path& file : settings.files) {
    const tuner::RecordedSpace recorded = read_recorded_space(file);
    Scores scores;
    for (int seed = 0; seed < settings.seeds; ++seed) {
      scores.add(score_once(settings.derived ? derive_space(recorded, seed) : recorded,
                            {settings.strategy, static_cast<std::uint64_t>(seed)}),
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
        "usage: textune-search-score [--seeds=30] [--derived] [--random] SPACE.csv...");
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
