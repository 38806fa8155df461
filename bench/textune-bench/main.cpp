#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <string_view>
#include <vector>

#include "backends/discovery.hpp"
#include "case_benchmarks.hpp"
#include "cli/command.hpp"
#include "measure/device_lock.hpp"
#include "model/error.hpp"
#include "results/output_guard.hpp"

namespace textune {
namespace {

void print_help() {
  fmt::print(
      "textune-bench [SPEC] [--device ID] [--require-gpu] [Google Benchmark's flags]\n"
      "Verifies and times the cases of `textune sweep SPEC` (default: quick), by device time.\n\n");
  benchmark::PrintDefaultHelp();
}

struct BenchArguments {
  std::string spec = "quick";
  std::string device;
  bool require_gpu = false;
};

/// Reads what Google Benchmark left over.
BenchArguments parse_arguments(std::span<char*> words) {
  constexpr std::string_view device_equals = "--device=";
  BenchArguments arguments;
  bool has_spec = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (word == "--require-gpu") {
      arguments.require_gpu = true;
    } else if (word == "--device" && i + 1 < words.size()) {
      arguments.device = words[++i];
    } else if (word.starts_with(device_equals)) {
      arguments.device = word.substr(device_equals.size());
    } else if (!word.starts_with('-') && !std::exchange(has_spec, true)) {
      arguments.spec = word;
    } else {
      throw InputError(fmt::format("{}: not understood; see --help", word));
    }
  }
  return arguments;
}

bool only_lists(std::string_view word) {
  return word == "--benchmark_list_tests" || word == "--benchmark_list_tests=true";
}

/// Google Benchmark takes a flag from the environment too, and the last one given counts.
std::string output_file(std::span<char*> words) {
  constexpr std::string_view flag = "--benchmark_out=";
  const char* preset = std::getenv("BENCHMARK_OUT");
  std::string file = preset == nullptr ? "" : preset;
  for (const std::string_view word : words) {
    if (word.starts_with(flag)) file = word.substr(flag.size());
  }
  return file;
}

void tell(const std::string& line) { fmt::print(stderr, "textune-bench: {}\n", line); }

int run_benchmarks(std::vector<char*> words) {
  // Manual timing has no cap on wall time, and a short kernel costs many times its own length to
  // launch. A later flag of the user's overrides this one.
  std::string min_time = "--benchmark_min_time=0.1" SECONDS_SUFFIX;
  words.insert(words.begin() + 1, min_time.data());
  const bool listing = std::ranges::any_of(words, only_lists);
  const std::string output = output_file(words);
  auto count = static_cast<int>(words.size());
  benchmark::Initialize(&count, words.data(), print_help);
  const BenchArguments arguments = parse_arguments(std::span(words).subspan(1, count - 1));

  Spec spec = Spec::load(arguments.spec);
  spec.on_reading(tell);
  OutputGuard guard;
  guard.reads(spec);
  guard.writes(output);
  for (const std::string& warning : spec.warnings()) tell("warning: " + warning);
  const DeviceInfo device = choose_device(arguments.device, arguments.require_gpu);
  std::optional<DeviceLock> lock;
  CaseBenchmarks cases(spec, device);
  if (!listing) {
    lock.emplace(device, tell);
    cases.open();
  }
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return matched == 0 || cases.any_failed() ? exit_check_failed : exit_fine;
}

int fail(const std::exception& error, ExitStatus status) {
  std::fprintf(stderr, "textune-bench: %s\n", error.what());
  return status;
}

}  // namespace
}  // namespace textune

int main(int argc, char** argv) {
  using namespace textune;
  try {
    return run_benchmarks({argv, argv + argc});
  } catch (const InputError& error) {
    return fail(error, exit_bad_input);
  } catch (const UnavailableError& error) {
    return fail(error, exit_unavailable);
  } catch (const std::exception& error) {
    return fail(error, exit_check_failed);
  }
}
