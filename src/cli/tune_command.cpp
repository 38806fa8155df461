#include <cstdio>
#include <memory>

#include "cli/device_advice.hpp"
#include "cli/kernel_device.hpp"
#include "cli/run_flags.hpp"
#include "cli/strategy_option.hpp"
#include "cli/verdict_table.hpp"
#include "results/output_guard.hpp"
#include "run/tune.hpp"

namespace textune {
namespace {

struct TuneArguments {
  SpecOptions spec;
  RunFlags run;
  std::string budget;
  StrategyOption strategy;
  std::vector<std::string> warm_starts;
  bool whole_budget = false;
  DetailFlags detail;
};

void print_best_so_far(Results results) {
  if (results.best.empty()) return;
  std::puts("The best so far, from a search that was cut short:");
  results.command.clear();  // Its winners were not timed again, as a finished tune's are.
  print_verdicts(results);
}

int run_tune(const TuneArguments& arguments) {
  TuneOptions options{.strategy = arguments.strategy.strategy(),
                      .warm_starts = {arguments.warm_starts.begin(), arguments.warm_starts.end()},
                      .stops_early = !arguments.whole_budget};
  if (!arguments.budget.empty()) {
    options.budget = parse_budget(arguments.budget);
  } else if (options.strategy == tuner::Strategy::exhaustive) {
    options.budget = {};
  }
  RunOptions run = arguments.run.options();
  run.on_interrupt = print_best_so_far;
  const Spec spec = arguments.spec.load();
  OutputGuard guard;
  guard.reads(spec);
  for (const std::string& file : arguments.warm_starts) guard.reads(file, read_results(file));
  guard.writes_run(run.output);
  run.device = device_for(spec, run.device);
  const Results results = tune(spec, options, run);
  print_verdicts(results, arguments.detail);
  if (run.output.empty() && !results.best.empty()) {
    std::fputs("textune: note: nothing was saved; -o OUT.json keeps results for emit and report\n",
               stderr);
  }
  advise_abler_device(spec, results, run.output);
  return exit_status_of(results);
}

}  // namespace

Command tune_command() {
  const auto arguments = std::make_shared<TuneArguments>();
  std::vector<Option> options;
  arguments->spec.add_to(options);
  arguments->run.add_to(options);
  options.insert(
      options.end(),
      {{"--budget",
        "For each problem: a time, such as 60s, or a count of variants, such as 200 (default: 30s; "
        "no limit for an exhaustive search)",
        &arguments->budget},
       arguments->strategy.option(),
       {"--whole-budget", "Search on, even where more search is unlikely to gain 1%",
        &arguments->whole_budget},
       {"--warm-start",
        "Earlier results, of any device, whose times inform the search; may be repeated",
        &arguments->warm_starts}});
  arguments->detail.add_to(options);
  return {"tune", "Search each problem's variants for the fastest",
          "textune tune warp --filter linear --budget 60s -o tuned.json", std::move(options),
          [arguments] { return run_tune(*arguments); }};
}

}  // namespace textune
