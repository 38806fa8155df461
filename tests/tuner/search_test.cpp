#include "tuner/search.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <set>

#include "tuner/replay.hpp"

namespace textune::tuner {
namespace {

using Cost = std::optional<double>;

/// Two sizes from 1 to 24 in each of four families, which are also a categorical parameter.
RecordedSpace grid(const std::function<Cost(int, double, double)>& cost) {
  RecordedSpace recorded{.space = {.scales = {Scale::categorical, Scale::ordered, Scale::ordered}}};
  for (int family = 0; family < 4; ++family) {
    for (int x = 1; x <= 24; ++x) {
      for (int y = 1; y <= 24; ++y) {
        recorded.space.points.push_back({{family, x, y}, family});
        recorded.costs.push_back(cost(family, x, y));
      }
    }
  }
  return recorded;
}

/// Least in family 2, at (11, 5): no corner, and no power of two.
Cost bowl(int family, double x, double y) {
  return (1 + std::pow(std::log(x / 11), 2) + std::pow(std::log(y / 5), 2)) * (family == 2 ? 1 : 2);
}

double mean_score(const RecordedSpace& recorded, Strategy strategy, std::size_t budget) {
  double sum = 0;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    sum += score(recorded, replay(recorded, {strategy, seed}, budget));
  }
  return sum / 5;
}

/// The model's shortfall from the best, as a share of random sampling's.
double share_of_random_shortfall(const RecordedSpace& recorded, std::size_t budget) {
  return (1 - mean_score(recorded, Strategy::model, budget)) /
         (1 - mean_score(recorded, Strategy::random, budget));
}

std::map<int, int> tries_by_family(const RecordedSpace& recorded, const SearchOptions& options,
                                   std::size_t budget) {
  std::map<int, int> tries;
  for (const std::size_t point : replay(recorded, options, budget)) {
    ++tries[recorded.space.points[point].family];
  }
  return tries;
}

class EveryStrategy : public ::testing::TestWithParam<Strategy> {};
INSTANTIATE_TEST_SUITE_P(Search, EveryStrategy,
                         ::testing::Values(Strategy::model, Strategy::exhaustive,
                                           Strategy::random));

TEST_P(EveryStrategy, VisitsEachPointOnceAndThenRunsOut) {
  RecordedSpace recorded = grid(bowl);
  recorded.space.points.resize(400);  // More than the model fits at once.
  const auto search = make_search(recorded.space, {GetParam()});
  std::multiset<std::size_t> visited;
  for (auto batch = search->suggest(7); !batch.empty(); batch = search->suggest(7)) {
    for (const std::size_t point : batch) search->observe(point, recorded.costs[point]);
    visited.insert(batch.begin(), batch.end());
  }
  EXPECT_EQ(visited.size(), 400);
  EXPECT_EQ(std::set(visited.begin(), visited.end()).size(), 400);
}

TEST_P(EveryStrategy, BeginsWithTheStartsThatAreNotKnownAlready) {
  const RecordedSpace recorded = grid(bowl);
  const auto search =
      make_search(recorded.space, {.strategy = GetParam(), .starts = {9, 70, 9, 3}});
  search->observe(70, 1.0);
  EXPECT_THAT(search->suggest(2), ::testing::ElementsAre(9, 3));
}

TEST_P(EveryStrategy, GoesOnWhereEverythingFailsOrNothingDiffers) {
  for (const Cost cost : {Cost{}, Cost{1}}) {
    const auto visited = replay(grid([&](int, double, double) { return cost; }), {GetParam()}, 40);
    EXPECT_EQ(std::set(visited.begin(), visited.end()).size(), 40);
  }
}

TEST_P(EveryStrategy, TakesAnEmptySpaceAndOneWithoutParameters) {
  EXPECT_THAT(make_search(Space{}, {GetParam()})->suggest(3), ::testing::IsEmpty());
  const RecordedSpace alike{{.points = std::vector<Point>(20)}, std::vector<Cost>(20, 1.0)};
  EXPECT_EQ(replay(alike, {GetParam()}, 30).size(), 20);
}

TEST(ModelSearch, FindsTheBottomOfABowlThatSamplingMisses) {
  EXPECT_LT(share_of_random_shortfall(grid(bowl), 50), 0.25);
}

TEST(ModelSearch, FindsABestThatBordersOnFailures) {
  const RecordedSpace recorded = grid([](int family, double x, double y) {
    return x * y > 60 ? std::nullopt : bowl(family, x, y);
  });
  EXPECT_LT(share_of_random_shortfall(recorded, 60), 0.25);
}

TEST(ModelSearch, TunesAParameterThatOnlyOneFamilyHas) {
  RecordedSpace recorded = grid(bowl);
  RecordedSpace conditional{.space = {.scales = recorded.space.scales}};
  for (std::size_t i = 0; i < recorded.costs.size(); ++i) {
    Point point = recorded.space.points[i];
    if (point.family != 2 && point.values[2] != 4) continue;
    if (point.family != 2) point.values[2].reset();
    conditional.space.points.push_back(point);
    conditional.costs.push_back(recorded.costs[i]);
  }
  EXPECT_LT(share_of_random_shortfall(conditional, 50), 0.25);
}

TEST(ModelSearch, StillFindsTheBestInBatches) {
  const RecordedSpace recorded = grid(bowl);
  const auto search = make_search(recorded.space, {});
  std::vector<std::size_t> visited;
  for (std::vector<std::size_t> running; visited.size() < 72;) {
    std::vector<std::size_t> ahead = search->suggest(6);
    for (const std::size_t point : running) search->observe(point, recorded.costs[point]);
    visited.insert(visited.end(), running.begin(), running.end());
    running = std::move(ahead);
  }
  EXPECT_GT(score(recorded, visited), 0.99);
}

TEST(ModelSearch, TriesEveryFamilyFirstAndAgainLater) {
  EXPECT_EQ(tries_by_family(grid(bowl), {}, 4).size(), 4);
  for (const auto& [family, tries] : tries_by_family(grid(bowl), {}, 64)) EXPECT_GE(tries, 4);
}

TEST(ModelSearch, KeepsTuningTheFavouredFamilyWhileItLoses) {
  EXPECT_GE(tries_by_family(grid(bowl), {.favoured_family = 0}, 61)[0], 20);
}

/// Every `step`th point of the space, with the values of `parameters` alone.
Prior prior_of(const RecordedSpace& other, const std::vector<std::size_t>& parameters,
               std::size_t step = 1) {
  Prior prior{.parameters = parameters};
  for (std::size_t i = 0; i < other.costs.size(); i += step) {
    auto& values = prior.points.emplace_back();
    for (const std::size_t parameter : parameters)
      values.push_back(other.space.points[i].values[parameter]);
    prior.costs.push_back(other.costs[i]);
  }
  return prior;
}

double warm_score(const Prior& prior, std::size_t budget) {
  const RecordedSpace recorded = grid(bowl);
  return score(recorded, replay(recorded, {.priors = {prior}}, budget));
}

TEST(ModelSearch, StartsNearTheBestOfAPriorEvenWhereThatIsSparseOrLacksAParameter) {
  EXPECT_LT(mean_score(grid(bowl), Strategy::model, 4), 0.8);
  EXPECT_EQ(warm_score(prior_of(grid(bowl), {0, 1, 2}), 4), 1);
  EXPECT_EQ(warm_score(prior_of(grid(bowl), {1, 2}), 4), 1);
  EXPECT_GT(warm_score(prior_of(grid(bowl), {0, 1, 2}, 37), 4),
            mean_score(grid(bowl), Strategy::model, 8));
}

TEST(ModelSearch, OverrulesAPriorThatMisleads) {
  const auto reversed = [](int family, double x, double y) {
    return 1 / bowl(family, x, y).value();
  };
  EXPECT_GT(warm_score(prior_of(grid(reversed), {0, 1, 2}), 60), 0.99);
}

TEST(ModelSearch, FindsTheBestWhereAnOtherwiseTruePriorHidesIt) {
  const auto hiding = [](int family, double x, double y) {
    const double cost = bowl(family, x, y).value();
    return cost < 2.5 ? 100 : cost;
  };
  EXPECT_GT(warm_score(prior_of(grid(hiding), {0, 1, 2}), 30), 0.99);
}

TEST(ModelSearch, APriorThatTellsNothingChangesNothing) {
  const RecordedSpace recorded = grid(bowl);
  const Prior flat = prior_of(grid([](int, double, double) { return Cost{}; }), {0, 1, 2});
  EXPECT_EQ(replay(recorded, {.priors = {flat, Prior{}}}, 20), replay(recorded, {}, 20));
}

TEST(ModelSearch, ConvergesOnlyOnceItHasLongStoppedGaining) {
  RecordedSpace recorded = grid([](int, double, double) { return Cost{1}; });
  std::vector<std::size_t> order(400);
  std::iota(order.begin(), order.end(), 0);
  EXPECT_EQ(visits_until_converged(recorded, order), 81);
  recorded.costs[69] = 0.995;
  EXPECT_EQ(visits_until_converged(recorded, order), 81);
  recorded.costs[69] = 0.9;
  EXPECT_EQ(visits_until_converged(recorded, order), 150);
  recorded.costs[139] = 0.8;
  EXPECT_EQ(visits_until_converged(recorded, order), 279);
}

TEST(ModelSearch, DependsOnTheSeedAndOnVisitedCostsAlone) {
  RecordedSpace recorded = grid(bowl);
  const std::vector<std::size_t> visited = replay(recorded, {.seed = 7}, 40);
  EXPECT_NE(replay(recorded, {.seed = 8}, 40), visited);
  for (std::size_t point = 0; point < recorded.costs.size(); ++point) {
    if (std::ranges::count(visited, point) == 0) recorded.costs[point] = 1e-3;
  }
  EXPECT_EQ(replay(recorded, {.seed = 7}, 40), visited);
}

}  // namespace
}  // namespace textune::tuner
