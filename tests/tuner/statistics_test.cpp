#include "tuner/statistics.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <vector>

#include "tuner/ranking.hpp"

namespace textune::tuner {
namespace {

using ::testing::ElementsAre;
using Samples = std::vector<double>;

Samples one_to(std::size_t count) {
  Samples samples(count);
  std::iota(samples.rbegin(), samples.rend(), 1);
  return samples;
}

TEST(Median, LiesBetweenTheMiddleTwoOfAnEvenCount) {
  EXPECT_EQ(median(Samples{9, 1, 2}), 2);
  EXPECT_EQ(median(Samples{9, 1, 2, 4}), 3);
}

// The order statistics are those of the published tables for the sign test.
TEST(MedianInterval, FollowsTheSignTest) {
  EXPECT_THAT(median_interval(one_to(5)), ElementsAre(1, 5));
  EXPECT_THAT(median_interval(one_to(8)), ElementsAre(1, 8));
  EXPECT_THAT(median_interval(one_to(9)), ElementsAre(2, 8));
  EXPECT_THAT(median_interval(one_to(20)), ElementsAre(6, 15));
  EXPECT_THAT(median_interval(one_to(100)), ElementsAre(40, 61));
  EXPECT_THAT(median_interval(one_to(20), 0.99), ElementsAre(4, 17));
}

TEST(MedianInterval, ApproachesTheNormalLawForManySamples) {
  EXPECT_NEAR(median_interval(one_to(10'000))[0], 5000 - 1.96 * 50, 1);
}

TEST(PrecisionRule, StopsWhenTheMedianIsKnownOrACapIsReached) {
  const PrecisionRule rule{.min_samples = 9, .max_samples = 30, .half_width = 0.01, .cap_s = 1};
  EXPECT_FALSE(rule.stops(Samples(8, 1.0), 0));
  EXPECT_TRUE(rule.stops(Samples(9, 1.0), 0));
  EXPECT_FALSE(rule.stops(one_to(29), 0));
  EXPECT_TRUE(rule.stops(one_to(30), 0));
  EXPECT_FALSE(rule.stops(one_to(2), 5));
  EXPECT_TRUE(rule.stops(one_to(3), 5));
}

TEST(RaceRule, NeedsMoreSamplesTheCloserTheContender) {
  EXPECT_TRUE(RaceRule{}.stops(Samples{2.5}, 1));
  EXPECT_FALSE(RaceRule{}.stops(Samples{1.5}, 1));
  EXPECT_TRUE(RaceRule{}.stops(Samples{1.5, 1.5}, 1));
  EXPECT_FALSE(RaceRule{}.stops(Samples(50, 1.04), 1));
}

TEST(RaceRule, ForgivesDisturbedSamples) { EXPECT_FALSE(RaceRule{}.stops(Samples{9, 1, 9}, 1)); }

TEST(Ranking, GivesATieToTheSimplerContender) {
  const Ranking ranking = rank(std::vector<Contender>{
      {1.00, {0.98, 1.02}, 5}, {1.02, {1.00, 1.04}, 1}, {1.30, {1.29, 1.31}, 0}});
  EXPECT_EQ(ranking.winner, 1);
  EXPECT_THAT(ranking.ties, ElementsAre(0));
}

TEST(Ranking, KeepsASmallDifferenceThatIsCertain) {
  EXPECT_FALSE(tied({1.00, {0.999, 1.001}}, {1.02, {1.019, 1.021}}));
  EXPECT_TRUE(tied({1.000, {1.000, 1.000}}, {1.005, {1.005, 1.005}}));
}

TEST(Ranking, MakesNoTieOfNoiseAlone) { EXPECT_FALSE(tied({1, {0.9, 1.1}}, {1.2, {0.8, 2}})); }

TEST(ParetoFront, LeavesOutWhatIsSlowerAndNotClearlyMoreExact) {
  const std::vector<Contender> contenders{{.cost = 3, .error = 0},
                                          {.cost = 1, .error = 0.5},
                                          {.cost = 1.5, .error = 0.4},
                                          {.cost = 2, .error = 0.1},
                                          {.cost = 4, .error = 0}};
  EXPECT_THAT(pareto_front(contenders), ElementsAre(1, 3, 0));
}

}  // namespace
}  // namespace textune::tuner
