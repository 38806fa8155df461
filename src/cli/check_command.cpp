#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/command.hpp"
#include "cli/spec_options.hpp"
#include "device/discovery.hpp"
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

int run_check(const CheckFlags& flags) {
  const Spec spec = flags.spec.load();
  const DeviceInfo device = flags.target.empty()
                                ? choose_device(flags.device.device, flags.device.require_gpu)
                                : cuda_target(flags.target);
  const SpecProblems problems = spec.problems(&device);
  fmt::print("For {}: a texture's base aligns to {} bytes, and its pitch to {}.\n", device.name,
             device.limits.base_alignment_bytes, device.limits.pitch_alignment_bytes);
  int status = exit_fine;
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
    for (const std::string& failure : dump_kernels(problem, legal, device, flags.dump)) {
      fmt::print(stderr, "textune: {}\n", failure);
      status = exit_check_failed;
    }
  }
  return status;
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
