#include "codegen/setup_kernels.hpp"

#include "codegen/texel_defines.hpp"

namespace textune {
namespace {

SetupStep setup_step(const Input& input, int from_level, const MemoryPlan& to,
                     const std::string& job, bool double_precision, const Sampler& sampler = {}) {
  const MemoryPlan from = from_level == 0 ? source_plan(input.image) : chain_plan(input.image);
  Input one_level{.image = input.image, .sampler = sampler};
  one_level.image.levels = 1;

  const StoragePlan reader{.method = {.fetch = Fetch::readonly},
                           .texel = from.texel,
                           .source = from,
                           .double_precision = double_precision};
  // Plain loads are written alike in every dialect.
  SetupStep step{sampler_text(one_level, reader, {}, false, to.size_bytes / to.unit_bytes),
                 job + "_kernel"};
  step.text.files.insert(step.text.files.end(),
                         {"setup/encode.h", "setup/destination.h", "setup/" + job + ".h"});
  define_writing(step.text.defines, to);
  return step;
}

}  // namespace

SetupSteps setup_steps(const Input& input, const StoragePlan& plan, const DataCheck& check,
                       const DeviceInfo& device) {
  const Scalar scalar = input.image.format.scalar;
  const bool wide = scalar == Scalar::f64 || scalar == Scalar::u32 || scalar == Scalar::i32;
  const MemoryPlan chain = chain_plan(input.image);
  SetupSteps steps;
  for (int from = 0; from < std::min(input.image.levels, 2); ++from) {
    if (input.builds_levels() && from + 1 < input.image.levels) {
      steps.downsample.push_back(setup_step(input, from, chain, "downsample",
                                            wide && !device.lacks.contains(Feature::f64)));
    }
    if (plan.ranged() || check.filter) {
      SetupStep& step = steps.survey.emplace_back(setup_step(
          input, from, chain, "survey", false, check.filter ? check.filter->edges : Sampler{}));
      step.text.defines.set("SURVEYS_STEPS", check.filter.has_value());
      step.text.defines.set("SURVEY_BLOCKS", most_survey_blocks);
    }
    if (plan.copy) {
      const bool narrows = plan.method.narrow != Narrowing::none;
      SetupStep& step = steps.convert.emplace_back(
          setup_step(input, from, *plan.copy, "convert", narrows && scalar == Scalar::f64));
      step.text.defines.set("NARROWS", narrows);
      step.text.defines.set("SIGN_FLIP", plan.texture ? static_cast<int>(-plan.texture->bias) : 0);
    }
  }
  return steps;
}

}  // namespace textune
