#include "cli/run_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "model/error.hpp"
#include "run/budget.hpp"

namespace textune {
namespace {

Shard parse_shard(const std::string& text) {
  Shard shard;
  const char* end = text.data() + text.size();
  const auto index = std::from_chars(text.data(), end, shard.index);
  const bool has_slash = index.ec == std::errc() && index.ptr != end && *index.ptr == '/';
  const auto count = std::from_chars(has_slash ? index.ptr + 1 : end, end, shard.count);
  if (count.ec != std::errc() || count.ptr != end || shard.index < 0 ||
      shard.index >= shard.count) {
    throw InputError(
        fmt::format("--shard {}: write I/N with I from 0 to N - 1, such as 0/4", text));
  }
  return shard;
}

}  // namespace

void RunFlags::add_to(std::vector<Option>& options) {
  options.push_back({"-o,--output", "The results file", &output});
  device.add_to(options);
  std::ranges::find(options, "--device", &Option::names)->help += "; several with commas, or all";
  options.push_back(
      {"--shard", "I/N: measure every Nth problem, from the Ith; I counts from 0", &shard});
  options.push_back({"--resume", "Continue an interrupted run from its journal", &resume});
  options.push_back(
      {"--timeout", "The time after which a kernel counts as hung (default: 30s)", &timeout});
}

RunOptions RunFlags::options() const {
  // This path starts the running program even after its file has been replaced.
  RunOptions run{.output = output,
                 .device = device.device,
                 .require_gpu = device.require_gpu,
                 .resume = resume,
                 .worker = {.program = "/proc/self/exe"}};
  if (!shard.empty()) run.shard = parse_shard(shard);
  if (resume && output.empty()) throw InputError("--resume: give the interrupted run's -o as well");
  if (!timeout.empty()) {
    const std::optional<double> seconds = parse_seconds(timeout);
    if (!seconds) {
      throw InputError(
          fmt::format("--timeout {}: give a time above 0, such as 30s or 2min", timeout));
    }
    run.worker.timeout_s = *seconds;
  }
  return run;
}

int exit_status_of(const Results& results) {
  const std::optional<std::string> failure = failed_check(results);
  if (!failure) return exit_fine;
  std::fflush(stdout);
  fmt::print(stderr, "textune: {}\n", *failure);
  return exit_check_failed;
}

}  // namespace textune
