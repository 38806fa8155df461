#pragma once

#include <optional>
#include <string>
#include <vector>

namespace textune::cuda {

/// What NVML reports about one GPU. Without NVML, every answer is empty or false.
class Monitor {
 public:
  explicit Monitor(const std::string& pci_bus_id);

  /// The multiprocessors' clock at this moment.
  [[nodiscard]] std::optional<double> clock_mhz() const;
  /// True where power or heat holds the clock well under `rated_mhz`.
  [[nodiscard]] bool is_throttled(double rated_mhz) const;
  /// Names the other processes on the GPU. It assumes that this process has a context there.
  [[nodiscard]] std::vector<std::string> other_tenants() const;

  /// The driver's release, such as "580.65.06". It is empty without NVML.
  static std::string driver_release();

 private:
  void* gpu_ = nullptr;
};

}  // namespace textune::cuda
