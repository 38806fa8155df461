#include "measure/workbench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "backends/timed_kernel.hpp"
#include "data/problem_data.hpp"
#include "data/user_source.hpp"
#include "measure/case_timing.hpp"
#include "measure/hole_probe.hpp"
#include "measure/input_bench.hpp"
#include "measure/interleaving.hpp"
#include "measure/kernel_workload.hpp"
#include "measure/pattern_workload.hpp"
#include "reference/buffer_comparison.hpp"
#include "setup/trace_range.hpp"
#include "space/legality.hpp"
#include "space/problem_id.hpp"
#include "space/variant_settings.hpp"
#include "space/variants.hpp"
#include "spec/problem_json.hpp"
#include "spec/variant_json.hpp"

namespace textune {
namespace {

using StagedInputs = std::vector<std::shared_ptr<StagedInput>>;

void fail_case(Case& result, Status status, std::string reason) {
  result.status = status;
  result.reason = std::move(reason);
}

std::optional<std::string> past_error_limit(const std::optional<double>& limit,
                                            const Judgement& judgement, const StoragePlan& plan) {
  const bool narrowed = plan.method.narrow != Narrowing::none;
  if (!limit) {
    if (!narrowed) return std::nullopt;
    return fmt::format("narrowed storage (error {:.3g}) needs a max_error to be judged by",
                       judgement.max_error);
  }
  // No limit asks for less than float32's own rounding.
  if (judgement.max_error <= *limit || (judgement.error_beyond_rounding == 0 && !narrowed))
    return std::nullopt;
  return fmt::format("error {:.3g} is over max_error {:.3g}", judgement.max_error, *limit);
}

}  // namespace

Case unmeasured_case(const Problem& problem, const Variant& variant, const DeviceInfo& device) {
  const std::string id = problem_id(problem);
  return {.id = id + "/" + variant_id(problem, variant),
          .problem_id = id,
          .device = device.id,
          .problem = to_json_text(problem),
          .variant = to_json_text(problem, variant)};
}

struct Workbench::State {
  State(Device& on, const Problem& what, std::shared_ptr<KernelPool> shared)
      : device(on),
        problem(what),
        data(load_problem_data(what)),
        kernel_pool(shared ? std::move(shared) : std::make_shared<KernelPool>(on)),
        kernels(*kernel_pool) {
    const TraceRange range("set-up", problem_id(problem));
    if (problem.has_kernel_as_written())
      takes_gradients = load_user_source(*problem.kernel).text.find("Grad") != std::string::npos;
    if (problem.kernel && !problem.kernel->reads_inputs()) return;
    for (std::size_t i = 0; i < problem.inputs.size(); ++i)
      inputs.emplace_back(device, kernels, problem.inputs[i], data.inputs[i]);
  }

  PatternWorkload& pattern() {
    if (!pattern_workload) pattern_workload.emplace(device, problem, data);
    return *pattern_workload;
  }

  KernelWorkload& user_kernel() {
    const auto stage = [this](const Variant& variant, std::span<const Shake> shakes) {
      Trial trial;
      set_up_launch(variant, trial, shakes);
      return trial;
    };
    const auto judge = [this](const Variant& variant) -> std::optional<std::vector<Judgement>> {
      Trial trial;
      std::vector<Judgement> fetches =
          judge_fetches(set_up_launch(variant, trial), {}, trial.result);
      if (!is_timed(trial.result.status) || fetches.size() < inputs.size()) return {};
      return fetches;
    };
    if (!kernel_workload) kernel_workload.emplace(device, problem, data, stage, judge);
    return *kernel_workload;
  }

  const KernelSource& kernel_of(const Variant& variant, const std::vector<StoragePlan>& plans) {
    const std::string id = variant_id(problem, variant) + (plans[0].shaken ? " shaken" : "");
    if (!sources.contains(id)) {
      static const PatternModel no_model;
      const PatternModel& model = problem.kernel ? no_model : pattern().model();
      sources[id] = timed_kernel(problem, variant, plans, model, device.dialect());
    }
    return sources[id];
  }

  [[nodiscard]] LevelFrom probed_level_from(std::size_t input) const {
    if (!problem.kernel) return pattern_level_from(problem);
    if (problem.inputs[input].image.levels == 1) return LevelFrom::base;
    return takes_gradients ? LevelFrom::gradients : LevelFrom::lod;
  }

  // The kernels that time the variants, and those that set up and probe their methods.
  std::vector<KernelSource> kernels_for(std::span<const Variant> variants) {
    const DeviceInfo& info = device.info();
    std::vector<KernelSource> wanted;
    for (const Variant& variant : variants) {
      if (refusal_of(problem, variant, info)) continue;
      const std::vector<StoragePlan> plans = plan_storages(problem, variant, info);
      wanted.push_back(kernel_of(variant, plans));
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        std::ranges::copy(inputs[i].kernels_for(plans[i], probed_level_from(i)),
                          std::back_inserter(wanted));
      }
    }
    return wanted;
  }

  void time_set_up(const StagedInputs& staged, Case& result) {
    const TraceRange range("set-up", result.id);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const SetupCost cost = inputs[i].setup_cost(*staged[i], problem.source);
      result.create_ms += cost.create_ms;
      result.update_ms += cost.update_ms;
      if (cost.skips_source_buffer) result.extra_bytes -= staged[i]->plan().source.size_bytes;
    }
    result.setup_ms = result.create_ms + result.update_ms;
  }

  StagedInputs set_up(const std::vector<StoragePlan>& plans, Case& result) {
    const TraceRange range("set-up", result.id);
    StagedInputs staged;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      staged.push_back(inputs[i].stage(plans[i]));
      result.extra_bytes += plans[i].extra_bytes;
      result.source_bytes += plans[i].stored_bytes;
    }
    return staged;
  }

  void call_user_kernel(const KernelSource& kernel, const Variant& variant,
                        const StagedInputs& staged, std::span<const Shake> shakes, Trial& trial) {
    KernelArguments& arguments = user_kernel().arguments();
    KernelBindings bindings{
        .memory_of = [&](const KernelArgument& argument) { return arguments.memory_of(argument); },
        .shakes = shakes};
    for (const auto& input : staged) bindings.inputs.push_back(input.get());
    KernelCall call = kernel_call(device, kernels, kernel, problem, variant, bindings);
    trial.launch = std::move(call.launch);
    trial.resources.insert(trial.resources.end(), call.constants.begin(), call.constants.end());
    arguments.complete(trial);
  }

  StagedInputs set_up_launch(const Variant& variant, Trial& trial,
                             std::span<const Shake> shakes = {}) {
    std::vector<StoragePlan> plans = plan_storages(problem, variant, device.info());
    StagedInputs staged = set_up(plans, trial.result);
    for (StoragePlan& plan : plans) plan.shaken = !shakes.empty();
    const KernelSource& kernel = kernel_of(variant, plans);
    trial.resources.assign(staged.begin(), staged.end());
    if (problem.kernel) {
      call_user_kernel(kernel, variant, staged, shakes, trial);
      return staged;
    }
    trial.launch = {.program = &kernels.program_of(kernel),
                    .entry = kernel.entry,
                    .block = variant.block,
                    .arguments = staged[0]->arguments(kernel.scopes[0])};
    pattern().complete(trial.launch, variant, plans[0]);
    trial.result.fetches = pattern().fetches();
    trial.result.output_bytes = output_bytes(problem);
    trial.result.table_bytes = pattern().table_bytes();
    return staged;
  }

  /// The data may have no holes, and the winner still be meant for data that does.
  bool would_leak_holes(std::size_t input, const StoragePlan& plan) {
    if (!problem.inputs[input].sampler.skip_zero_weights || !plan.texture ||
        !plan.texture->state.linear)
      return false;
    if (!filter_skips_holes) filter_skips_holes = filter_skips_zero_weights(device, kernels);
    return !*filter_skips_holes;
  }

  /// Returns a judgement for each input. The case may then still be timed, or else it has failed.
  std::vector<Judgement> judge_fetches(const StagedInputs& staged, const OwnFetches& own,
                                       Case& result) {
    std::vector<Judgement> judgements;
    for (std::size_t i = 0; i < staged.size() && is_timed(result.status); ++i) {
      const Accuracy& accuracy = inputs[i].accuracy(*staged[i], probed_level_from(i), own);
      const StoragePlan& plan = staged[i]->plan();
      judgements.push_back(accuracy.judgement);
      result.max_error = std::max(result.max_error.value_or(0), accuracy.judgement.max_error);
      if (i == 0) result.supersampled_error = accuracy.supersampled_error;
      if (accuracy.nan_leak && filters_in_hardware(plan.method.fetch)) {
        fail_case(result, Status::unsupported, *accuracy.nan_leak + "; use texel fetches");
      } else if (would_leak_holes(i, plan)) {
        fail_case(result, Status::unsupported,
                  "the hardware filter takes in a NaN of weight 0, which sampler.skip_zero_weights "
                  "forbids; use texel fetches");
      } else if (accuracy.judgement.wrong) {
        fail_case(result, Status::wrong, *accuracy.judgement.wrong);
      } else if (auto reason = past_error_limit(problem.max_error, accuracy.judgement, plan)) {
        fail_case(result, Status::over_error, *reason);
      } else if (accuracy.nan_leak) {
        fail_case(result, Status::wrong, *accuracy.nan_leak);
      }
    }
    return judgements;
  }

  void verify(const StagedInputs& staged, Trial& trial) {
    const TraceRange range("verify", trial.result.id);
    inputs[0].image();
    Case& result = trial.result;
    result.outside_share = pattern().expected().outside_share();
    // A table, such as a map, may hold a few coordinates that are unlike all the rest.
    judge_fetches(staged, {pattern().expected().coordinates(), data.tables.empty()}, result);
    if (!is_timed(result.status)) return;
    const OutputJudgement output =
        pattern().verify(trial.launch, inputs[0].arithmetic(staged[0]->plan()));
    result.unjudged_values = output.unjudged;
    if (output.wrong) return fail_case(result, Status::wrong, *output.wrong);
    if (output.unjudged < output.checked) return;
    fail_case(result, Status::unsupported,
              fmt::format("none of the {} output values that were checked can be judged: each "
                          "takes in a NaN or an infinity, or reaches too many texels",
                          output.checked));
  }

  void verify_user_kernel(const Variant& variant, const StagedInputs& staged, Trial& trial) {
    const TraceRange range("verify", trial.result.id);
    const std::vector<Judgement> fetches = judge_fetches(staged, {}, trial.result);
    if (is_timed(trial.result.status)) user_kernel().verify(trial, variant, fetches);
  }

  const KernelSource& kernel_of(const Variant& variant) {
    return kernel_of(variant, plan_storages(problem, variant, device.info()));
  }

  void launch_once(const Trial& trial) {
    if (trial.reset) trial.reset();
    device.launch(trial.launch);
    device.finish();
  }

  void prime(const Variant& variant) {
    const TraceRange range("first launch", variant_id(problem, variant));
    Trial trial;
    const StagedInputs staged = set_up_launch(variant, trial);
    for (std::size_t i = 0; i < staged.size(); ++i) {
      const Coordinate anywhere{.at = {1, 1, 1}, .level_from = probed_level_from(i)};
      inputs[i].sample(*staged[i], {&anywhere, 1});
    }
    launch_once(trial);
    kernels.note_launch(kernel_of(variant), variant.block);
  }

  void prepare(const Variant& variant, bool verifies, Trial& trial) {
    const StagedInputs staged = set_up_launch(variant, trial);
    if (!verifies) return launch_once(trial);
    time_set_up(staged, trial.result);
    problem.kernel ? verify_user_kernel(variant, staged, trial) : verify(staged, trial);
    trial.result.code = device.facts_of(trial.launch);
    kernels.note_launch(kernel_of(variant), variant.block);
  }

  Outputs outputs_of(const Variant& variant) {
    Trial trial;
    set_up_launch(variant, trial);
    if (problem.kernel) return user_kernel().outputs_of(trial.launch);
    return {buffer_numbers(problem.output.format, pattern().output_of(trial.launch))};
  }

  /// Judges another pattern's output by this one's float64 reference.
  std::optional<std::string> judge_output_of(State& other, const Variant& others_variant,
                                             const Variant& own_variant) {
    if (other.problem.output.box != problem.output.box ||
        other.problem.output.format != problem.output.format)
      return "the outputs differ in size or in format";
    Trial trial;
    other.set_up_launch(others_variant, trial);
    inputs[0].image();
    const StoragePlan plan = plan_storages(problem, own_variant, device.info())[0];
    return pattern()
        .expected()
        .judge(inputs[0].arithmetic(plan), other.pattern().output_of(trial.launch))
        .wrong;
  }

  Device& device;
  Problem problem;
  ProblemData data;
  std::shared_ptr<KernelPool> kernel_pool;
  KernelPool& kernels;
  std::deque<InputBench> inputs;
  std::optional<PatternWorkload> pattern_workload;
  std::optional<KernelWorkload> kernel_workload;
  std::optional<bool> filter_skips_holes;
  bool takes_gradients = false;  ///< A kernel that is taken as written may call tex2DGrad.
  std::map<std::string, KernelSource> sources;  ///< By variant.
};

Workbench::Workbench(Device& device, const Problem& problem, std::shared_ptr<KernelPool> kernels)
    : state_(std::make_unique<State>(device, problem, std::move(kernels))) {}
Workbench::~Workbench() = default;

void Workbench::compile(std::span<const Variant> variants) {
  const TraceRange range("generate");
  state_->kernels.build(state_->kernels_for(variants));
}

void Workbench::compile_ahead(std::span<const Variant> variants) {
  state_->kernels.build_ahead(state_->kernels_for(variants));
}

bool Workbench::is_new(const Variant& variant) {
  return !refusal_of(state_->problem, variant, state_->device.info()) &&
         !state_->kernels.was_launched(state_->kernel_of(variant), variant.block);
}

void Workbench::prime(const Variant& variant) try {
  state_->prime(variant);
} catch (const CompileError&) {
  return;
} catch (const DeviceError& error) {
  if (error.kind == DeviceError::Kind::fault) throw;
  for (InputBench& input : state_->inputs) input.release_staged();
}

void Workbench::make_kernel_reference(bool plain_variant_faults) try {
  const TraceRange range("verify", "the reference");
  state_->user_kernel().make_plain_reference(plain_variant_faults);
} catch (const DeviceError& error) {
  // Any other error comes again in `prepare`, and is then recorded.
  if (error.kind == DeviceError::Kind::fault) throw;
}

Trial Workbench::prepare(const Variant& variant, bool verify) {
  Trial trial{.result = unmeasured_case(state_->problem, variant, state_->device.info())};
  if (const auto refusal = refusal_of(state_->problem, variant, state_->device.info())) {
    fail_case(trial.result, Status::unsupported, refusal->message());
    return trial;
  }
  try {
    state_->prepare(variant, verify, trial);
  } catch (const CompileError& error) {
    fail_case(trial.result, Status::compile_failed, error.what());
  } catch (const DeviceError& error) {
    if (error.kind == DeviceError::Kind::fault) throw;
    record_device_error(trial.result, error);
    for (InputBench& input : state_->inputs) input.release_staged();
  }
  return trial;
}

std::optional<std::string> Workbench::difference_from(Workbench& base, const Variant& base_variant,
                                                      const Variant& variant) {
  State& before = *base.state_;
  State& after = *state_;
  const Variant old_twin = exact_twin(before.problem, base_variant, before.device.info());
  const Variant new_twin = exact_twin(after.problem, variant, after.device.info());
  if (!before.problem.kernel && !after.problem.kernel)
    return before.judge_output_of(after, new_twin, old_twin);
  const Outputs expected = before.outputs_of(old_twin);
  const Outputs actual = after.outputs_of(new_twin);
  // The base's tolerance counts, or a change could excuse itself.
  return before.problem.kernel ? before.user_kernel().difference_between(expected, actual, old_twin)
                               : after.user_kernel().difference_between(expected, actual, new_twin);
}

std::vector<Texel> Workbench::sample(const Variant& variant,
                                     std::span<const Coordinate> coordinates) {
  const DeviceInfo& info = state_->device.info();
  // Whatever the pattern would do, these coordinates are filtered, and at full precision.
  Problem problem = state_->problem;
  if (!info.lacks.contains(Feature::f64)) problem.output.format.scalar = Scalar::f64;
  const Access access =
      coordinates.empty() ? Access::base_level : access_of(coordinates[0].level_from);
  const StoragePlan plan = plan_storage(problem, 0, variant.methods[0], info, access);
  if (const auto refusal = method_refusal(problem, 0, plan, info))
    throw InputError(refusal->message());
  InputBench& input = state_->inputs.at(0);
  return input.sample(*input.stage(plan), coordinates);
}

}  // namespace textune
