#include "backends/clock_ramp.hpp"

#include <gtest/gtest.h>

namespace textune {
namespace {

constexpr double rated_mhz = 1500;
using Clock = std::function<std::optional<double>(double)>;

/// How long the ramp is waited for, where `clock` gives the reading at each time under load.
double wait_s(ClockRamp& ramp, const Clock& clock, double begin_s = 0) {
  ramp.begin(begin_s);
  int milliseconds = 0;
  while (!ramp.is_over(begin_s + milliseconds / 1e3, clock(milliseconds / 1e3))) ++milliseconds;
  return milliseconds / 1e3;
}

Clock steady(std::optional<double> mhz) {
  return [mhz](double /*seconds*/) { return mhz; };
}

TEST(ClockRamp, AnIdleClockIsWaitedForUntilItHasRisen) {
  ClockRamp ramp(rated_mhz);
  const double waited_s = wait_s(ramp, [](double s) { return s < 0.4 ? 210 : 1800; });
  EXPECT_GT(waited_s, 0.4);
  EXPECT_LT(waited_s, 0.45);
}

TEST(ClockRamp, ABoostPastTheRatedClockIsWaitedForToo) {
  ClockRamp ramp(rated_mhz);
  EXPECT_GE(wait_s(ramp, [](double s) { return std::min(1500 + 3000 * s, 1800.0); }), 0.1);
}

TEST(ClockRamp, AGpuThatIsAwakeCostsNoWait) {
  ClockRamp ramp(rated_mhz);
  wait_s(ramp, steady(1800));
  EXPECT_EQ(wait_s(ramp, steady(1800), 1), 0);
}

TEST(ClockRamp, ALockedClockBecomesTheWorkingOne) {
  ClockRamp ramp(rated_mhz);
  EXPECT_LT(wait_s(ramp, steady(1000)), 0.3);
  EXPECT_FALSE(ramp.has_dropped_to(1000));
  EXPECT_TRUE(ramp.has_dropped_to(800));
}

TEST(ClockRamp, AClockThatNeverRisesIsGivenTwoSeconds) {
  ClockRamp ramp(rated_mhz);
  EXPECT_EQ(wait_s(ramp, steady(210)), 2);
}

TEST(ClockRamp, WithoutReadingsOnlyAGpuThatHasRestedIsWaitedFor) {
  ClockRamp ramp(rated_mhz);
  EXPECT_NEAR(wait_s(ramp, steady({})), 0.1, 0.002);
  EXPECT_EQ(wait_s(ramp, steady({}), 0.2), 0);
  EXPECT_NEAR(wait_s(ramp, steady({}), 5), 0.1, 0.002);
}

}  // namespace
}  // namespace textune
