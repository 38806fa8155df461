#include <fmt/format.h>

#include <memory>

#include "cli/command.hpp"
#include "results/output_guard.hpp"
#include "run/merge.hpp"

namespace textune {
namespace {

struct MergeArguments {
  std::vector<std::string> inputs;
  std::string output;
  bool partial = false;
};

int run_merge(const MergeArguments& arguments) {
  std::vector<NamedResults> parts;
  for (const std::string& input : arguments.inputs) parts.push_back({input, read_results(input)});
  OutputGuard guard;
  for (const NamedResults& part : parts) guard.reads(part.name, part.results);
  guard.writes(arguments.output, FileKind::results);
  const Merged merged = merge_results(std::move(parts));
  for (const std::string& line : merged.notes) fmt::print(stderr, "textune: {}\n", line);
  for (const std::string& line : merged.complaints) fmt::print(stderr, "textune: {}\n", line);
  if (!merged.complaints.empty() && !arguments.partial) {
    fmt::print(stderr, "textune: {} was not written; --partial writes what there is\n",
               arguments.output);
    return exit_check_failed;
  }
  write_results(merged.results, arguments.output);
  fmt::print(stderr, "textune: wrote {} cases on {} device(s) to {}\n", merged.results.cases.size(),
             merged.results.devices.size(), arguments.output);
  return exit_fine;
}

}  // namespace

Command merge_command() {
  const auto arguments = std::make_shared<MergeArguments>();
  return {"merge",
          "Join the results of shards or devices",
          "textune merge shard-0.json shard-1.json -o results.json",
          {{"RESULTS", "Results files", &arguments->inputs, true},
           {"-o,--output", "The merged file", &arguments->output, true},
           {"--partial", "Write it even if shards are missing or duplicate", &arguments->partial}},
          [arguments] { return run_merge(*arguments); }};
}

}  // namespace textune
