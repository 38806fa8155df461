#include "setup/kernel_pool.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "model/fingerprint.hpp"
#include "setup/trace_range.hpp"

namespace textune {
namespace {

constexpr std::string_view shared_program = "the shared program";

std::string launch_topic(const std::array<int, 3>& block) {
  return fmt::format("a launch in blocks of {}", fmt::join(block, "x"));
}

}  // namespace

std::size_t compile_jobs() {
  constexpr long most_jobs = 16;  // More would leave each too few kernels to share a start-up.
  const char* given = std::getenv("TEXTUNE_COMPILE_JOBS");
  if (const long jobs = given == nullptr ? 0 : std::strtol(given, nullptr, 10); jobs > 0)
    return std::min(jobs, most_jobs);
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return std::clamp<long>(CPU_COUNT(&cores), 1, most_jobs);
}

std::size_t compile_threads(const Dialect& dialect) {
  return dialect.compiles_in_parallel ? compile_jobs() : 1;
}

std::string KernelPool::key_of(std::string_view topic, const KernelSource& kernel) const {
  const DeviceInfo& info = device_.info();
  return fmt::format(
      "{} of {} {:016x} on {}, {}, {}", topic, kernel.entry,
      Fingerprint().add(program_source(device_.dialect(), {&kernel, 1}), kernel.options).value(),
      info.name, info.driver, info.compiler);
}

bool KernelPool::was_launched(const KernelSource& kernel, const std::array<int, 3>& block) const {
  return notes_.load(key_of(launch_topic(block), kernel)).has_value();
}

void KernelPool::note_launch(const KernelSource& kernel, const std::array<int, 3>& block) const {
  if (!was_launched(kernel, block)) notes_.store(key_of(launch_topic(block), kernel), "");
}

bool KernelPool::build_as_before(const KernelSource& kernel) {
  const std::optional<std::string> name =
      kernel.alone ? std::nullopt : notes_.load(key_of("the program", kernel));
  if (!name) return false;
  if (!programs_.contains(*name)) {
    const std::optional<std::string> source = notes_.load(*name);
    if (!source) return false;
    try {
      const TraceRange range("load", kernel.entry);
      programs_[*name] = {.program = device_.build(*source, kernel.options),
                          .is_shared = name->starts_with(shared_program)};
    } catch (const CompileError&) {
      return false;  // The fault may lie with another of its kernels.
    }
  }
  built_[kernel.entry] = programs_[*name];
  return true;
}

KernelPool::Batches KernelPool::new_batches(const std::vector<KernelSource>& kernels) {
  Batches kinds;
  std::set<std::string> seen;
  for (const KernelSource& kernel : kernels) {
    if (built_.contains(kernel.entry) || !seen.insert(kernel.entry).second) continue;
    if (build_as_before(kernel)) continue;
    const auto kind =
        std::ranges::find_if(kinds, [&](const auto& known) { return kernel.goes_with(known[0]); });
    (kind == kinds.end() ? kinds.emplace_back() : *kind).push_back(kernel);
  }
  std::stable_partition(kinds.begin(), kinds.end(), [](const auto& kind) { return kind[0].alone; });
  Batches batches;
  for (std::vector<KernelSource>& kind : kinds) {
    // Neighbours stay together, since they often share a sampler.
    const std::size_t first = batches.size();
    const std::size_t parts = std::min(threads_, (kind.size() + 1) / 2);
    batches.resize(first + parts);
    for (std::size_t i = 0; i < kind.size(); ++i)
      batches[first + i * parts / kind.size()].push_back(std::move(kind[i]));
  }
  return batches;
}

void KernelPool::start_compiling(const Batches& batches) {
  compiling_.clear();
  const std::size_t threads = std::min(std::max<std::size_t>(threads_ - 1, 1), batches.size());
  for (std::size_t first = 0; first < threads; ++first) {
    compiling_.push_back(std::async(std::launch::async, [&device = device_, batches, first,
                                                         threads] {
      for (std::size_t i = first; i < batches.size(); i += threads) {
        device.compile_ahead(program_source(device.dialect(), batches[i]), batches[i][0].options);
      }
    }));
  }
}

void KernelPool::build_batch(std::span<const KernelSource> batch) {
  const std::string source = program_source(device_.dialect(), batch);
  Built built{.is_shared = batch.size() > 1};
  try {
    const TraceRange range("compile", batch[0].entry);
    built.program = device_.build(source, batch[0].options);
  } catch (const CompileError& error) {
    built.log = error.what();
  }
  if (!built.program && batch.size() > 1) {
    build_batch(batch.first(batch.size() / 2));
    build_batch(batch.subspan(batch.size() / 2));
    return;
  }
  for (const KernelSource& kernel : batch) built_[kernel.entry] = built;
  if (!built.program || batch[0].alone) return;
  const std::string name =
      fmt::format("{} {:016x}", built.is_shared ? shared_program : "the program",
                  Fingerprint().add(source, batch[0].options).value());
  notes_.store(name, source);
  for (const KernelSource& kernel : batch) notes_.store(key_of("the program", kernel), name);
}

void KernelPool::build(const std::vector<KernelSource>& kernels) {
  const Batches batches = new_batches(kernels);
  // This thread builds the first batch of each wave, and finds the others in the cache.
  for (auto wave = batches.begin(); wave != batches.end();) {
    const auto end = std::ranges::next(wave, static_cast<std::ptrdiff_t>(threads_), batches.end());
    start_compiling({wave + 1, end});
    build_batch(*wave);
    compiling_.clear();
    while (++wave != end) build_batch(*wave);
  }
}

void KernelPool::build_ahead(const std::vector<KernelSource>& kernels) {
  start_compiling(new_batches(kernels));
}

const Program& KernelPool::program_of(const KernelSource& kernel) {
  if (!built_.contains(kernel.entry) && !build_as_before(kernel)) build_batch({&kernel, 1});
  const Built& built = built_.at(kernel.entry);
  if (!built.program) throw CompileError(built.log);
  return *built.program;
}

const std::string& KernelPool::symbol_of(const KernelSource& kernel) {
  program_of(kernel);
  return built_.at(kernel.entry).is_shared ? kernel.entry : kernel.symbol();
}

}  // namespace textune
