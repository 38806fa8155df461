#include <gmock/gmock.h>

#include <limits>

#include "reference/buffer_comparison.hpp"
#include "space/kernel_launch.hpp"
#include "spec/kernel_spec.hpp"

namespace textune {
namespace {

UserKernel kernel_from(const std::string& json) {
  return read_kernel(parse_fields(
      json, std::make_shared<Origin>(Origin{.name = "spec", .files_must_exist = false})));
}

const std::string every_key = R"json({
  "file": "/a/blur.cu", "entry": "filters::blur<float, ROWS>", "options": ["-DA=\"b\"", "-I/a/inc"],
  "arguments": [
    {"name": "sum", "kind": "inout", "type": "float4", "count": "2 * width", "data": "/a/sum.npy",
     "expected": "/a/right.npy"},
    {"name": "taps", "kind": "constant", "type": "f32x2", "values": [[0.1, 2], [3, 1e-20]]},
    {"name": "bands", "type": "u8", "value": "height / ROWS"}],
  "parameters": {"ROWS": [4, 1, 8, 3]}, "threads": ["width", "height / ROWS"],
  "blocks": ["32x8", [64]], "constraints": "ROWS * block_height <= 32",
  "tolerance": {"absolute": 0, "rms": 0.25, "outliers": 0.01}})json";

TEST(KernelSpec, SurvivesPrintingAndParsing) {
  const UserKernel kernel = kernel_from(every_key);
  EXPECT_EQ(kernel.arguments.at(1).values, (std::vector{0.1, 2.0, 3.0, 1e-20}));
  EXPECT_EQ(kernel_from(to_json_text(kernel)), kernel);
}

TEST(KernelId, SurvivesAMoveAndMoreValuesToTryButNotAnotherArgument) {
  const UserKernel kernel = kernel_from(every_key);
  UserKernel changed = kernel;
  changed.file = "/b/blur.cu";
  changed.options[1] = "-I/b/inc";
  changed.parameters["ROWS"].push_back({"16"});
  EXPECT_EQ(kernel_id(changed), kernel_id(kernel));
  changed.arguments[2].value = {"1"};
  EXPECT_NE(kernel_id(changed), kernel_id(kernel));
}

TEST(KernelLaunch, FollowsTheUsersExpressions) {
  const Problem problem{.kernel = kernel_from(every_key), .output = {.box = {100, 40, 1}}};
  const auto broken_rule = [&](const std::array<int, 3>& shape, std::int64_t rows) {
    const auto refusal =
        kernel_refusal(problem, {.block = shape, .parameters = {{"ROWS", {std::to_string(rows)}}}});
    return refusal ? refusal->rule : "none";
  };
  EXPECT_EQ(broken_rule({32, 8, 1}, 4), "none");
  EXPECT_EQ(broken_rule({16, 8, 1}, 4), "kernel-blocks");
  EXPECT_EQ(broken_rule({32, 8, 1}, 8), "kernel-constraint");
  EXPECT_EQ(broken_rule({32, 8, 1}, 3), "kernel-scalar");
  EXPECT_EQ(kernel_grid(problem, {.block = {32, 8, 1}, .parameters = {{"ROWS", {"4"}}}}),
            (Extent{4, 2, 1}));
}

bool within(const std::vector<double>& actual, const Tolerance& tolerance) {
  return !compare_buffers(std::vector{1.0, -100.0, 0.0, 0.0}, actual, tolerance);
}

TEST(Tolerance, AddsItsAbsoluteAndRelativeParts) {
  EXPECT_TRUE(within({1.1, -101.05, 0, 0}, {.absolute = 0.1, .relative = 0.01}));
  EXPECT_FALSE(within({1.1, -101.05, 0, 0}, {.absolute = 0.1}));
  EXPECT_FALSE(within({1.1, -101.05, 0, 0}, {.relative = 0.011}));
}

TEST(Tolerance, AdmitsItsShareOfOutliersAndNoMore) {
  EXPECT_TRUE(within({9, -100, 0, 0}, {.absolute = 0.1, .outliers = 0.25}));
  EXPECT_FALSE(within({9, -100, 9, 0}, {.absolute = 0.1, .outliers = 0.25}));
}

TEST(Tolerance, LimitsTheRootMeanSquare) {
  EXPECT_TRUE(within({1, -100, 3, 4}, {.rms = 2.5}));
  EXPECT_FALSE(within({1, -100, 3, 4}, {.rms = 2.49}));
}

TEST(Tolerance, LetsANanMatchOnlyANan) {
  const std::vector nan{std::numeric_limits<double>::quiet_NaN()};
  EXPECT_FALSE(within({1, -100, nan[0], 0}, {.rms = 1e9}));
  EXPECT_TRUE(compare_buffers(nan, std::vector{0.0}, {.absolute = 1e9, .relative = 1}).has_value());
  EXPECT_EQ(compare_buffers(nan, nan, {.absolute = 0}), std::nullopt);
}

}  // namespace
}  // namespace textune
