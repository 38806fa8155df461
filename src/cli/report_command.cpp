#include <cstdlib>
#include <fstream>
#include <memory>

#include "cli/command.hpp"
#include "cli/report_python.hpp"
#include "compare/history_series.hpp"
#include "model/error.hpp"
#include "results/atomic_file.hpp"
#include "results/output_guard.hpp"
#include "results/results.hpp"

namespace textune {
namespace {

struct ReportFlags {
  std::vector<std::string> results;
  std::string output;
  std::string plots;
  std::string history;
  std::string picture;
};

/// A temporary folder, which goes with all that is in it.
struct DraftFolder {
  DraftFolder() {
    std::error_code error;
    std::string name = (std::filesystem::temp_directory_path(error) / "textune-XXXXXX").string();
    if (error || mkdtemp(name.data()) == nullptr)
      throw UnavailableError("can't write a temporary file; make room in /tmp");
    path = name;
  }
  DraftFolder(const DraftFolder&) = delete;
  DraftFolder& operator=(const DraftFolder&) = delete;
  ~DraftFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
  std::filesystem::path path;
};

void publish_draft(const std::filesystem::path& draft, const std::filesystem::path& file) {
  std::ifstream bytes(draft, std::ios::binary);
  write_file_atomically(file, std::string(std::istreambuf_iterator<char>(bytes), {}));
}

/// Python draws into a temporary folder, since only then are the plots' names known to the guard.
int draw_report(const ReportFlags& flags) {
  // One reader judges results files, so that every command refuses a bad one in the same words.
  OutputGuard guard;
  for (const std::string& path : flags.results) guard.reads(path, read_results(path));
  guard.reads(flags.history);
  guard.reads(flags.picture);
  guard.writes(flags.output);

  const DraftFolder drafts;
  const std::filesystem::path page = drafts.path / "page.html";
  const std::filesystem::path plots = drafts.path / "plots";
  std::filesystem::create_directory(plots);
  std::vector<std::string> arguments{"--output=" + page.string()};
  if (!flags.plots.empty()) arguments.push_back("--plots=" + plots.string());
  if (!flags.history.empty()) {
    write_file_atomically(drafts.path / "history.json", history_json(flags.history));
    arguments.push_back("--history=" + (drafts.path / "history.json").string());
  }
  if (!flags.picture.empty()) arguments.push_back("--picture=" + flags.picture);
  arguments.emplace_back("--");
  arguments.insert(arguments.end(), flags.results.begin(), flags.results.end());
  if (const int status = run_report_program(arguments); status != exit_fine) return status;

  const std::vector<std::filesystem::path> drawn(std::filesystem::directory_iterator(plots), {});
  for (const auto& plot : drawn) guard.writes(flags.plots / plot.filename());
  publish_draft(page, flags.output);
  for (const auto& plot : drawn) publish_draft(plot, flags.plots / plot.filename());
  return exit_fine;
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
                   &flags->plots},
                  {"--history", "Also plot this store of past runs, with its change points",
                   &flags->history},
                  {"--picture", "Also show this PNG file, under its name", &flags->picture}},
      .run = [flags] { return draw_report(*flags); },
  };
}

}  // namespace textune
