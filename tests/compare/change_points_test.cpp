#include "compare/change_points.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>

namespace textune {
namespace {

constexpr int series_seeds = 100;

/// Of that many series of 60 runs with 2% noise, those whose changes satisfy `wanted`.
int count_series(const std::function<double(int)>& true_ms,
                 const std::function<bool(const std::vector<ChangePoint>&)>& wanted) {
  int count = 0;
  for (int seed = 0; seed < series_seeds; ++seed) {
    std::mt19937 random(seed);
    std::lognormal_distribution<> noise(0, 0.02);
    std::vector<double> times(60);
    for (int run = 0; run < 60; ++run) times[run] = true_ms(run) * noise(random);
    count += wanted(find_change_points(times, 0.05)) ? 1 : 0;
  }
  return count;
}

TEST(ChangePoints, NoiseAndAStrayRunAreNoChange) {
  EXPECT_GE(count_series([](int run) { return run == 20 || run == 59 ? 1.6 : 1; },
                         [](const auto& changes) { return changes.empty(); }),
            97);
}

TEST(ChangePoints, AStepAndItsRepairAreFoundAtTheirRuns) {
  EXPECT_GE(count_series([](int run) { return run >= 25 && run < 40 ? 1.2 : 1; },
                         [](const auto& changes) {
                           return changes.size() == 2 && changes[0].kind == ChangeKind::step &&
                                  changes[0].index == 25 && changes[1].index == 40 &&
                                  std::abs(changes[0].ratio - 1.2) < 0.03;
                         }),
            95);
}

TEST(ChangePoints, ADriftOfOnePercentARunIsTracedToItsStart) {
  EXPECT_GE(count_series([](int run) { return std::pow(1.01, std::max(run - 29, 0)); },
                         [](const auto& changes) {
                           return changes.size() == 1 && changes[0].kind == ChangeKind::drift &&
                                  changes[0].index >= 26 && changes[0].index <= 34;
                         }),
            90);
}

TEST(ChangePoints, TwoRunsOnEachSideShowAStep) {
  const std::vector<ChangePoint> changes =
      find_change_points(std::vector{2.0, 2.0, 3.0, 3.0}, 0.05);
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_EQ(changes[0].index, 2U);
  EXPECT_NEAR(changes[0].ratio, 1.5, 1e-9);
}

}  // namespace
}  // namespace textune
