#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>

#include "backends/cuda/gpu.hpp"
#include "backends/cuda/memory.hpp"
#include "backends/cuda/module.hpp"
#include "backends/cuda/monitor.hpp"

namespace textune::cuda {

/// Answers probes on one GPU.
class Prober {
 public:
  explicit Prober(const Gpu& gpu);

  /// Throws DeviceError or CompileError.
  nlohmann::json answer(const nlohmann::json& probe);

 private:
  const Module& module_for(const nlohmann::json& probe);
  nlohmann::json values(const nlohmann::json& probe, Launch launch);
  nlohmann::json rate(const nlohmann::json& probe, Launch launch);
  nlohmann::json latency(const nlohmann::json& probe, Launch launch);
  std::vector<std::uint32_t> download(const CudaBuffer& buffer, std::size_t words);

  Gpu gpu_;
  Monitor monitor_;
  Stream stream_;
  /// Shares the context, and lends its way of flushing the cache.
  std::unique_ptr<Device> device_;
  std::map<std::vector<std::string>, std::unique_ptr<Module>> modules_;
};

}  // namespace textune::cuda
