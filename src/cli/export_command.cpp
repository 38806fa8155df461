#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/command.hpp"
#include "results/atomic_file.hpp"
#include "results/export.hpp"
#include "results/output_guard.hpp"

namespace textune {
namespace {

struct ExportArguments {
  std::string results;
  std::string format;
  std::string output;
};

int run_export(const ExportArguments& arguments) {
  const Results results = read_results(arguments.results);
  OutputGuard guard;
  guard.reads(arguments.results, results);
  if (arguments.output != "-") guard.writes(arguments.output);
  const ExportFormat format = *from_name<ExportFormat>(arguments.format);
  const std::string text = exported(results, format);
  if (arguments.output.empty() || arguments.output == "-") {
    std::fwrite(text.data(), 1, text.size(), stdout);
  } else {
    write_file_atomically(arguments.output, text);
  }
  const auto not_ok = std::ranges::count_if(
      results.cases, [](const Case& measured) { return measured.status != Status::ok; });
  if (not_ok > 0 &&
      (format == ExportFormat::google_benchmark || format == ExportFormat::github_action)) {
    fmt::print(stderr, "textune: left out {} of {} cases, which are not ok; csv keeps them\n",
               not_ok, results.cases.size());
  }
  return exit_fine;
}

}  // namespace

Command export_command() {
  const auto arguments = std::make_shared<ExportArguments>();
  constexpr auto formats = names_of(ExportFormat{});
  return {"export",
          "Write results in another tool's format",
          "textune export results.json --format csv -o results.csv",
          {{"RESULTS", "A results file", &arguments->results, true},
           {"--format",
            "The tool that will read it",
            &arguments->format,
            true,
            {formats.begin(), formats.end()}},
           {"-o,--output", "The file to write (default: standard output)", &arguments->output}},
          [arguments] { return run_export(*arguments); }};
}

}  // namespace textune
