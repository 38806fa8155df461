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

/// Prints a line for each variant, and returns whether any breaks no rule.
bool print_rulings(const Problem& problem, const std::vector<Variant>& variants,
                   const DeviceInfo& device, const std::string& dump, const OutputGuard& guard,
                   CompileFailures& failures) {
  std::vector<Variant> legal = variants;
  std::erase_if(legal,
                [&](const Variant& one) { return refusal_of(problem, one, device).has_value(); });
  const std::vector<std::string> logs = trial_compile(problem, legal, device, dump, guard);
  auto log = logs.begin();
  for (const Variant& variant : variants) {
    const std::string id = variant_id(problem, variant);
    if (const auto refusal = refusal_of(problem, variant, device)) {
      fmt::print("  unsupported {}\n{:16}{}\n", id, "", refusal->message());
    } else if (const std::string& own = *log++; !own.empty()) {
      fmt::print("  compile_failed {}\n", id);
      failures.add(id, own);
    } else {
      fmt::print("  {:<11} {}\n", "legal", id);
      for (const std::string& note : variant_notes(problem, variant, device))
        fmt::print("{:16}{}\n", "", note);
    }
  }
  return !legal.empty();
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
  print_alignments(device);
  OutputGuard guard;
  guard.reads(spec);
  int status = exit_fine;
  CompileFailures failures;
  for (const auto& [problem, pins] : problems) {
    fmt::print("\n{}\n", problem_id(problem));
    for (const std::string& note : source_notes(problem)) fmt::print("  {}\n", note);
    if (print_rulings(problem, sweep_variants(problem, pins, device), device, flags.dump, guard,
                      failures))
      continue;
    fmt::print(stderr, "textune: {} has no legal variant\n", problem_id(problem));
    status = exit_check_failed;
  }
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
       &flags->dump}};
  flags->spec.add_to(options);
  flags->device.add_to(options);
  return {"check", "Say which variants are legal, and why the others are not",
          "textune check warp --extent 129x64 --format f32x3 --target sm_90", std::move(options),
          [flags] { return run_check(*flags); }};
}

}  // namespace textune
