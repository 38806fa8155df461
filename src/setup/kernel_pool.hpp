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

  /// Builds the kernels that are new, in one program for each thread. A batch that fails is halved
  /// until the bad kernels stand alone.
  void build(const std::vector<KernelSource>& kernels);
  /// Compiles on other threads, so that a later `build` of these kernels hits the disk cache.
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
  /// Compiles in the background. It leaves one of the threads free to build or to measure.
  void start_compiling(const Batches& batches);
  void build_batch(std::span<const KernelSource> batch);

  Device& device_;
  std::size_t threads_;
  std::map<std::string, Built> built_;        ///< The key is the kernel's entry name.
  std::vector<std::future<void>> compiling_;  ///< Destroying a future waits for its compile.
};

}  // namespace textune
