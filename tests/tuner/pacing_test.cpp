#include "tuner/pacing.hpp"

#include <gmock/gmock.h>

#include <random>

namespace textune::tuner {
namespace {

using ::testing::ElementsAre;
using Costs = std::vector<std::optional<double>>;

TEST(Pacing, ADeviceThatSlowsDownDoesNotMakeLaterPointsDearer) {
  Pacing pacing;
  pacing.add(10, true);
  EXPECT_THAT(pacing.start_batch(), ElementsAre(0));
  pacing.add(18, true);
  pacing.end_batch(Costs{20});
  EXPECT_EQ(pacing.cost(1), 9);
}

TEST(Pacing, ALuckyLeaderLosesItsLeadWhenItIsTimedAgain) {
  Pacing pacing;
  pacing.add(10, true);
  pacing.start_batch();
  pacing.add(8, true);
  pacing.end_batch(Costs{10});
  EXPECT_THAT(pacing.start_batch(), ElementsAre(0, 1));
  pacing.add(12, true);
  pacing.end_batch(Costs{10, 11});
  EXPECT_EQ(pacing.cost(1), 11);
  EXPECT_EQ(pacing.cost(2), 12);
}

TEST(Pacing, TheAnchorYieldsToAClearLeadAndNeverToAPointThatFailed) {
  Pacing pacing;
  pacing.add(10, true);
  pacing.start_batch();
  pacing.add(1, false);
  pacing.add(4, true);
  pacing.end_batch(Costs{10});
  EXPECT_THAT(pacing.start_batch(), ElementsAre(2));
  pacing.withdraw(2);
  pacing.end_batch(Costs{std::nullopt});
  EXPECT_THAT(pacing.start_batch(), ElementsAre(0));
}

TEST(Pacing, NoiseDoesNotAddUpOverALongSearchOfEqualPoints) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> timing(1, 1.2);
  Pacing pacing;
  std::size_t count = 0;
  for (int batch = 0; batch < 100; ++batch) {
    Costs again(pacing.start_batch().size());
    for (int i = 0; i < 16; ++i, ++count) pacing.add(timing(random), true);
    for (std::optional<double>& cost : again) cost = timing(random);
    pacing.end_batch(again);
  }
  // A cost holds the noise of its own timing and of the anchor's, and no more.
  for (std::size_t point = 0; point < count; ++point) EXPECT_GE(pacing.cost(point), 1 / 1.2);
}

}  // namespace
}  // namespace textune::tuner
