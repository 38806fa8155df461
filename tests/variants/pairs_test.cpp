// Every pair of axis values compiles and runs, or is refused by a named rule. A run tries one slice
// of the rows, which scripts/test picks by the commit's hash.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "backends/cuda/backend.hpp"
#include "backends/timed_kernel.hpp"
#include "codegen/setup_kernels.hpp"
#include "data/problem_data.hpp"
#include "measure/workbench.hpp"
#include "space/legality.hpp"
#include "variants/covering_array.hpp"
#include "variants/on_device.hpp"

namespace textune {
namespace {

const CoveringArray& covering_array() {
  static const CoveringArray array(offline_target("sm_90"));
  return array;
}

/// Finding the rows takes a while, so one test saves them in this file for those that follow it.
const char* saved_rows_file() { return std::getenv("TEXTUNE_TEST_ROWS_FILE"); }

std::vector<AxisRow> every_row() {
  if (saved_rows_file() == nullptr) return covering_array().rows();
  return nlohmann::json::parse(std::ifstream(saved_rows_file()));
}

/// TEXTUNE_TEST_SLICE=I/N takes every Nth row from the Ith, so 0/1 takes them all.
/// TEXTUNE_TEST_CASES keeps only that many of those.
std::vector<AxisRow> rows_of_this_run() {
  std::size_t first = 0;
  std::size_t step = 32;
  char slash = 0;
  if (const char* slice = std::getenv("TEXTUNE_TEST_SLICE"))
    std::istringstream(slice) >> first >> slash >> step;
  const char* most = std::getenv("TEXTUNE_TEST_CASES");
  const std::vector<AxisRow> all = every_row();
  std::vector<AxisRow> rows;
  for (std::size_t i = first; i < all.size() && step > 0; i += step) rows.push_back(all[i]);
  if (most != nullptr) rows.resize(std::min(rows.size(), std::stoul(most)));
  fmt::print("slice {}/{}: {} of {} covering rows\n", first, step, rows.size(), all.size());
  EXPECT_FALSE(rows.empty());
  return rows;
}

std::string cuda_program(const RowCase& row, const DeviceInfo& target) {
  const std::vector<StoragePlan> plans = plan_storages(row.problem, row.variant, target);
  const PatternModel model = pattern_model(row.problem, load_problem_data(row.problem));
  std::vector kernels{timed_kernel(row.problem, row.variant, plans, model, cuda::dialect)};
  const Input& input = row.problem.inputs[0];
  const SetupSteps all = setup_steps(input, plans[0], data_check(input, plans[0], target), target);
  for (const auto& steps : {all.downsample, all.survey, all.convert}) {
    for (const SetupStep& step : steps) {
      KernelSource kernel = step.kernel();
      if (std::ranges::count(kernels, kernel.entry, &KernelSource::entry) > 0) continue;
      kernels.push_back(std::move(kernel));
    }
  }
  return program_source(cuda::dialect, kernels);
}

TEST(AxisPairs, ThoseThatNoRowHoldsAreRefusedByARuleOrAKey) {
  if (saved_rows_file() != nullptr)
    std::ofstream(saved_rows_file()) << nlohmann::json(covering_array().rows());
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
    const DeviceInfo target = offline_target(architecture);
    for (const AxisRow& values : rows_of_this_run()) {
      const RowCase row = row_case(values, target);
      ASSERT_EQ(row.refused_by, std::nullopt) << row.command;
      try {
        EXPECT_THAT(cuda::compile_to_ptx(cuda_program(row, target), {}, architecture),
                    testing::HasSubstr(fmt::format(".target {}", architecture)));
      } catch (const CompileError& error) {
        ADD_FAILURE() << row.command << "\n" << error.what();
      }
    }
  }
}

TEST_F(OnDevice, AxisPairsGiveTheRightOutput) {
  const bool cuda = device->info().backend == "cuda";
  for (const AxisRow& values : rows_of_this_run()) {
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
