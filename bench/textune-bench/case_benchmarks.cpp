#include "case_benchmarks.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "backends/discovery.hpp"
#include "measure/batch_timer.hpp"
#include "measure/case_timing.hpp"
#include "measure/interleaving.hpp"
#include "measure/yardsticks.hpp"
#include "setup/trace_range.hpp"
#include "space/legality.hpp"
#include "space/variants.hpp"

namespace textune {
namespace {

void add_context(const DeviceRecord& record) {
  const DeviceInfo& info = record.info;
  const auto add = [](const char* key, std::string_view value) {
    benchmark::AddCustomContext(key, std::string(value));
  };
  add("textune_version", TEXTUNE_VERSION);
  add("device", info.name);
  add("device_id", info.id);
  add("device_backend", info.backend);
  add("device_kind", name_of(info.kind));
  add("device_driver", info.driver);
  add("device_compiler", info.compiler);
  if (record.copy_gb_per_s)
    add("device_copy_gb_per_s", fmt::format("{:.4g}", *record.copy_gb_per_s));
  if (record.cached_gtexels_per_s) {
    add("device_cached_gtexels_per_s", fmt::format("{:.4g}", *record.cached_gtexels_per_s));
  }
  if (!record.other_tenants.empty())
    add("device_other_tenants", fmt::format("{}", fmt::join(record.other_tenants, ", ")));
  if (info.kind == DeviceKind::cpu) add("device_note", "a CPU's times predict nothing about GPUs");
}

void set_counters(benchmark::State& state, const Case& measured) {
  const auto iterations = static_cast<double>(state.iterations());
  state.SetItemsProcessed(static_cast<std::int64_t>(iterations * measured.fetches));
  state.SetBytesProcessed(state.iterations() *
                          (measured.source_bytes + measured.table_bytes + measured.output_bytes));
  // The CSV reporter needs every benchmark to have the same counters.
  state.counters["setup_ms"] = measured.setup_ms;
  state.counters["max_error"] = measured.max_error.value_or(0);
  state.counters["bandwidth_share"] = measured.bandwidth_share.value_or(0);
  state.counters["texel_rate_share"] = measured.texel_rate_share.value_or(0);
}

}  // namespace

CaseBenchmarks::CaseBenchmarks(const Spec& spec, DeviceInfo device)
    : problems_(spec.problems(&device)), record_{std::move(device)} {
  for (std::size_t position = 0; position < problems_.size(); ++position) {
    const SpecProblem item = problems_[position];
    for (const Variant& variant : sweep_variants(item.problem, item.pins, record_.info)) {
      if (refusal_of(item.problem, variant, record_.info)) continue;
      const std::string id = unmeasured_case(item.problem, variant, record_.info).id;
      // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it
      // registers.
      benchmark::RegisterBenchmark(
          id.c_str(),
          [this, position, variant](benchmark::State& state) { run(state, position, variant); })
          ->UseManualTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
}

void CaseBenchmarks::open() {
  repair_runtime_cache(record_.info);
  device_ = open_device(record_.info.id);
  record_ = measure_ceilings(*device_);
  record_.other_tenants = device_->other_tenants();
  add_context(record_);
}

const Trial& CaseBenchmarks::prepared(std::size_t position, const Variant& variant) {
  if (trial_ && position == position_ && variant == variant_) return *trial_;
  trial_.reset();
  if (!workbench_ || position != position_) {
    workbench_.reset();
    position_ = position;
    problem_ = problems_[position].problem;
    workbench_.emplace(*device_, problem_);
  }
  variant_ = variant;
  workbench_->compile({&variant_, 1});
  trial_ = workbench_->prepare(variant_);
  if (is_timed(trial_->result.status)) warm_up(*device_, {&*trial_, 1});
  return *trial_;
}

void CaseBenchmarks::run(benchmark::State& state, std::size_t position,
                         const Variant& variant) try {
  const Trial& trial = prepared(position, variant);
  Case measured = trial.result;
  if (!is_timed(measured.status)) {
    any_failed_ = any_failed_ || measured.status != Status::unsupported;
    state.SkipWithError(fmt::format("{}: {}", name_of(measured.status), measured.reason).c_str());
    return;
  }
  if (measured.status != Status::ok) state.SetLabel(std::string(name_of(measured.status)));
  const TraceRange range("measure", measured.id);
  const auto time_batch = [&](int launches) {
    return time_trial(*device_, problem_, trial, false, launches);
  };
  const int launches = BatchTimer(*device_).sample(time_batch).launches;
  while (state.KeepRunningBatch(launches)) {
    measured.samples_ms.push_back(time_batch(launches).time_ms);
    state.SetIterationTime(launches * measured.samples_ms.back() / 1000);
  }
  summarise_samples(measured);
  set_ceiling_shares(measured, record_);
  set_counters(state, measured);
} catch (const DeviceError& error) {
  any_failed_ = true;
  state.SkipWithError(error.what());
}

}  // namespace textune
