#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <set>

#include "backends/discovery.hpp"
#include "cli/command.hpp"
#include "cli/spec_options.hpp"
#include "results/output_guard.hpp"
#include "run/dump.hpp"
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

// Prints a line for each variant, and returns the legal ones.
std::vector<Variant> print_rulings(const Problem& problem, std::vector<Variant> variants,
                                   const DeviceInfo& device) {
  std::erase_if(variants, [&](const Variant& variant) {
    const auto refusal = refusal_of(problem, variant, device);
    fmt::print("  {:<11} {}\n", refusal ? "unsupported" : "legal", variant_id(problem, variant));
    for (const std::string& note :
         refusal ? std::vector{refusal->message()} : variant_notes(problem, variant, device)) {
      fmt::print("{:16}{}\n", "", note);
    }
    return refusal.has_value();
  });
  return variants;
}

// A mistake in the user's kernel gives every variant the same log, which is printed once.
void print_compile_failures(const std::vector<std::string>& failures) {
  std::set<std::string> logs;
  for (const std::string& failure : failures) {
    const std::string log = failure.substr(failure.find(':') + 1);  // After the variant's name.
    if (logs.insert(log).second) fmt::print(stderr, "textune: {}\n", failure);
  }
  if (logs.size() < failures.size()) {
    fmt::print(stderr, "textune: {} more failed to compile in the same way\n",
               failures.size() - logs.size());
  }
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
  const DeviceInfo device = flags.target.empty()
                                ? choose_device(flags.device.device, flags.device.require_gpu)
                                : offline_target(flags.target);
  const SpecProblems problems = spec.problems(&device);
  print_alignments(device);
  OutputGuard guard;
  guard.reads(spec);
  int status = exit_fine;
  std::vector<std::string> failures;
  for (const auto& [problem, pins] : problems) {
    fmt::print("\n{}\n", problem_id(problem));
    for (const std::string& note : source_notes(problem)) fmt::print("  {}\n", note);
    const std::vector<Variant> legal =
        print_rulings(problem, sweep_variants(problem, pins, device), device);
    if (legal.empty()) {
      fmt::print(stderr, "textune: {} has no legal variant\n", problem_id(problem));
      status = exit_check_failed;
    }
    if (flags.dump.empty()) continue;
    const std::vector<std::string> failed = dump_kernels(problem, legal, device, flags.dump, guard);
    failures.insert(failures.end(), failed.begin(), failed.end());
  }
  std::fflush(stdout);
  print_compile_failures(failures);
  return failures.empty() ? status : exit_check_failed;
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
