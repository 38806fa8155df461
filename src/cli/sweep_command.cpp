#include <fmt/format.h>

#include <memory>

#include "cli/device_advice.hpp"
#include "cli/kernel_device.hpp"
#include "cli/run_flags.hpp"
#include "cli/sampling_flags.hpp"
#include "cli/verdict_table.hpp"
#include "model/error.hpp"
#include "results/output_guard.hpp"
#include "run/lanes.hpp"
#include "run/sweep.hpp"
#include "space/problem_id.hpp"

namespace textune {
namespace {

struct SweepArguments {
  SpecOptions spec;
  RunFlags run;
  SamplingFlags sampling;
  bool dry_run = false;
  bool json = false;
  DetailFlags detail;
};

/// Opens a device only where one is named, for the default sizes that follow it.
void print_dry_run(const Spec& spec, const RunOptions& run, bool json) {
  std::optional<DeviceInfo> device;
  if (!run.device.empty() || run.require_gpu)
    device = choose_devices(run.device, run.require_gpu, Probes::without_textures).front();
  const SpecProblems problems = spec.problems(device ? &*device : nullptr);
  const Lane lane = deal_lanes({DeviceInfo{}}, run.shard.value_or(Shard{})).front();
  const std::size_t count = lane.count(problems.size());
  if (json) {
    fmt::print("{{\"problems\": {}, \"in_all_shards\": {}, \"filtered\": {}, \"repeated\": {}}}\n",
               count, problems.size(), problems.filtered(), problems.repeated());
    return;
  }
  constexpr std::size_t most_listed = 50;
  for (std::size_t i = 0; i < std::min(count, most_listed); ++i) {
    fmt::print("{}\n", problem_id(problems[lane.first + i * lane.stride].problem));
  }
  if (count > most_listed) fmt::print("... and {} more\n", count - most_listed);
  fmt::print("{} problem{}", count, count == 1 ? "" : "s");
  if (run.shard) fmt::print(" in this shard, of {}", problems.size());
  if (problems.filtered() > 0) fmt::print("; {} ruled out by constraints", problems.filtered());
  if (problems.repeated() > 0) fmt::print("; {} the same as others", problems.repeated());
  fmt::print("\n");
}

int run_sweep(const SweepArguments& arguments) {
  const SweepOptions options = arguments.sampling.options();
  RunOptions run = arguments.run.options();
  const Spec spec = arguments.spec.load();
  if (arguments.dry_run) {
    print_dry_run(spec, run, arguments.json);
    return exit_fine;
  }
  if (arguments.json) throw InputError("--json goes with --dry-run; a sweep's JSON is the -o file");
  if (run.output.empty()) throw InputError("sweep needs -o OUT.json for its results, or --dry-run");
  OutputGuard guard;
  guard.reads(spec);
  guard.writes_run(run.output);
  run.device = device_for(spec, run.device);
  const Results results = sweep(spec, options, run);
  print_verdicts(results, arguments.detail);
  advise_abler_device(spec, results, run.output);
  return exit_status_of(results);
}

}  // namespace

Command sweep_command() {
  const auto arguments = std::make_shared<SweepArguments>();
  std::vector<Option> options;
  arguments->spec.add_to(options);
  arguments->run.add_to(options);
  arguments->sampling.add_to(options);
  options.push_back(
      {"--dry-run", "List and count the problems, and measure nothing", &arguments->dry_run});
  options.push_back({"--json", "Print the dry run's counts as JSON", &arguments->json});
  arguments->detail.add_to(options);
  return {"sweep", "Measure every problem on a fixed list of variants",
          "textune sweep quick -o results.json", std::move(options),
          [arguments] { return run_sweep(*arguments); }};
}

}  // namespace textune
