#pragma once

#include <future>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "codegen/kernel_source.hpp"
#include "device/device.hpp"

namespace textune {

/// The kernels that have been built on one device, and the logs of those that failed.
class KernelPool {
 public:
  explicit KernelPool(Device& device) : device_(device) {}

  /// Builds those that are new, in batches. A batch that fails is halved until the bad kernels
  /// stand alone.
  void build(const std::vector<KernelSource>& kernels);
  /// Fills the disk cache for the same call of `build`, on another thread.
  void build_ahead(const std::vector<KernelSource>& kernels);

  /// Builds the kernel if need be. Throws CompileError.
  const Program& program_of(const KernelSource& kernel);

  [[nodiscard]] std::size_t size() const { return built_.size(); }

 private:
  struct Built {
    std::shared_ptr<Program> program;
    std::string log;
  };
  [[nodiscard]] std::vector<std::vector<KernelSource>> new_batches(
      const std::vector<KernelSource>& kernels) const;
  void build_batch(std::span<const KernelSource> batch);

  Device& device_;
  std::map<std::string, Built> built_;  ///< By entry.
  std::future<void> ahead_;
};

}  // namespace textune
