#pragma once

#include <optional>
#include <string>
#include <vector>

namespace textune::cuda {

/// What NVML tells of one GPU. Without NVML it knows of no clock, no throttling and no tenants.
class Monitor {
 public:
  explicit Monitor(const std::string& pci_bus_id);

  /// The multiprocessors' clock at this moment.
  [[nodiscard]] std::optional<double> clock_mhz() const;
  /// True where power or heat holds the clock well under `rated_mhz`.
  [[nodiscard]] bool is_throttled(double rated_mhz) const;
  /// For a process that has a context on the GPU.
  [[nodiscard]] std::vector<std::string> other_tenants() const;

  /// Such as "580.65.06", or empty.
  static std::string driver_release();

 private:
  void* gpu_ = nullptr;
};

}  // namespace textune::cuda
