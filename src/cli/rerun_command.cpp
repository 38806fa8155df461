#include <memory>

#include "cli/run_flags.hpp"
#include "cli/sampling_flags.hpp"
#include "cli/verdict_table.hpp"
#include "model/error.hpp"
#include "results/output_guard.hpp"
#include "run/rerun.hpp"

namespace textune {
namespace {

struct RerunFlags {
  std::string results;
  RunFlags run;
  SamplingFlags sampling;
};

int run_rerun(const RerunFlags& flags) {
  const SweepOptions options = flags.sampling.options();
  const RunOptions run = flags.run.options();
  const Results earlier = read_results(flags.results);
  if (run.output.empty()) throw InputError("rerun needs -o OUT.json for its results");
  OutputGuard guard;
  guard.reads(flags.results, earlier);
  guard.writes_run(run.output);
  const Results results = rerun(earlier, flags.results, options, run);
  print_verdicts(results);
  return exit_status_of(results);
}

}  // namespace

Command rerun_command() {
  const auto flags = std::make_shared<RerunFlags>();
  Command command{
      .name = "rerun",
      .summary = "Time the ok cases of earlier results again",
      .example = "textune rerun base.json -o new.json",
      .options = {{"RESULTS", "Results of sweep, tune or merge", &flags->results, true}},
      .run = [flags] { return run_rerun(*flags); }};
  flags->run.add_to(command.options);
  flags->sampling.add_to(command.options);
  return command;
}

}  // namespace textune
