#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "backends/cuda/memory.hpp"

namespace textune::cuda {

/// The texture or surface that a probe describes, made with the driver's raw flags: probes ask
/// for much that the back end would refuse. Throws DeviceError where the driver does.
class ProbedTexture {
 public:
  ProbedTexture(Stream& stream, const nlohmann::json& probe);

  [[nodiscard]] CUtexObject handle() const { return object_.get(); }
  /// How many the driver really made.
  [[nodiscard]] int levels() const { return levels_; }

 private:
  CUDA_RESOURCE_DESC over_array(const nlohmann::json& probe);
  CUDA_RESOURCE_DESC over_memory(const nlohmann::json& probe);
  void fill_level(CUarray array, const nlohmann::json& probe, int level);

  Stream& stream_;
  std::optional<CudaBuffer> memory_;
  Owned<CUarray> array_;
  Owned<CUmipmappedArray> mipmapped_;
  Owned<CUtexObject> object_;
  int levels_ = 1;
};

}  // namespace textune::cuda
