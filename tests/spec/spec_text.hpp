#pragma once

#include <string>
#include <vector>

#include "space/problem_id.hpp"
#include "spec/spec.hpp"

namespace textune {

inline SpecProblems problems_in(const std::string& text, const DeviceInfo* device = nullptr) {
  return Spec::parse(text, "spec.json").problems(device);
}

inline Problem problem_in(const std::string& text) { return problems_in(text)[0].problem; }
inline Input input_in(const std::string& text) { return problem_in(text).inputs.front(); }

inline std::vector<std::string> ids_in(const std::string& text,
                                       const DeviceInfo* device = nullptr) {
  std::vector<std::string> ids;
  for (const SpecProblem& each : problems_in(text, device)) ids.push_back(problem_id(each.problem));
  return ids;
}

inline DeviceInfo invented_gpu(int compute_units, std::int64_t memory_gib, std::int64_t l2_mib) {
  DeviceInfo gpu{.name = "a GPU", .compute_units = compute_units, .l2_bytes = l2_mib << 20};
  gpu.limits.memory_bytes = memory_gib << 30;
  return gpu;
}

}  // namespace textune
