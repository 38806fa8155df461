#include "cli/remedy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/command_line.hpp"
#include "cli/sampling_flags.hpp"
#include "codegen/kernel_source.hpp"
#include "results/named_files.hpp"

namespace textune {
namespace {

bool has_undecided(const Comparison& comparison) {
  return std::ranges::count(comparison.cases, Outcome::undecided, &CaseVerdict::outcome) > 0;
}

/// Errors fall with the square root of the count, so a small step would gain little.
std::string more_processes_than(const Results& results) {
  std::size_t most = 0;
  for (const Case& measured : results.cases) most = std::max(most, measured.process_samples.size());
  return std::to_string(std::clamp<std::size_t>(3 * most, 15, most_processes));
}

/// Whether `rerun` would time the base's own code. Were it to read the new code, the comparison
/// would pass whatever had changed.
bool lies_apart(const Results& base, const Results& candidate) {
  if (base.files.empty() || base.kernel_hash != kernel_hash() || base.devices.size() != 1 ||
      candidate.devices.size() != 1)
    return false;
  const DeviceInfo& then = base.devices[0].info;
  const DeviceInfo& now = candidate.devices[0].info;
  return then.driver == now.driver && then.compiler == now.compiler &&
         base.files != candidate.files && record_files(files_named_by(base.cases)) == base.files;
}

}  // namespace

std::string remedy_for_compare(const Comparison& comparison, const ComparedFile& base,
                               const ComparedFile& candidate) {
  if (!has_undecided(comparison)) return {};
  Words compare = own_command_line();
  const std::string processes = more_processes_than(*candidate.results);
  std::string line;
  const auto time_again = [&](const std::string& file) {
    // It lies beside the first, since results name their files relative to themselves.
    const std::string again =
        std::filesystem::path(file).replace_extension().string() + "-again.json";
    line += shell_line({compare[0], "rerun", file, "--processes", processes, "-o", again}) + " && ";
    *std::find(compare.rbegin(), compare.rend(), file) = again;
  };
  time_again(candidate.name);
  if (base.results != nullptr && lies_apart(*base.results, *candidate.results))
    time_again(base.name);
  return line + shell_line(compare);
}

std::string remedy_for_paired(const Comparison& comparison, const Results& candidate) {
  if (!has_undecided(comparison)) return {};
  Words words = own_command_line();
  set_option(words, "--processes", more_processes_than(candidate));
  return shell_line(words);
}

}  // namespace textune
