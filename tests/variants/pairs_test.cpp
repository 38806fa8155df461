// Every pair of axis values compiles and runs, or is refused by a named rule. By default a seeded
// part of them is tried; with TEXTUNE_TEST_ALL_PAIRS=1, all.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "codegen/setup_kernels.hpp"
#include "codegen/timed_kernel.hpp"
#include "data/problem_data.hpp"
#include "measure/workbench.hpp"
#include "space/legality.hpp"
#include "variants/covering_array.hpp"
#include "variants/on_device.hpp"

namespace textune {
namespace {

const CoveringArray& covering_array() {
  const auto setting = [](const char* name, std::size_t fallback) {
    const char* text = std::getenv(name);
    return text == nullptr ? fallback : std::stoul(text);
  };
  static const CoveringArray array(
      cuda_target("sm_90"),
      setting("TEXTUNE_TEST_ALL_PAIRS", 0) != 0 ? SIZE_MAX : setting("TEXTUNE_TEST_CASES", 6),
      setting("TEXTUNE_TEST_SEED", 1));
  return array;
}

std::string cuda_program(const RowCase& row, const DeviceInfo& target) {
  const std::vector<StoragePlan> plans = plan_storages(row.problem, row.variant, target);
  const PatternModel model = pattern_model(row.problem, load_problem_data(row.problem));
  std::vector kernels{timed_kernel(row.problem, row.variant, plans, model, Backend::cuda)};
  const Input& input = row.problem.inputs[0];
  for (const auto& steps : {mip_steps(input, target), copy_steps(input, plans[0], Backend::cuda)}) {
    for (const SetupStep& step : steps) {
      KernelSource kernel = step.kernel();
      if (std::ranges::count(kernels, kernel.entry, &KernelSource::entry) > 0) continue;
      kernels.push_back(std::move(kernel));
    }
  }
  return program_source(Backend::cuda, kernels);
}

TEST(AxisPairs, ThoseThatNoRowHoldsAreRefusedByARuleOrAKey) {
  if (std::getenv("TEXTUNE_TEST_ALL_PAIRS") == nullptr)
    GTEST_SKIP() << "set TEXTUNE_TEST_ALL_PAIRS=1";
  for (const auto& [pair, reason] : covering_array().refused()) {
    // A legality rule's name, or the spec's complaint about a key.
    EXPECT_THAT(reason, testing::MatchesRegex("[a-z0-9_-]+|.*(image|sampler|pattern|output)\\..*"))
        << describe_pair(pair);
    fmt::print("refused: {}: {}\n", describe_pair(pair), reason);
  }
  fmt::print("{} rows hold {} pairs; {} are refused\n", covering_array().rows().size(),
             covering_array().covered(), covering_array().refused().size());
}

TEST(AxisPairs, CompileForTuringAndHopper) {
  for (const char* architecture : {"sm_75", "sm_90"}) {
    const DeviceInfo target = cuda_target(architecture);
    for (const AxisRow& values : covering_array().rows()) {
      const RowCase row = row_case(values, target);
      ASSERT_EQ(row.refused_by, std::nullopt) << row.command;
      try {
        EXPECT_THAT(compile_to_ptx(cuda_program(row, target), {}, architecture),
                    testing::HasSubstr(fmt::format(".target {}", architecture)));
      } catch (const CompileError& error) {
        ADD_FAILURE() << row.command << "\n" << error.what();
      }
    }
  }
}

TEST_F(OnDevice, AxisPairsGiveTheRightOutput) {
  const bool cuda = device->info().backend == Backend::cuda;
  for (const AxisRow& values : covering_array().rows()) {
    const RowCase row = row_case(values, device->info());
    EXPECT_TRUE(!row.refused_by || !cuda) << row.command << "\n" << row.refused_by.value_or("");
    if (row.refused_by) continue;
    Workbench workbench(*device, row.problem);
    workbench.compile(std::span(&row.variant, 1));
    const Case result = workbench.prepare(row.variant).result;
    // Wide integers overflow when they are narrowed to half, which is an infinite error.
    const bool overflows = result.status == Status::over_error && result.max_error == HUGE_VAL;
    EXPECT_TRUE(result.status == Status::ok || overflows)
        << row.command << "\n"
        << name_of(result.status) << ": " << result.reason;
  }
}

}  // namespace
}  // namespace textune
