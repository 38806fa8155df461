#pragma once

#include <future>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "codegen/kernel_source.hpp"
#include "setup/device.hpp"

namespace textune {

/// How many programs are worth compiling side by side.
std::size_t compile_threads(const Dialect& dialect);

/// The kernels that have been built on one device, and the logs of those that failed.
class KernelPool {
 public:
  explicit KernelPool(Device& device) : KernelPool(device, compile_threads(device.dialect())) {}
  KernelPool(Device& device, std::size_t threads) : device_(device), threads_(threads) {}

  /// Builds those that are new, in a batch for each thread. A batch that fails is halved until the
  /// bad kernels stand alone.
  void build(const std::vector<KernelSource>& kernels);
  /// Fills the disk cache for the same call of `build`, on other threads.
  void build_ahead(const std::vector<KernelSource>& kernels);

  /// Builds the kernel if need be. Throws CompileError.
  const Program& program_of(const KernelSource& kernel);

  [[nodiscard]] std::size_t size() const { return built_.size(); }

 private:
  struct Built {
    std::shared_ptr<Program> program;
    std::string log;
  };
  using Batches = std::vector<std::vector<KernelSource>>;
  [[nodiscard]] Batches new_batches(const std::vector<KernelSource>& kernels) const;
  /// On every thread but one, which is left to build or to measure.
  void start_compiling(const Batches& batches);
  void build_batch(std::span<const KernelSource> batch);

  Device& device_;
  std::size_t threads_;
  std::map<std::string, Built> built_;        ///< By entry.
  std::vector<std::future<void>> compiling_;  ///< Dropping one waits for it.
};

}  // namespace textune
