#include "codegen/setup_kernels.hpp"

#include "codegen/texel_defines.hpp"

namespace textune {
namespace {

// Reads `from_level` of the source or the chain, and writes `level` of `to`.
SetupStep setup_step(const Input& input, int from_level, const MemoryPlan& to, int level,
                     bool double_precision, Backend backend, const Sampler& sampler = {}) {
  const MemoryPlan from = from_level == 0 ? source_plan(input.image) : chain_plan(input.image);
  Input one_level{.image = input.image, .sampler = sampler};
  one_level.image.levels = 1;

  const StoragePlan reader{.method = {.fetch = Fetch::readonly},
                           .texel = from.texel,
                           .source = from,
                           .double_precision = double_precision};
  SetupStep step{
      .text = sampler_text(one_level, reader, backend, false, to.size_bytes / to.unit_bytes),
      .level = level,
      .from = from_level == 0 ? SetupStep::Place::source : SetupStep::Place::chain,
      .from_level = kernel_level(input, from.levels[from_level], from.unit_bytes, from_level),
      .to_level = kernel_level(input, to.levels[level], to.unit_bytes, level)};
  step.to_level.size[2] = static_cast<std::int32_t>(stored_box(input.image, to.texel, level)[2]);
  step.text.files.insert(step.text.files.end(), {"setup/encode.h", "setup/destination.h"});
  define_writing(step.text.defines, to);
  return step;
}

}  // namespace

std::array<int, 3> SetupStep::block() const {
  return to_level.size[1] == 1 ? std::array{256, 1, 1} : std::array{32, 8, 1};
}

std::int64_t SetupStep::blocks() const {
  const std::int64_t all = ceil_div(to_level.size[0], block()[0]) *
                           ceil_div(to_level.size[1], block()[1]) * to_level.size[2];
  return to == Place::surveys ? std::min(all, most_survey_blocks) : all;
}

std::vector<SetupStep> mip_steps(const Input& input, const DeviceInfo& device) {
  std::vector<SetupStep> steps;
  if (!input.builds_levels()) return steps;
  const Scalar scalar = input.image.format.scalar;
  const bool wide = scalar == Scalar::f64 || scalar == Scalar::u32 || scalar == Scalar::i32;
  const MemoryPlan chain = chain_plan(input.image);
  for (int level = 1; level < input.image.levels; ++level) {
    SetupStep step = setup_step(input, level - 1, chain, level,
                                wide && !device.lacks.contains(Feature::f64), device.backend);
    step.to = SetupStep::Place::chain;
    step.entry = "downsample_kernel";
    step.text.files.emplace_back("setup/downsample.h");
    steps.push_back(std::move(step));
  }
  return steps;
}

std::vector<SetupStep> survey_steps(const Input& input, const StoragePlan& plan,
                                    const DataCheck& check, Backend backend) {
  std::vector<SetupStep> steps;
  if (!plan.ranged() && !check.filter) return steps;
  const Sampler edges = check.filter ? check.filter->edges : Sampler{};
  const MemoryPlan chain = chain_plan(input.image);
  for (int level = 0; level < input.image.levels; ++level) {
    SetupStep step = setup_step(input, level, chain, level, false, backend, edges);
    step.to = SetupStep::Place::surveys;
    step.entry = "survey_kernel";
    step.text.files.emplace_back("setup/survey.h");
    step.text.defines.set("SURVEYS_STEPS", check.filter.has_value());
    step.text.defines.set("SURVEY_BLOCKS", most_survey_blocks);
    steps.push_back(std::move(step));
  }
  return steps;
}

std::vector<SetupStep> copy_steps(const Input& input, const StoragePlan& plan, Backend backend) {
  std::vector<SetupStep> steps;
  const bool narrows = plan.method.narrow != Narrowing::none;
  for (int level = 0; plan.copy && level < input.image.levels; ++level) {
    SetupStep step = setup_step(input, level, *plan.copy, level,
                                narrows && input.image.format.scalar == Scalar::f64, backend);
    step.entry = "convert_kernel";
    step.narrows = narrows;
    step.text.files.emplace_back("setup/convert.h");
    step.text.defines.set("NARROWS", narrows);
    step.text.defines.set("SIGN_FLIP", plan.texture ? static_cast<int>(-plan.texture->bias) : 0);
    steps.push_back(std::move(step));
  }
  return steps;
}

}  // namespace textune
