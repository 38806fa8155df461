#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "model/error.hpp"
#include "model/variant.hpp"
#include "space/problem_id.hpp"
#include "space/problem_meaning.hpp"
#include "spec/parsed_spec.hpp"
#include "spec/problem_check.hpp"
#include "spec/problem_outline.hpp"

namespace textune {

struct SpecProblems::Index {
  Index(std::shared_ptr<const Spec::Parsed> parsed, const DeviceInfo* info)
      : spec(std::move(parsed)),
        device(info != nullptr ? std::optional(*info) : std::nullopt),
        files(spec->files) {}

  std::shared_ptr<const Spec::Parsed> spec;
  std::optional<DeviceInfo> device;
  mutable SpecFiles files;
  std::vector<std::uint32_t> combinations;  ///< Each problem's first.
  /// Later combinations that give a problem more variants, by its first.
  std::multimap<std::uint32_t, std::uint32_t> with_more_pins;
  std::uint64_t filtered = 0;
  std::vector<std::string> readings;

  [[nodiscard]] const DeviceInfo* device_or_null() const { return device ? &*device : nullptr; }
  [[nodiscard]] SpecProblem build(std::uint32_t combination) const;
};

namespace {

constexpr std::uint64_t max_problems = 10'000'000;
constexpr std::uint64_t max_constrained_combinations = 50'000'000;

struct Candidate {
  std::uint64_t meaning;
  std::uint32_t combination;
  std::uint32_t pins;
};

[[noreturn]] void refuse_count(const Spec::Parsed& spec, std::uint64_t limit) {
  const std::uint64_t count = spec.plan.combinations();
  throw InputError(fmt::format(
      "{}: its sweeps make {} combinations, over the limit of {} problems; sweep fewer values, or "
      "split the spec",
      spec.name,
      count == std::numeric_limits<std::uint64_t>::max() ? "2^64" : std::to_string(count), limit));
}

bool meets_constraints(const Draft& draft, const Problem& problem, const DeviceInfo* device) {
  const auto* constraints = draft.top().find<std::vector<Constraint>>("constraints");
  return constraints == nullptr || std::ranges::all_of(*constraints, [&](const Constraint& each) {
           return each.holds(problem, device);
         });
}

std::vector<Candidate> checked_candidates(SpecProblems::Index& index) {
  const Plan& plan = index.spec->plan;
  const std::uint64_t limit = plan.has("constraints") ? max_constrained_combinations : max_problems;
  if (plan.combinations() > limit) refuse_count(*index.spec, limit);

  const DeviceInfo* device = index.device_or_null();
  ProblemCheck check(index.spec->name, device, &index.files);
  std::vector<Candidate> candidates;
  candidates.reserve(std::min(plan.combinations(), max_problems));
  Draft draft;
  Problem problem;
  for (std::uint32_t combination = 0; combination < plan.combinations(); ++combination) {
    plan.fill(combination, draft);
    outline_problem(draft, device, &index.files, problem);
    if (!meets_constraints(draft, problem, device)) continue;
    if (candidates.size() == max_problems) refuse_count(*index.spec, max_problems);
    check.complete(draft, problem);
    const std::uint64_t pins = pins_fingerprint(draft, problem);
    candidates.push_back({meaning_fingerprint(problem), combination,
                          pins == 0 ? 0 : static_cast<std::uint32_t>(pins) | 1U});
  }
  check.refuse_unused_parameters();
  index.readings = check.readings();
  return candidates;
}

/// A kernel's id leaves out what it lists to try, so the second of two such would go unmeasured.
void refuse_other_kernel(const Plan& plan, const Candidate& first, const Candidate& repeat) {
  const auto kernel_of = [&](const Candidate& candidate) {
    Draft draft;
    plan.fill(candidate.combination, draft);
    return draft.top()["kernel"];
  };
  const Setting* kept = kernel_of(first);
  const Setting* other = kernel_of(repeat);
  if (kept == nullptr || other == nullptr || kept->fingerprint == other->fingerprint) return;
  other->field.fail(
      "two choices differ only in parameters, blocks, constraints or folders, which make no new "
      "problem; list a parameter's values as [8, 16] for tune, or sweep variant.parameters");
}

bool pins_plain_memory(const Pins& pins) {
  const auto is_plain = [](const auto& pin) {
    const bool is_storage = pin.first == "storage" || pin.first.ends_with(".storage");
    return pin.first != "untouched" && (!is_storage || pin.second == name_of(Storage::global));
  };
  return pins.contains("storage") && std::ranges::all_of(pins, is_plain);
}

bool reads_no_texture(const SpecProblem& item) {
  if (item.problem.has_kernel_as_written()) {
    const UserKernel& kernel = item.problem.kernel.value();
    return !kernel.reads_inputs() &&
           std::ranges::count(kernel.leaves(), ArgumentKind::surface, &KernelArgument::kind) == 0;
  }
  return !item.pins.empty() && std::ranges::all_of(item.pins, pins_plain_memory) &&
         (!item.problem.baseline || pins_plain_memory(*item.problem.baseline));
}

/// Keeps the first combination of each meaning, and those that pin other variants for it.
void drop_repeats(std::vector<Candidate> candidates, SpecProblems::Index& index) {
  std::ranges::sort(candidates, [](const Candidate& a, const Candidate& b) {
    return a.meaning != b.meaning ? a.meaning < b.meaning : a.combination < b.combination;
  });
  const Plan& plan = index.spec->plan;
  const bool has_kernel = plan.has("kernel");
  std::vector<bool> is_first(plan.combinations());
  const Candidate* first = nullptr;
  for (const Candidate& candidate : candidates) {
    if (first == nullptr || candidate.meaning != first->meaning) {
      first = &candidate;
      is_first[candidate.combination] = true;
      continue;
    }
    if (has_kernel) refuse_other_kernel(plan, *first, candidate);
    if ((candidate.pins == 0) != (first->pins == 0)) {
      throw InputError(fmt::format(
          "{}: variant: the problem {} comes both with and without one; give it to both or neither",
          index.spec->name, problem_id(index.build(first->combination).problem)));
    }
    if (candidate.pins != first->pins) {
      index.with_more_pins.emplace(first->combination, candidate.combination);
    }
  }
  for (std::uint32_t combination = 0; combination < is_first.size(); ++combination) {
    if (is_first[combination]) index.combinations.push_back(combination);
  }
}

}  // namespace

SpecProblem SpecProblems::Index::build(std::uint32_t combination) const {
  Draft draft;
  spec->plan.fill(combination, draft);
  Problem problem;
  outline_problem(draft, device_or_null(), &files, problem);
  problem.output = outline_output(draft, problem, files.table_shapes(problem), device_or_null());
  return {problem, pinned_variants(draft, problem)};
}

SpecProblems Spec::problems(const DeviceInfo* device) const {
  auto index = std::make_shared<SpecProblems::Index>(parsed_, device);
  std::vector<Candidate> candidates = checked_candidates(*index);
  index->filtered = parsed_->plan.combinations() - candidates.size();
  if (candidates.empty()) {
    throw InputError(fmt::format("{}: constraints: they rule out all {} problems; loosen them",
                                 name(), index->filtered));
  }
  drop_repeats(std::move(candidates), *index);
  if (on_reading_) std::ranges::for_each(index->readings, on_reading_);
  return SpecProblems(std::move(index));
}

bool Spec::may_read_textures() const try {
  constexpr std::uint64_t most_examined = 256;  // Beside more problems, probing takes no time.
  const Plan& plan = parsed_->plan;
  if (plan.combinations() > most_examined || !(plan.has("variant") || plan.has("kernel")))
    return true;
  const SpecProblems::Index index(parsed_, nullptr);
  for (std::uint32_t combination = 0; combination < plan.combinations(); ++combination) {
    if (!reads_no_texture(index.build(combination))) return true;
  }
  return false;
} catch (const InputError&) {
  return true;  // `problems` reports the mistake, unless a constraint rules it out.
}

std::size_t SpecProblems::size() const { return index_->combinations.size(); }

std::uint64_t SpecProblems::filtered() const { return index_->filtered; }

std::uint64_t SpecProblems::repeated() const {
  return index_->spec->plan.combinations() - filtered() - size();
}

SpecProblem SpecProblems::operator[](std::size_t position) const {
  const std::uint32_t first = index_->combinations.at(position);
  SpecProblem built = index_->build(first);
  const auto [begin, end] = index_->with_more_pins.equal_range(first);
  for (auto later = begin; later != end; ++later) {
    for (const Pins& pins : index_->build(later->second).pins) {
      if (std::ranges::count(built.pins, pins) == 0) built.pins.push_back(pins);
    }
  }
  return built;
}

}  // namespace textune
