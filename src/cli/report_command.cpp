#include <memory>

#include "cli/command.hpp"
#include "cli/report_python.hpp"
#include "io/results.hpp"
#include "model/error.hpp"

namespace textune {
namespace {

struct ReportFlags {
  std::vector<std::string> results;
  std::string output;
  std::string plots;
};

[[noreturn]] void draw_report(const ReportFlags& flags) {
  // One reader judges results files, so that every command refuses a bad one in the same words.
  for (const std::string& path : flags.results) {
    read_results(path);
    std::error_code no_page_yet;
    if (std::filesystem::equivalent(path, flags.output, no_page_yet)) {
      throw InputError(path + ": the page would replace these results; choose another -o");
    }
  }

  std::vector<std::string> arguments{"--output=" + flags.output};
  if (!flags.plots.empty()) arguments.push_back("--plots=" + flags.plots);
  arguments.emplace_back("--");
  arguments.insert(arguments.end(), flags.results.begin(), flags.results.end());
  exec_report(arguments);
}

}  // namespace

Command report_command() {
  const auto flags = std::make_shared<ReportFlags>();
  return {
      .name = "report",
      .summary = "Draw results as one HTML page that opens offline",
      .example = "textune report sweep.json tune.json -o report.html --plots plots",
      .options = {{"RESULTS", "One or more results files", &flags->results, true},
                  {"-o,--output", "The page to write", &flags->output, true},
                  {"--plots", "Also write each plot into this folder, as PNG and SVG",
                   &flags->plots}},
      .run = [flags]() -> int { draw_report(*flags); },
  };
}

}  // namespace textune
