#include "run/best.hpp"

#include <gmock/gmock.h>

#include "backends/discovery.hpp"
#include "measure/workbench.hpp"
#include "space/variants.hpp"
#include "spec/spec.hpp"

namespace textune {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// Invented timings, each known to within 1%.
class Verdict : public ::testing::Test {
 protected:
  Case& add(const Pins& pins, double time_ms, double setup_ms = 0, double error = 0) {
    Case timed = unmeasured_case(problem, complete_variant(problem, pins, device), device);
    timed.samples_ms = {time_ms};
    timed.time_ms = time_ms;
    timed.interval_ms = {0.99 * time_ms, 1.01 * time_ms};
    timed.setup_ms = setup_ms;
    timed.max_error = error;
    return cases.emplace_back(timed);
  }

  [[nodiscard]] Best best() const { return best_of(problem, device, cases).value_or(Best{}); }

  const Pins global{{"storage", "global"}};
  const Pins array{{"storage", "array"}};
  DeviceInfo device = offline_target("sm_90");
  Problem problem =
      Spec::parse(
          R"({"image": {"extent": 64}, "sampler": {"filter": "linear"}, "pattern": "warp"})",
          "spec")
          .problems(&device)[0]
          .problem;
  std::vector<Case> cases;
};

TEST_F(Verdict, CountsSetUpAgainstTheReuse) {
  problem.reuse = 20;
  add(global, 0.62);
  add(array, 0.41, 0.9);
  EXPECT_EQ(best().case_id, cases[1].id);
  EXPECT_EQ(best().global, cases[0].id);
  EXPECT_NEAR(best().speedup_over_global.value_or(0), 12.4 / 9.1, 1e-9);
  EXPECT_EQ(best().break_even_launches, 5);
  EXPECT_THAT(best().verdict, HasSubstr("1.36x as fast as global loads over 20 launches; it pays "
                                        "from launch 5. Below that, use global loads."));
}

TEST_F(Verdict, SaysNothingOfTexturesThatDidNotRun) {
  add(global, 1);
  add({{"storage", "linear"}}, 2);
  Case& refused = add(array, 0);
  refused.status = Status::unsupported;
  refused.samples_ms.clear();
  EXPECT_THAT(best().verdict,
              testing::EndsWith("Of the textures that ran and passed, none pays at any "
                                "launch count. The hardware filter could not run."));
}

TEST_F(Verdict, AnInfiniteErrorIsNotOnTheFront) {
  add(global, 0.62);
  add(array, 0.41, 0, std::numeric_limits<double>::infinity()).status = Status::over_error;
  EXPECT_THAT(best().front, ElementsAre(cases[0].id));
}

TEST_F(Verdict, TimesOneStepOfTheTimerApartAreATie) {
  add(global, 0.007168).timer_step_ms = 0.001024;
  add(array, 0.006144).timer_step_ms = 0.001024;
  EXPECT_EQ(best().case_id, cases[0].id);
  EXPECT_THAT(best().ties, ElementsAre(cases[1].id));
}

TEST_F(Verdict, SaysWhenATextureWouldPayThatLosesAtThisReuse) {
  problem.reuse = 1;
  add(global, 0.62);
  add(array, 0.41, 0.9);
  EXPECT_EQ(best().case_id, cases[0].id);
  EXPECT_EQ(best().speedup_over_global, 1);
  EXPECT_THAT(best().verdict, HasSubstr("would pay from launch 5"));
}

TEST_F(Verdict, GivesATieToThePointer) {
  add(array, 1.000, 0.5);
  add(global, 1.015);
  EXPECT_EQ(best().case_id, cases[1].id);
  EXPECT_THAT(best().ties, ElementsAre(cases[0].id));
  EXPECT_THAT(best().verdict, StartsWith("No measurable difference: use a pointer"));
}

TEST_F(Verdict, CallsAWideGapBetweenOverlappingIntervalsNoisyAndNoTie) {
  add(global, 1);
  add(array, 1.5);
  for (Case& measured : cases) measured.interval_ms = {0.5, 2};
  EXPECT_THAT(best().verdict, StartsWith("Too noisy to tell: global"));
  cases[1].time_ms = 0.7;
  EXPECT_THAT(best().verdict, StartsWith("Too noisy to tell: array"));
}

TEST_F(Verdict, AFewDisturbedSamplesOfTheWinnerLeaveNoDoubtAboutAFarSlowerRival) {
  add(global, 1).interval_ms = {0.99, 9};
  add(array, 6.81);
  EXPECT_THAT(best().verdict, StartsWith("Use global f32, loads: 6.81x as fast as array"));
  cases[1].interval_ms = {1.1, 7};
  EXPECT_THAT(best().verdict, HasSubstr("took 0.99 to 9 ms, against 1.1 to 7 ms for array"));
  EXPECT_THAT(best().verdict, ::testing::Not(HasSubstr("6.81x")));
}

TEST_F(Verdict, NamesTheCeilingThatTheWinnerHasReached) {
  add(array, 1);
  const auto bound_at = [&](double bandwidth, double texel_rate, std::int64_t output_bytes) {
    cases[0].bandwidth_share = bandwidth;
    cases[0].texel_rate_share = texel_rate;
    cases[0].source_bytes = 64;
    cases[0].output_bytes = output_bytes;
    return best().bound;
  };
  EXPECT_EQ(best().bound, std::nullopt);
  EXPECT_EQ(bound_at(0.9, 0.3, 64), Bound::bandwidth);
  EXPECT_EQ(bound_at(0.9, 0.3, 256), Bound::stores);
  EXPECT_THAT(best().verdict,
              HasSubstr("90% of a copy's bandwidth, and 80% of its bytes are output"));
  EXPECT_EQ(bound_at(0.65, 0.95, 256), Bound::texel_rate);
  EXPECT_EQ(bound_at(0.2, 0.3, 64), Bound::none);
  EXPECT_EQ(bound_at(3, 0.3, 64), Bound::none);
  EXPECT_THAT(best().verdict, HasSubstr("its data is cached"));
}

TEST_F(Verdict, TheTexelRateDoesNotBoundLoads) {
  Case& loads = add(global, 1);
  loads.bandwidth_share = 0.1;
  loads.texel_rate_share = 0.9;
  EXPECT_EQ(best().bound, Bound::none);
}

TEST_F(Verdict, SaysThatTheSearchStoppedEarly) {
  add(global, 1);
  const Best found =
      best_of(problem, device, cases, SearchStory{SearchEnd::converged, 96}).value_or(Best{});
  EXPECT_THAT(found.verdict, HasSubstr("stopped early, after 96 variants"));
}

TEST_F(Verdict, DoesNotTakeConstantMemoryForATexture) {
  add(global, 1);
  add({{"storage", "constant"}}, 1);
  add(array, 4);
  EXPECT_THAT(best().verdict, HasSubstr("4.00x as fast as array"));
}

TEST_F(Verdict, GivesATieToTheBaselineEvenOverThePointer) {
  problem.baseline = array;
  add(global, 1.000);
  add(array, 1.015, 0.5);
  EXPECT_EQ(best().case_id, cases[1].id);
  EXPECT_THAT(best().verdict, StartsWith("Keep your baseline"));
}

TEST_F(Verdict, LeadsWithTheGainOverTheBaseline) {
  problem.baseline = array;
  add(global, 1);
  add(array, 3);
  EXPECT_EQ(best().baseline, cases[1].id);
  EXPECT_EQ(best().speedup_over_baseline, 3);
  EXPECT_THAT(best().verdict, StartsWith("Your baseline"));
}

TEST_F(Verdict, LetsOnlySoundCasesWinButShowsWhatErrorWouldBuy) {
  add(global, 1);
  add(array, 0.5, 0, 0.1).status = Status::over_error;
  add({{"storage", "linear"}}, 0.1).status = Status::wrong;
  add({{"storage", "pitch2d"}}, 0.2).status = Status::dropped;
  EXPECT_EQ(best().case_id, cases[0].id);
  EXPECT_THAT(best().front, ElementsAre(cases[1].id, cases[0].id));
  cases.erase(cases.begin());
  EXPECT_FALSE(best_of(problem, device, cases));
}

TEST_F(Verdict, WarnsOnlyOfACpu) {
  add(global, 1);
  EXPECT_THAT(best().verdict, ::testing::Not(HasSubstr("CPU")));
  device.kind = DeviceKind::cpu;
  EXPECT_THAT(best().verdict, HasSubstr("predicts nothing about GPUs"));
}

}  // namespace
}  // namespace textune
