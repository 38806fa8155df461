#include "run/tune.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "backends/backend.hpp"
#include "measure/workbench.hpp"
#include "results/named_files.hpp"
#include "run/best.hpp"
#include "run/finals.hpp"
#include "run/past_winners.hpp"
#include "run/variant_search.hpp"
#include "setup/kernel_pool.hpp"
#include "space/legality.hpp"
#include "space/variant_settings.hpp"
#include "space/variants.hpp"

namespace textune {
namespace {

/// A larger batch compiles faster for each variant, and a smaller one lets the model learn sooner.
constexpr std::int64_t smallest_batch = 4;
constexpr std::int64_t largest_batch = 12;

/// A user's kernels share no program, so a batch need only keep the compiler's threads busy.
std::int64_t own_kernel_batch(const DeviceInfo& device) {
  return std::max<std::int64_t>(
      2, static_cast<std::int64_t>(compile_threads(backend_of(device).dialect)));
}

class ProblemTune {
 public:
  ProblemTune(ProblemRun& run, const TuneOptions& options, std::vector<Variant> hints)
      : run_(run),
        device_(run.session.device()),
        options_(options),
        hints_(std::move(hints)),
        log_(run) {}

  std::optional<Best> finish() {
    for (std::size_t input = 0; input < run_.problem.inputs.size(); ++input) {
      if (!tune_input(input)) break;
    }
    record_refusals();
    if (log_.count() > options_.budget.evaluations.value_or(log_.count())) {
      run_.tell(fmt::format("note: trying every storage took {} evaluations, past the budget",
                            log_.count()));
    }
    run_finals(run_, log_, options_.budget);
    return best_of(run_.problem, device_, run_.cases);
  }

 private:
  /// Returns false if the search can't go on.
  bool tune_input(std::size_t input) {
    VariantSearch search(variants_for(input), input, hints_,
                         {.strategy = options_.strategy, .seed = run_.problem.seed});
    if (input == 0 && kernel_is_broken(search)) return false;
    log_.evaluate(opening(search));
    // While a GPU measures one batch the host compiles the next, which is so chosen a batch early.
    const bool works_ahead = device_.kind == DeviceKind::gpu;
    std::vector<Variant> batch = search.suggest(log_, batch_size(input, 0));
    while (!batch.empty()) {
      report_progress(search, input);
      std::vector<Variant> next;
      if (works_ahead) {
        next = search.suggest(log_, batch_size(input, std::ssize(batch)));
        run_.session.compile(run_.problem, batch);
        run_.session.compile_ahead(run_.problem, next);
      }
      log_.evaluate(batch);
      batch = next.empty() ? search.suggest(log_, batch_size(input, 0)) : std::move(next);
    }
    return true;
  }

  /// Whether the user's kernel fails to compile in one way under its first and its last settings.
  /// Every other variant would then only repeat the error.
  bool kernel_is_broken(const VariantSearch& search) {
    if (!run_.problem.kernel || search.variants().empty()) return false;
    const Variant first = search.variants().front();
    Variant last = search.variants().back();
    last.methods = first.methods;
    std::set<std::string> logs;
    for (const Variant& variant : {first, last}) {
      if (log_.find(variant) == nullptr) log_.evaluate({&variant, 1});
      const Case& result = log_.find(variant)->result;
      if (result.status != Status::compile_failed) return false;
      logs.insert(result.reason);
    }
    return logs.size() == 1;
  }

  /// The other inputs keep the leader's methods. Where those are textures, the best global variant
  /// is varied too, or it would be left half tuned.
  [[nodiscard]] std::vector<Variant> variants_for(std::size_t input) const {
    const auto around = [&](const Evaluation* others) {
      return tuning_space(run_.problem, run_.pins, device_, input,
                          others != nullptr ? &others->variant : nullptr);
    };
    const Evaluation* leader = input > 0 ? log_.leader() : nullptr;
    std::vector<Variant> variants = around(leader);
    const Evaluation* global =
        log_.leader([](const Evaluation& one) { return is_global(one.variant); });
    if (input > 0 && global != nullptr && std::ranges::none_of(variants, is_global)) {
      std::ranges::copy_if(around(global), std::back_inserter(variants), is_global);
    }
    return variants;
  }

  /// What is tried whatever the budget: each storage, and the user's baseline.
  [[nodiscard]] std::vector<Variant> opening(const VariantSearch& search) const {
    std::vector<Variant> batch = search.openers();
    const std::optional<Variant> baseline = baseline_variant(run_.problem, device_);
    if (baseline && std::ranges::count(batch, *baseline) == 0) batch.push_back(*baseline);
    std::erase_if(batch, [&](const Variant& variant) { return log_.find(variant) != nullptr; });
    return batch;
  }

  /// Inputs share the budget equally, and one that runs out of variants passes its rest on.
  [[nodiscard]] std::size_t batch_size(std::size_t input, std::int64_t under_way) const {
    const auto turns = static_cast<double>(input + 1);
    const auto inputs = static_cast<double>(run_.problem.inputs.size());
    const auto done = static_cast<double>(log_.count());
    auto affordable = static_cast<double>(largest_batch + under_way);
    if (const auto& evaluations = options_.budget.evaluations) {
      affordable = static_cast<double>(*evaluations) * turns / inputs - done;
    } else if (const auto& time_s = options_.budget.time_s) {
      const double search_s = (*time_s - finals_reserve_s(run_, log_, *time_s)) * turns / inputs;
      affordable = done * (search_s / log_.elapsed_s() - 1);
    }
    const std::int64_t wanted = run_.problem.kernel
                                    ? own_kernel_batch(device_)
                                    : std::clamp(log_.count() / 6, smallest_batch, largest_batch);
    return static_cast<std::size_t>(
        std::clamp(affordable - static_cast<double>(under_way), 0.0, static_cast<double>(wanted)));
  }

  void report_progress(const VariantSearch& search, std::size_t input) const {
    constexpr double search_share = 0.9;
    const auto done = static_cast<double>(log_.count());
    const auto inputs_left = static_cast<double>(run_.problem.inputs.size() - input);
    double share =
        search_share * done / (inputs_left * static_cast<double>(search.variants().size()));
    if (const auto& evaluations = options_.budget.evaluations) {
      share = std::max(share, search_share * done / static_cast<double>(*evaluations));
    } else if (const auto& time_s = options_.budget.time_s) {
      share = std::max(share, log_.elapsed_s() / *time_s);
    }
    run_.advance(std::min(share, search_share));
  }

  /// Says why each storage that went untried has no legal variant.
  void record_refusals() const {
    std::set<Storage> explained;
    for (const Evaluation& evaluation : log_.evaluations()) {
      explained.insert(evaluation.variant.methods.front().storage);
    }
    for (const Variant& variant : sweep_variants(run_.problem, run_.pins, device_)) {
      const std::optional<Refusal> refusal = refusal_of(run_.problem, variant, device_);
      if (!refusal || !explained.insert(variant.methods.front().storage).second) continue;
      Case refused = unmeasured_case(run_.problem, variant, device_);
      refused.status = Status::unsupported;
      refused.reason = refusal->message();
      run_.record(refused);
    }
  }

  ProblemRun& run_;
  const DeviceInfo& device_;
  const TuneOptions& options_;
  std::vector<Variant> hints_;
  TuneLog log_;
};

}  // namespace

Results tune(const Spec& spec, const TuneOptions& options, const RunOptions& run) {
  PastWinners winners;
  for (const std::filesystem::path& file : options.warm_starts) winners.read(file);
  const auto work = [&](ProblemRun& turn) {
    const std::string& device_name = turn.session.device().name;
    return ProblemTune(turn, options, winners.hints_for(turn.problem, device_name)).finish();
  };
  const auto note_best = [&](const Best& best, std::span<const Case> cases,
                             const DeviceInfo& device) { winners.add(best, cases, device.name); };
  return run_problems(
      {.command = "tune",
       .spec_hash = spec.hash(),
       .settings = fmt::format("--budget {} --strategy {}", to_string(options.budget),
                               name_of(options.strategy)),
       .files = record_files(spec.files()),
       .problems = [&](const DeviceInfo& device) { return problem_list(spec, device); },
       .work = work,
       .note_best = note_best},
      run);
}

}  // namespace textune
