#include "measure/interleaving.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "timing/scripted_device.hpp"

namespace textune {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;
using testing::UnorderedElementsAre;

class Interleaving : public testing::Test {
 protected:
  Trial& add(const std::string& entry, std::function<Timing(int)> script) {
    device.scripts[entry] = std::move(script);
    trials.push_back({.result = {.id = entry}, .launch = {.entry = entry}});
    return trials.back();
  }
  Trial& add(const std::string& entry, double time_ms) {
    return add(entry, [time_ms](int) { return Timing{time_ms}; });
  }

  std::map<std::string, Case> run(const TimingPolicy& policy) {
    std::map<std::string, Case> cases;
    hooks.pulse = [] {};
    hooks.finished = [&](std::size_t position, const Case& result) {
      EXPECT_EQ(result.id, trials[position].result.id);
      EXPECT_TRUE(cases.emplace(result.id, result).second) << "finished twice";
    };
    time_interleaved(device, problem, trials, policy, hooks);
    return cases;
  }

  static constexpr TimingPolicy patient{.min_samples = 7, .max_samples = 40, .cap_s = 1000};
  ScriptedDevice device;
  Problem problem;
  std::vector<Trial> trials;
  InterleavingHooks hooks;
};

Timing noisy(int count) { return {count % 2 == 0 ? 1.0 : 2.0}; }

TEST_F(Interleaving, EveryRoundTimesEachMemberOnce) {
  for (const char* entry : {"a", "b", "c"}) add(entry, 1);
  run(exact_samples(5));
  std::erase_if(device.calls, [](const std::string& call) { return !call.starts_with("time"); });
  ASSERT_THAT(device.calls, SizeIs(15));
  for (auto round = device.calls.begin(); round != device.calls.end(); round += 3) {
    EXPECT_THAT(std::vector(round, round + 3), UnorderedElementsAre("time a", "time b", "time c"));
  }
}

TEST_F(Interleaving, ShortKernelsAreTimedInBatchesThatHideTheTimersStep) {
  device.step_ms = 0.001024;
  add("a", 0.00660);
  add("b", 0.00672);
  add("long", 0.2);
  auto cases = run(patient);
  EXPECT_NEAR(cases["a"].time_ms, 0.00660, 0.00008);
  EXPECT_NEAR(cases["b"].time_ms, 0.00672, 0.00008);
  EXPECT_NEAR(cases["a"].launches_per_sample * 0.00660, 0.1, 0.02);
  EXPECT_LT(cases["a"].timer_step_ms, 0.00009);
  EXPECT_EQ(cases["long"].launches_per_sample, 1);
}

TEST_F(Interleaving, SteadyTimesStopAtTheLeastCount) {
  add("a", 3);
  const Case result = run(patient)["a"];
  EXPECT_THAT(result.samples_ms, SizeIs(7));
  EXPECT_THAT(result.process_samples, ElementsAre(7));
  EXPECT_EQ(result.time_ms, 3);
}

TEST_F(Interleaving, ASteadyMemberKeepsANoisyOneCompany) {
  add("steady", 3);
  add("noisy", noisy);
  auto cases = run(patient);
  EXPECT_THAT(cases["noisy"].samples_ms, SizeIs(40));
  EXPECT_THAT(cases["steady"].samples_ms, SizeIs(40));
}

TEST_F(Interleaving, TheWallTimeCapStopsASlowMember) {
  add("slow", [](int count) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    return noisy(count);
  });
  EXPECT_THAT(run({.cap_s = 0.001})["slow"].samples_ms, SizeIs(3));
}

TEST_F(Interleaving, ThrottledSamplesAreCountedAndLeftOut) {
  add("a", [](int count) { return count < 2 ? Timing{9, true} : Timing{1}; });
  const Case result = run(patient)["a"];
  EXPECT_EQ(result.throttled_samples, 2);
  EXPECT_THAT(result.samples_ms, testing::AllOf(SizeIs(7), Each(1.0)));
}

TEST_F(Interleaving, ADeviceThatAlwaysThrottlesStillGivesSamples) {
  add("a", [](int) { return Timing{9, true}; });
  const Case result = run(patient)["a"];
  EXPECT_THAT(result.samples_ms, SizeIs(7));
  EXPECT_EQ(result.throttled_samples, 7);
}

TEST_F(Interleaving, EachSampleHasItsOwnRoundsCalibration) {
  add("a", [](int count) { return Timing{1, count == 1}; });
  hooks.calibrate = [round = 0.0]() mutable { return ++round; };
  EXPECT_THAT(run(exact_samples(4))["a"].calibration_ms, ElementsAre(1, 3, 4));
}

TEST_F(Interleaving, RacingDropsOnlyThoseThatCannotWin) {
  add("close", 1.02);
  add("hopeless", 5);
  TimingPolicy policy = patient;
  policy.objective_to_beat_ms = 1;
  auto cases = run(policy);
  EXPECT_EQ(cases["close"].status, Status::ok);
  EXPECT_EQ(cases["hopeless"].status, Status::dropped);
  EXPECT_THAT(cases["hopeless"].samples_ms, SizeIs(1));
}

TEST_F(Interleaving, RacingCountsSetUpWhereThereIsReuse) {
  problem.reuse = 10;
  add("dear set-up", 0.5).result.setup_ms = 100;
  add("no set-up", 2);
  TimingPolicy policy = patient;
  policy.objective_to_beat_ms = 20;
  auto cases = run(policy);
  EXPECT_EQ(cases["dear set-up"].status, Status::dropped);
  EXPECT_EQ(cases["no set-up"].status, Status::ok);
}

TEST_F(Interleaving, AMemberPastItsErrorLimitDoesNotLeadTheRace) {
  add("imprecise", 0.1).result.status = Status::over_error;
  add("sound", 1);
  TimingPolicy policy = patient;
  policy.objective_to_beat_ms = 1;
  EXPECT_EQ(run(policy)["sound"].status, Status::ok);
}

TEST_F(Interleaving, AFailedAllocationCostsOneMember) {
  add("a", [](int) -> Timing { throw DeviceError(DeviceError::Kind::out_of_memory, "full"); });
  add("b", 1);
  auto cases = run(patient);
  EXPECT_THAT(cases["a"].reason, HasSubstr("out of memory"));
  EXPECT_EQ(cases["b"].status, Status::ok);
}

TEST_F(Interleaving, AStickyErrorIsThrownOn) {
  add("a", [](int) -> Timing { throw DeviceError(DeviceError::Kind::fault, "illegal address"); });
  EXPECT_THROW(run(patient), DeviceError);
}

TEST_F(Interleaving, AColdCacheIsFlushedAfterBuffersAreRestored) {
  problem.cache = Cache::cold;
  add("a", 1).reset = [&] { device.calls.emplace_back("reset"); };
  time_trial(device, problem, trials[0], true, 1);
  EXPECT_THAT(device.calls, ElementsAre("reset", "flush", "time a"));
}

TEST_F(Interleaving, AWarmCacheIsRefilledOnlyWhereTheSourceFits) {
  device.description.l2_bytes = 1000;
  add("small", 1).result.source_bytes = 1000;
  add("large", 1).result.source_bytes = 1001;
  for (const Trial& trial : trials) time_trial(device, problem, trial, true, 1);
  EXPECT_THAT(device.calls, ElementsAre("launch small", "time small", "time large"));
}

}  // namespace
}  // namespace textune
