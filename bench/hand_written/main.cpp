// Counts the machine code of textune's variants, beside that of hand-written kernels which do the
// same. It needs NVRTC, and no GPU.
#include <fmt/format.h>

#include <map>

#include "backends/discovery.hpp"
#include "run/trial_compile.hpp"
#include "space/variants.hpp"

namespace textune {

const std::map<std::string, std::string_view>& hand_written_files();

namespace {

struct Fetching {
  std::string_view name;  ///< The hand-written kernels are NAME_global and NAME_hardware.
  std::string_view spec;
  const char* texture_storage = "array";
};

constexpr auto fetchings = std::to_array<Fetching>({
    {"bilinear", R"({"image": {"extent": 1000}, "pattern": "warp"})"},
    {"bilinear_bytes", R"({"image": {"extent": 1000, "format": "unorm8x4"}, "pattern": "warp",
                           "output": {"format": "unorm8x4"}})"},
    {"trilinear", R"({"image": {"type": "3d", "extent": 100}, "pattern": "warp"})"},
    {"cubic", R"({"image": {"extent": 1000}, "sampler": {"filter": "cubic"}, "pattern": "warp"})"},
    {"mip",
     R"({"image": {"extent": 1000, "levels": "full"}, "sampler": {"mip_filter": "linear", "normalized": true},
         "pattern": {"name": "footprint", "ratio": 1, "lod": 1.5}})",
     "mipmapped"},
});

void print_row(const DeviceInfo& target, const Problem& problem, const Pins& pins,
               const std::string& entry) {
  const Variant variant = complete_variant(problem, pins, target);
  const TrialOutcome own =
      trial_compile(problem, {&variant, 1}, target, {.wants_facts = true}, {})[0];
  if (!own.log.empty()) throw CompileError(own.log);
  const KernelFacts theirs = backend_of(target).offline->facts(
      std::string(hand_written_files().at("kernels.cu")), {}, target.architecture,
      {.entry = entry, .block = variant.block});
  const auto instructions = own.facts.instructions.value_or(0);
  const auto their_instructions = theirs.instructions.value_or(0);
  fmt::print("| {} | {} | {} | {:.2f} | {} | {} |\n", entry, instructions, their_instructions,
             static_cast<double>(instructions) / static_cast<double>(their_instructions),
             own.facts.registers.value_or(0), theirs.registers.value_or(0));
}

}  // namespace
}  // namespace textune

int main(int argc, char** argv) try {
  using namespace textune;
  const DeviceInfo target = offline_target(argc > 1 ? argv[1] : "sm_90");
  fmt::print(
      "| Fetch | Instructions | By hand | Ratio | Registers | By hand "
      "|\n|---|---|---|---|---|---|\n");
  for (const Fetching& fetching : fetchings) {
    const Problem problem = Spec::parse(fetching.spec, "spec").problems(&target)[0].problem;
    print_row(target, problem, {{"storage", "global"}, {"fetch", "load"}},
              fmt::format("{}_global", fetching.name));
    print_row(target, problem, {{"storage", fetching.texture_storage}, {"fetch", "hardware"}},
              fmt::format("{}_hardware", fetching.name));
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
