#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <set>

#include "backends/discovery.hpp"
#include "cli/command.hpp"
#include "cli/kernel_device.hpp"
#include "cli/spec_options.hpp"
#include "results/output_guard.hpp"
#include "run/trial_compile.hpp"
#include "space/legality.hpp"
#include "space/problem_id.hpp"
#include "space/variant_notes.hpp"
#include "space/variant_settings.hpp"
#include "space/variants.hpp"

namespace textune {
namespace {

struct CheckFlags {
  SpecOptions spec;
  DeviceOptions device;
  std::string target;
  std::string dump;
  std::string output;
};

/// The variants that failed to compile, by their logs. A mistake in the user's kernel gives every
/// variant the same one.
class CompileFailures {
 public:
  void add(const std::string& id, const std::string& log) {
    if (logs_.insert(log).second) firsts_.push_back(fmt::format("{}: {}", id, log));
    ++count_;
  }
  [[nodiscard]] bool any() const { return count_ > 0; }

  void print() const {
    for (const std::string& failure : firsts_) fmt::print(stderr, "textune: {}\n", failure);
    if (count_ == firsts_.size()) return;
    fmt::print(stderr, "textune: {} more failed to compile in the same way\n",
               count_ - firsts_.size());
  }

 private:
  std::set<std::string> logs_;
  std::vector<std::string> firsts_;
  std::size_t count_ = 0;
};

/// The variants with what `check` finds of them: a refusal, a compiler's log, or the facts.
std::vector<CodeCase> examined(const Problem& problem, const std::vector<Variant>& variants,
                               const DeviceInfo& device, const TrialOptions& options,
                               const OutputGuard& guard) {
  std::vector<Variant> legal = variants;
  std::erase_if(legal,
                [&](const Variant& one) { return refusal_of(problem, one, device).has_value(); });
  const std::vector<TrialOutcome> outcomes = trial_compile(problem, legal, device, options, guard);
  auto outcome = outcomes.begin();
  const std::string id = problem_id(problem);
  std::vector<CodeCase> cases;
  for (const Variant& variant : variants) {
    CodeCase& found = cases.emplace_back(CodeCase{id + "/" + variant_id(problem, variant), id});
    if (const auto refusal = refusal_of(problem, variant, device)) {
      found.status = Status::unsupported;
      found.reason = refusal->message();
      continue;
    }
    if (!outcome->log.empty()) found.status = Status::compile_failed;
    found.reason = outcome->log;
    found.code = outcome++->facts;
  }
  return cases;
}

void print_facts(const KernelFacts& code) {
  if (!code.registers) return;
  fmt::print("{:16}{} registers, {} bytes spilled, {} bytes of shared memory", "", *code.registers,
             code.spill_bytes.value_or(0), code.shared_bytes.value_or(0));
  if (code.occupancy) fmt::print(", {:.0f}% occupancy", 100 * *code.occupancy);
  if (code.instructions) fmt::print(", {} instructions", *code.instructions);
  fmt::print("\n");
}

void print_ruling(const Problem& problem, const Variant& variant, const DeviceInfo& device,
                  const CodeCase& found, CompileFailures& failures) {
  const std::string id = variant_id(problem, variant);
  if (found.status == Status::unsupported) {
    fmt::print("  unsupported {}\n{:16}{}\n", id, "", found.reason);
  } else if (found.status == Status::compile_failed) {
    fmt::print("  compile_failed {}\n", id);
    failures.add(id, found.reason);
  } else {
    fmt::print("  {:<11} {}\n", "legal", id);
    for (const std::string& note : variant_notes(problem, variant, device))
      fmt::print("{:16}{}\n", "", note);
    print_facts(found.code);
  }
}

/// Starts the file of `-o`. Throws InputError for a device whose compiler tells no facts.
CodeFacts facts_for(const DeviceInfo& device) {
  const OfflineCompiler* compiler = backend_of(device).offline;
  if (compiler == nullptr) {
    throw InputError(fmt::format(
        "-o keeps the facts that NVIDIA's compiler gives, and {} has another; add --target sm_90",
        device.id));
  }
  return {TEXTUNE_VERSION, device.architecture, compiler->name(device.architecture)};
}

void print_alignments(const DeviceInfo& device) {
  const Limits& limits = device.limits;
  fmt::print("For {}: a texture's base aligns to {} bytes, and its pitch to {}.\n", device.name,
             limits.base_alignment_bytes, limits.pitch_alignment_bytes);
  if (limits.base_alignment_texels > 1 || limits.pitch_alignment_texels > 1) {
    fmt::print("They also align to {} and to {} of the texture's own texels.\n",
               limits.base_alignment_texels, limits.pitch_alignment_texels);
  }
}

int run_check(const CheckFlags& flags) {
  const Spec spec = flags.spec.load();
  const DeviceInfo device =
      flags.target.empty()
          ? choose_device(device_for(spec, flags.device.device), flags.device.require_gpu)
          : offline_target(flags.target);
  const SpecProblems problems = spec.problems(&device);
  OutputGuard guard;
  guard.reads(spec);
  guard.writes(flags.output, FileKind::code_facts);
  const TrialOptions options{flags.dump, !flags.output.empty()};
  CodeFacts kept = options.wants_facts ? facts_for(device) : CodeFacts{};
  print_alignments(device);
  int status = exit_fine;
  CompileFailures failures;
  for (const auto& [problem, pins] : problems) {
    fmt::print("\n{}\n", problem_id(problem));
    for (const std::string& note : source_notes(problem)) fmt::print("  {}\n", note);
    const std::vector<Variant> variants = sweep_variants(problem, pins, device);
    const std::vector<CodeCase> cases = examined(problem, variants, device, options, guard);
    for (std::size_t i = 0; i < cases.size(); ++i)
      print_ruling(problem, variants[i], device, cases[i], failures);
    if (options.wants_facts) std::ranges::copy(cases, std::back_inserter(kept.cases));
    if (std::ranges::count(cases, Status::unsupported, &CodeCase::status) < std::ssize(cases))
      continue;
    fmt::print(stderr, "textune: {} has no legal variant\n", problem_id(problem));
    status = exit_check_failed;
  }
  if (options.wants_facts) write_code_facts(kept, flags.output);
  std::fflush(stdout);
  failures.print();
  return failures.any() ? exit_check_failed : status;
}

}  // namespace

Command check_command() {
  auto flags = std::make_shared<CheckFlags>();
  std::vector<Option> options{
      {"--target", "Judge for a CUDA architecture such as sm_90, with no GPU", &flags->target},
      {"--dump", "Write each legal variant's source, and for CUDA its PTX, to this folder",
       &flags->dump},
      {"-o,--output",
       "Keep each variant's registers, spills, occupancy and instruction count, for compare",
       &flags->output}};
  flags->spec.add_to(options);
  flags->device.add_to(options);
  return {"check", "Say which variants are legal, and why the others are not",
          "textune check warp --extent 129x64 --format f32x3 --target sm_90", std::move(options),
          [flags] { return run_check(*flags); }};
}

}  // namespace textune
