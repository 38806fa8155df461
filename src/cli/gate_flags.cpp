#include "cli/gate_flags.hpp"

#include <cstdio>

#include "compare/comparison_formats.hpp"
#include "model/error.hpp"
#include "results/atomic_file.hpp"

namespace textune {

void GateFlags::add_to(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {{"--threshold", "The slowdown that fails a case (default 10%)", &threshold},
       {"--thresholds", "A JSON file of thresholds by case pattern", &thresholds_file},
       {"--case", "Judge only the cases that match this pattern; may be repeated", &only},
       {"--strict", "Fail on undecided cases too, which is the default", &strict},
       {"--no-strict", "Let undecided cases pass", &lenient},
       {"--allow-different-outputs", "Let the two sides of a paired run compute different things",
        &allow_different_outputs},
       {"--json", "Print the verdicts as JSON", &json},
       {"--markdown", "Write a summary in Markdown to this file", &markdown_file},
       {"--junit", "Write the verdicts as JUnit XML to this file", &junit_file}});
}

GateOptions GateFlags::options() const {
  if (strict && lenient)
    throw InputError("--strict and --no-strict contradict each other; give one");
  GateOptions gate{.thresholds = {parse_threshold(threshold, "--threshold")},
                   .only = only,
                   .strict = !lenient,
                   .allow_different_outputs = allow_different_outputs};
  if (!thresholds_file.empty()) gate.thresholds.rules = read_threshold_rules(thresholds_file);
  return gate;
}

void GateFlags::claim_files(OutputGuard& guard) const {
  guard.reads(thresholds_file);
  guard.writes(markdown_file);
  guard.writes(junit_file);
}

int GateFlags::publish(const Comparison& comparison) const {
  if (!markdown_file.empty()) write_file_atomically(markdown_file, comparison_markdown(comparison));
  if (!junit_file.empty()) write_file_atomically(junit_file, comparison_junit(comparison));
  std::fputs((json ? comparison_json : comparison_text)(comparison).c_str(), stdout);
  return comparison.passed() ? exit_fine : exit_check_failed;
}

}  // namespace textune
