#pragma once

#include <memory>
#include <optional>
#include <string>

#include "measure/workbench.hpp"
#include "spec/spec.hpp"

namespace benchmark {
class State;
}

namespace textune {

/// A spec's cases as Google Benchmark benchmarks, named by their ids. A case is compiled and
/// verified only when it is about to run, so a filter saves that work too.
class CaseBenchmarks {
 public:
  /// Registers each of `sweep`'s cases that is legal on the device.
  CaseBenchmarks(const Spec& spec, DeviceInfo device);

  /// Opens the device, and puts it and its ceilings in the benchmarks' context.
  void open();
  /// Whether a case gave wrong output, failed to compile or crashed.
  [[nodiscard]] bool any_failed() const { return any_failed_; }

 private:
  void run(benchmark::State& state, std::size_t position, const Variant& variant);
  const Trial& prepared(std::size_t position, const Variant& variant);

  SpecProblems problems_;
  DeviceRecord record_;
  std::unique_ptr<Device> device_;
  // Google Benchmark calls each benchmark several times, so the latest stays prepared.
  std::size_t position_ = 0;
  Problem problem_;
  std::optional<Workbench> workbench_;
  Variant variant_;
  std::optional<Trial> trial_;
  bool any_failed_ = false;
};

}  // namespace textune
