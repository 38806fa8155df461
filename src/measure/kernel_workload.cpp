#include "measure/kernel_workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/problem_data.hpp"
#include "reference/buffer_comparison.hpp"
#include "space/legality.hpp"
#include "space/variant_settings.hpp"
#include "space/variants.hpp"

namespace textune {
namespace {

bool approximates(const Method& method) {
  return filters_in_hardware(method.fetch) || method.narrow != Narrowing::none;
}

bool fetches_exactly(const Variant& variant, std::span<const Judgement> fetches) {
  return std::ranges::none_of(variant.methods, approximates) &&
         std::ranges::all_of(
             fetches, [](const Judgement& input) { return input.error_beyond_rounding == 0; });
}

std::int64_t not_finite(const std::vector<double>& values) {
  return std::ranges::count_if(values, [](double value) { return !std::isfinite(value); });
}

}  // namespace

KernelWorkload::KernelWorkload(Device& device, const Problem& problem, const ProblemData& data,
                               Stage stage, JudgeFetches judge_fetches)
    : device_(device),
      problem_(problem),
      data_(data),
      stage_(std::move(stage)),
      judge_fetches_(std::move(judge_fetches)),
      arguments_(device, problem) {
  for (const KernelArgument* argument : arguments_.written()) {
    expected_.push_back(argument->expected.empty() ? std::vector<double>()
                                                   : load_table(argument->expected).values);
  }
}

Outputs KernelWorkload::outputs_of(const Launch& launch) {
  arguments_.run(launch);
  return arguments_.outputs();
}

std::optional<std::string> KernelWorkload::run_checked(const Launch& launch, Outputs& outputs) {
  if (auto misdeed = arguments_.run_checked(launch)) return misdeed;
  outputs = arguments_.outputs();
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    if (std::ranges::any_of(outputs[k], [](double value) { return std::isfinite(value); }))
      continue;
    return fmt::format("all {} values of {} are NaN or infinite, so none of them can be judged",
                       outputs[k].size(), arguments_.written()[k]->name);
  }
  return {};
}

// Should the default block or parameters be at fault, that costs only their own cases.
std::optional<Variant> KernelWorkload::run_either(const Variant& usual, const Variant& shaped,
                                                  Outputs& outputs,
                                                  std::optional<std::string>& failure) {
  failure = "it failed for an earlier case";
  for (const Variant& variant : {usual, shaped}) {
    if (variant != shaped && std::ranges::count(failed_references_, variant) > 0) continue;
    try {
      const auto refusal = refusal_of(problem_, variant, device_.info());
      failure = refusal ? refusal->message() : run_checked(stage_(variant, {}).launch, outputs);
    } catch (const CompileError& error) {
      failure = error.what();
    }
    if (!failure) return variant;
    failed_references_.push_back(variant);
  }
  return {};
}

void KernelWorkload::make_untouched_reference(const Variant& asking) {
  if (untouched_ || !problem_.has_kernel_as_written() || !problem_.kernel->reads_inputs()) return;
  const Variant usual = baseline_variant(problem_, device_.info()).value();
  Variant shaped = asking;
  shaped.methods = usual.methods;
  Outputs outputs;
  std::optional<std::string> failure;
  const std::optional<Variant> ran = run_either(usual, shaped, outputs, failure);
  // A runtime that misreads the texture can't say what the kernel means.
  const auto fetches = ran ? judge_fetches_(*ran) : std::nullopt;
  if (!fetches) return;
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    if (!expected_[k].empty()) outputs[k].clear();
  }
  untouched_ = Untouched{std::move(outputs), *fetches};
}

std::optional<std::string> KernelWorkload::make_reference(const Variant& asking) {
  if (std::ranges::none_of(expected_, &std::vector<double>::empty)) return {};
  make_untouched_reference(asking);
  Outputs outputs;
  std::optional<std::string> failure;
  reference_ = run_either(complete_variant(problem_, {}, device_.info()),
                          exact_twin(problem_, asking, device_.info()), outputs, failure);
  for (std::size_t k = 0; reference_ && k < outputs.size(); ++k) {
    if (expected_[k].empty()) expected_[k] = std::move(outputs[k]);
  }
  return failure;
}

void KernelWorkload::make_plain_reference(bool faults) {
  const Variant plain = complete_variant(problem_, {}, device_.info());
  if (std::ranges::count(failed_references_, plain) > 0) return;
  if (!faults) {
    make_reference(plain);
    return;
  }
  failed_references_.push_back(plain);
  if (problem_.has_kernel_as_written())
    failed_references_.push_back(baseline_variant(problem_, device_.info()).value());
}

const std::vector<ValueScale>& KernelWorkload::input_scales() {
  while (input_scales_.size() < data_.inputs.size())
    input_scales_.push_back(scale_of(data_.inputs[input_scales_.size()]));
  return input_scales_;
}

std::span<const float> KernelWorkload::response(Disturbance disturbance, std::size_t output,
                                                const Variant& asking) {
  if (responses_.contains(disturbance)) return responses_[disturbance][output];
  // Where files give the expected values, the variant that asks is the only one known to run.
  const Variant variant = reference_.value_or(exact_twin(problem_, asking, device_.info()));
  const auto run = [&](std::span<const Shake> shakes) {
    return outputs_of(stage_(variant, shakes).launch);
  };
  if (!problem_.kernel->reads_inputs()) {
    for (const std::vector<double>& values : expected_)
      responses_[disturbance].emplace_back(values.size());
    return responses_[disturbance][output];
  }
  const Outputs still = run(std::vector<Shake>(problem_.inputs.size()));
  std::vector<std::vector<Shake>> by_input;
  for (const ValueScale& scale : input_scales()) by_input.push_back(shakes_for(disturbance, scale));
  std::vector<std::vector<float>> moved;
  for (const std::vector<double>& values : still) moved.emplace_back(values.size());
  for (std::size_t launch = 0; launch < by_input.front().size(); ++launch) {
    std::vector<Shake> shakes;
    shakes.reserve(by_input.size());
    for (const std::vector<Shake>& own : by_input) shakes.push_back(own[launch]);
    const Outputs shaken = run(shakes);
    for (std::size_t k = 0; k < still.size(); ++k) {
      for (std::size_t i = 0; i < still[k].size(); ++i) {
        const auto distance = static_cast<float>(std::abs(shaken[k][i] - still[k][i]));
        if (std::isfinite(distance)) moved[k][i] = std::max(moved[k][i], distance);
      }
    }
  }
  return (responses_[disturbance] = std::move(moved))[output];
}

FetchErrors KernelWorkload::fetch_errors(std::span<const Judgement> fetches) {
  FetchErrors errors;
  for (std::size_t i = 0; i < fetches.size(); ++i)
    errors.add(fetches[i].max_error, input_scales()[i]);
  return errors;
}

std::optional<std::pair<std::size_t, std::string>> KernelWorkload::first_difference(
    const Outputs& expected, const Outputs& actual, const Variant& variant,
    const FetchErrors& errors) {
  const Tolerance& given = problem_.kernel.value().tolerance;
  for (std::size_t k = 0; k < actual.size(); ++k) {
    if (expected[k].empty()) continue;
    const Response moved = [&](Disturbance by) { return response(by, k, variant); };
    const auto how = sets_a_limit(given) ? compare_buffers(expected[k], actual[k], given)
                                         : compare_by_default(expected[k], actual[k],
                                                              arguments_.written()[k]->format,
                                                              moved, errors, given.outliers);
    if (how) return std::pair(k, *how);
  }
  return {};
}

std::optional<std::string> KernelWorkload::difference(const Outputs& actual, const Variant& variant,
                                                      const FetchErrors& errors) {
  const auto found = first_difference(expected_, actual, variant, errors);
  if (!found) return {};
  const KernelArgument& argument = *arguments_.written()[found->first];
  return fmt::format("{} differs from {}: {} (see kernel.tolerance)", argument.name,
                     !argument.expected.empty()        ? argument.expected
                     : problem_.kernel->reads_inputs() ? "the plain global variant's"
                                                       : "the first block and parameters'",
                     found->second);
}

/// What inexact fetches excuse could also hide a mistake that comes with the variant's block or
/// parameters. With exact fetches, that mistake shows.
const std::optional<std::string>& KernelWorkload::exact_twin_failure(const Variant& variant) {
  const Variant twin = exact_twin(problem_, variant, device_.info());
  const std::string id = variant_id(problem_, twin);
  if (twin_faults_.contains(id) || twin == reference_) return twin_faults_[id];
  Outputs outputs;
  std::optional<std::string> fault = run_checked(stage_(twin, {}).launch, outputs);
  if (!fault) fault = difference(outputs, twin, {});
  return twin_faults_[id] = fault;
}

/// The plain global variant stands in for the untouched kernel as an exact reference, once it is
/// known to differ from that by no more than the texture unit's own error explains.
const std::optional<std::string>& KernelWorkload::redirection_failure() {
  Untouched& untouched = untouched_.value();
  if (std::exchange(untouched.was_compared, true)) return untouched.failure;
  FetchErrors errors = fetch_errors(untouched.fetches);
  errors.of_expected = true;
  const auto found = first_difference(untouched.outputs, expected_, reference_.value(), errors);
  if (!found) return untouched.failure;
  return untouched.failure = fmt::format(
             "with global loads, {} differs from your kernel's as it is by more than its fetches' "
             "error explains: {} (see kernel.tolerance)",
             arguments_.written()[found->first]->name, found->second);
}

bool KernelWorkload::judge_by_untouched(Case& result, const Outputs& actual,
                                        const Variant& variant) {
  Outputs expected = untouched_.value().outputs;
  for (std::size_t k = 0; k < expected.size(); ++k) {
    if (expected[k].empty()) expected[k] = expected_[k];
  }
  const auto found = first_difference(expected, actual, variant, {});
  if (!found) return true;
  if (sets_a_limit(problem_.kernel->tolerance)) {
    const auto& fault = exact_twin_failure(variant);
    result.status = fault ? Status::wrong : Status::over_error;
    result.reason =
        fault ? "with exact fetches too, " + *fault
              : fmt::format("{} differs from your kernel's as it is: {} (see kernel.tolerance)",
                            arguments_.written()[found->first]->name, found->second);
    return true;
  }
  if (!redirection_failure()) return false;
  result.status = Status::wrong;
  result.reason = *redirection_failure();
  return true;
}

void KernelWorkload::verify(Trial& trial, const Variant& variant,
                            std::span<const Judgement> fetches) {
  const auto fail = [&](Status status, const std::string& reason) {
    trial.result.status = status;
    trial.result.reason = reason;
  };
  const std::optional<std::string> no_reference = make_reference(variant);
  Outputs actual;
  if (const auto misdeed = run_checked(trial.launch, actual)) return fail(Status::wrong, *misdeed);
  if (no_reference) {
    return fail(Status::unsupported,
                "the plain global variant gave nothing to compare with: " + *no_reference);
  }
  trial.result.unjudged_values = 0;
  for (const std::vector<double>& values : actual)
    trial.result.unjudged_values += not_finite(values);

  if (untouched_ && judge_by_untouched(trial.result, actual, variant)) return;
  const std::optional<std::string> past_rounding = difference(actual, variant, {});
  if (!past_rounding) return;
  if (fetches_exactly(variant, fetches)) return fail(Status::wrong, *past_rounding);
  if (const auto& fault = exact_twin_failure(variant))
    return fail(Status::wrong, "with exact fetches too, " + *fault);
  if (const auto past_errors = difference(actual, variant, fetch_errors(fetches)))
    fail(Status::over_error, *past_errors);
}

std::optional<std::string> KernelWorkload::difference_between(const Outputs& expected,
                                                              const Outputs& actual,
                                                              const Variant& variant) {
  if (!std::ranges::equal(expected, actual, {}, std::ranges::size, std::ranges::size))
    return "the outputs differ in number or in size";
  const auto found = first_difference(expected, actual, variant, {});
  if (!found) return {};
  return fmt::format("in {}, {}", arguments_.written()[found->first]->name, found->second);
}

}  // namespace textune
