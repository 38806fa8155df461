#include "run/tune.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "measure/workbench.hpp"
#include "results/named_files.hpp"
#include "run/best.hpp"
#include "run/finals.hpp"
#include "run/past_timings.hpp"
#include "run/variant_search.hpp"
#include "run/verdict.hpp"
#include "space/legality.hpp"
#include "space/variant_settings.hpp"
#include "space/variants.hpp"

namespace textune {
namespace {

/// A larger batch compiles faster for each variant, and a smaller one lets the model learn sooner.
constexpr std::int64_t smallest_batch = 4;
constexpr std::int64_t largest_batch = 16;

/// A search that learns nothing loses nothing by a large batch.
constexpr std::int64_t blind_batch = 24;

class ProblemTune {
 public:
  ProblemTune(ProblemRun& run, const TuneOptions& options, Lessons lessons)
      : run_(run),
        device_(run.session.device()),
        options_(options),
        lessons_(std::move(lessons)),
        log_(run) {}

  std::optional<Best> finish() {
    SearchEnd end = SearchEnd::exhausted;
    for (std::size_t input = 0; input < run_.problem.inputs.size() && !is_broken_; ++input)
      end = std::max(end, tune_input(input));
    if (end == SearchEnd::budget && only_openers_ran()) end = SearchEnd::openers;
    record_refusals();
    if (log_.count() > options_.budget.evaluations.value_or(log_.count())) {
      run_.tell(fmt::format("note: trying every storage took {} evaluations, past the budget",
                            log_.count()));
    }
    if (log_.leader() != nullptr) run_.session.find_ceilings();
    run_finals(run_, log_, options_.budget);
    return best_of(run_.problem, device_, run_.cases, SearchStory{end, log_.count()});
  }

 private:
  SearchEnd tune_input(std::size_t input) {
    VariantSearch search(variants_for(input), input, lessons_,
                         {.strategy = options_.strategy, .seed = run_.problem.seed});
    search.learn(log_);
    std::vector<Variant> openers = new_openers(search);
    // A few openers would leave cores idle, so the first batch is compiled together with them.
    std::vector<Variant> batch = search.suggest(std::max<std::int64_t>(
        std::min(wanted_batch(), affordable(input)) - std::ssize(openers), 0));
    std::vector<Variant> both = openers;
    std::ranges::copy(batch, std::back_inserter(both));
    run_.session.prime(run_.problem, both);
    is_broken_ = input == 0 && kernel_is_broken(search);
    if (is_broken_) return SearchEnd::exhausted;
    log_.evaluate(untried(openers));
    batch = untried(batch);
    if (batch.empty()) batch = next_batch(search, input, 0);
    // While a GPU measures one batch the host compiles the next, which is so chosen a batch early.
    while (!batch.empty()) {
      report_progress(search, input);
      std::vector<Variant> next;
      if (run_.session.compiles_ahead()) {
        next = next_batch(search, input, std::ssize(batch));
        run_.session.compile_ahead(run_.problem, batch, next);
      }
      log_.evaluate(batch);
      batch = next.empty() ? next_batch(search, input, 0) : std::move(next);
    }
    if (search.is_exhausted()) return SearchEnd::exhausted;
    return stops_early(search) ? SearchEnd::converged : SearchEnd::budget;
  }

  [[nodiscard]] bool stops_early(const VariantSearch& search) const {
    return options_.stops_early && search.has_converged();
  }

  std::vector<Variant> next_batch(VariantSearch& search, std::size_t input,
                                  std::int64_t under_way) {
    search.learn(log_);
    if (stops_early(search)) return {};
    // Only the verdict needs the ceilings. They wait, but not so long that they overrun the budget.
    if (log_.elapsed_s() > options_.budget.time_s.value_or(HUGE_VAL) / 4)
      run_.session.find_ceilings();
    return search.suggest(batch_size(input, under_way));
  }

  [[nodiscard]] bool only_openers_ran() const {
    return std::ranges::all_of(log_.evaluations(), [&](const Evaluation& evaluation) {
      return std::ranges::count(openers_, evaluation.variant) > 0;
    });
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

  [[nodiscard]] std::vector<Variant> untried(std::vector<Variant> variants) const {
    std::erase_if(variants, [&](const Variant& variant) { return log_.find(variant) != nullptr; });
    return variants;
  }

  /// What is still to be tried whatever the budget: each storage, and the user's baseline.
  std::vector<Variant> new_openers(VariantSearch& search) {
    std::vector<Variant> openers = search.openers();
    search.suggest(untried(openers).size());  // Its first suggestions are these.
    const std::optional<Variant> baseline = baseline_variant(run_.problem, device_);
    if (baseline && std::ranges::count(openers, *baseline) == 0) openers.push_back(*baseline);
    std::ranges::copy(openers, std::back_inserter(openers_));
    return untried(openers);
  }

  [[nodiscard]] std::int64_t wanted_batch() const {
    const auto width = static_cast<std::int64_t>(run_.session.compile_width(run_.problem));
    if (options_.strategy != tuner::Strategy::model) return std::max(blind_batch, 2 * width);
    return std::max(std::clamp(log_.count() / 3, smallest_batch, largest_batch), width);
  }

  /// How many more evaluations this input may start. Inputs share the budget equally, and one that
  /// runs out of variants passes its rest on.
  [[nodiscard]] std::int64_t affordable(std::size_t input) const {
    constexpr double plenty = 1e9;
    const double share =
        static_cast<double>(input + 1) / static_cast<double>(run_.problem.inputs.size());
    double count = plenty;
    if (const auto& evaluations = options_.budget.evaluations) {
      count = static_cast<double>(*evaluations) * share - static_cast<double>(log_.count());
    } else if (const auto& time_s = options_.budget.time_s) {
      if (log_.count() == 0) return 0;
      const double search_s = (*time_s - finals_reserve_s(run_, log_, *time_s)) * share;
      count = (search_s - log_.elapsed_s()) / log_.evaluation_s();
      // The next variants may be slower than the last, so a batch takes only part of what is left.
      if (count > smallest_batch) count = std::max<double>(count / 2, smallest_batch);
    }
    return static_cast<std::int64_t>(std::clamp(count, 0.0, plenty));
  }

  [[nodiscard]] std::size_t batch_size(std::size_t input, std::int64_t under_way) const {
    return std::clamp<std::int64_t>(affordable(input) - under_way, 0, wanted_batch());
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
  Lessons lessons_;
  TuneLog log_;
  std::vector<Variant> openers_;
  bool is_broken_ = false;
};

}  // namespace

Results tune(const Spec& spec, const TuneOptions& options, const RunOptions& run) {
  PastTimings past;
  for (const std::filesystem::path& file : options.warm_starts) past.read(file);
  const auto work = [&](ProblemRun& turn) {
    const std::string& device_name = turn.session.device().name;
    return ProblemTune(turn, options, past.lessons_for(turn.problem, device_name)).finish();
  };
  const auto note_best = [&](const Best& best, std::span<const Case> cases,
                             const DeviceInfo& device) { past.add(best, cases, device.name); };
  return run_problems(
      {.command = "tune",
       .spec_hash = spec.hash(),
       .settings =
           fmt::format("--budget {} --strategy {}{}", to_string(options.budget),
                       name_of(options.strategy), options.stops_early ? "" : " --whole-budget"),
       .files = record_files(spec.files()),
       .problems = [&](const DeviceInfo& device) { return problem_list(spec, device); },
       .reads_textures = spec.may_read_textures(),
       .work = work,
       .note_best = note_best},
      run);
}

}  // namespace textune
