#include <unistd.h>

#include <memory>

#include "backends/discovery.hpp"
#include "cli/gate_flags.hpp"
#include "cli/kernel_device.hpp"
#include "cli/remedy.hpp"
#include "cli/sampling_flags.hpp"
#include "cli/spec_options.hpp"
#include "data/input_file.hpp"
#include "run/paired.hpp"

namespace textune {
namespace {

struct PairedFlags {
  SpecOptions spec;
  std::string base_spec;
  std::string base_program;
  std::string folder;
  std::optional<std::int64_t> processes;
  DeviceOptions device;
  GateFlags gate;
};

PairedSide paired_base(const PairedFlags& flags, PairedSide side) {
  if (flags.base_spec.empty() && flags.base_program.empty()) {
    throw InputError("paired needs something to compare with; give --base-program or --base-spec");
  }
  if (!flags.base_spec.empty()) side.spec = Spec::load(flags.base_spec, flags.spec.overrides());
  if (flags.base_program.empty()) return side;
  if (::access(flags.base_program.c_str(), X_OK) != 0 ||
      !std::filesystem::is_regular_file(flags.base_program)) {
    throw file_error(flags.base_program, "is not a program; name the base build's bin/textune");
  }
  side.worker.program = std::filesystem::absolute(flags.base_program);
  return side;
}

int run_paired_command(const PairedFlags& flags) {
  const GateOptions gate = flags.gate.options();
  const std::optional<int> processes = process_count(flags.processes);
  const PairedSide candidate{flags.spec.load(), {.program = "/proc/self/exe"}};
  const PairedSide base = paired_base(flags, candidate);
  const std::filesystem::path folder = flags.folder;
  OutputGuard guard;
  guard.reads(candidate.spec);
  guard.reads(base.spec);
  guard.reads(flags.base_program);
  flags.gate.claim_files(guard);
  if (!folder.empty()) {
    for (const char* name : {"base.json", "new.json"})
      guard.writes(folder / name, FileKind::results);
  }
  const DeviceInfo device =
      choose_device(device_for(candidate.spec, flags.device.device), flags.device.require_gpu);
  const PairedResults results = run_paired(base, candidate, device, gate, processes);
  if (!folder.empty()) {
    write_results(results.base, folder / "base.json");
    write_results(results.candidate, folder / "new.json");
  }
  Comparison comparison = compare_results(results.base, results.candidate, gate);
  comparison.remedy = remedy_for_paired(comparison, results.candidate);
  return flags.gate.publish(comparison);
}

}  // namespace

Command paired_command() {
  const auto flags = std::make_shared<PairedFlags>();
  Command command{
      .name = "paired",
      .summary = "Time two builds or two kernels in turns, and fail if the new one is slower",
      .example = "textune paired quick --base-program base/build/bin/textune",
      .options = {{"--base-program", "The textune that measures the base (default: this one)",
                   &flags->base_program},
                  {"--base-spec", "The spec that the base measures (default: SPEC)",
                   &flags->base_spec},
                  {"--processes",
                   "The most pairs of workers that time an undecided case (default: 15)",
                   &flags->processes},
                  {"-o,--output", "A folder for base.json and new.json", &flags->folder}},
      .run = [flags] { return run_paired_command(*flags); }};
  flags->gate.add_to(command.options);
  flags->device.add_to(command.options);
  flags->spec.add_to(command.options);
  return command;
}

}  // namespace textune
