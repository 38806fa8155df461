#pragma once

#include <future>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "codegen/kernel_source.hpp"
#include "setup/device.hpp"
#include "setup/disk_cache.hpp"

namespace textune {

/// How many compiles may run at once: one for each core, or as many as TEXTUNE_COMPILE_JOBS says.
std::size_t compile_jobs();
/// How many of those can be threads of one process.
std::size_t compile_threads(const Dialect& dialect);

/// The kernels that have been built on one device, and the logs of those that failed.
///
/// A compiler's cache knows only whole programs, and two processes seldom form the same batch. So
/// the pool notes on disk which program each kernel went into, and any later pool builds that
/// program again, from the cache.
class KernelPool {
 public:
  explicit KernelPool(Device& device)
      : KernelPool(device, compile_threads(device.dialect()), DiskCache::from_environment()) {}
  KernelPool(Device& device, std::size_t threads, DiskCache notes)
      : device_(device), threads_(threads), notes_(std::move(notes)) {}

  /// Builds the kernels that are new, in one program for each thread. A batch that fails is halved
  /// until the bad kernels stand alone.
  void build(const std::vector<KernelSource>& kernels);
  /// Compiles on other threads, so that a later `build` of these kernels hits the disk cache.
  void build_ahead(const std::vector<KernelSource>& kernels);

  /// These build the kernel if need be, and throw CompileError.
  const Program& program_of(const KernelSource& kernel);
  const std::string& symbol_of(const KernelSource& kernel);

  /// Whether any process has noted a launch of the kernel in such blocks. Some drivers compile a
  /// kernel once more for each shape of block, at its first launch.
  [[nodiscard]] bool was_launched(const KernelSource& kernel,
                                  const std::array<int, 3>& block) const;
  void note_launch(const KernelSource& kernel, const std::array<int, 3>& block) const;

  [[nodiscard]] std::size_t size() const { return built_.size(); }

 private:
  struct Built {
    std::shared_ptr<Program> program;
    std::string log;
    bool is_shared = false;  ///< The program holds other kernels too.
  };
  using Batches = std::vector<std::vector<KernelSource>>;
  [[nodiscard]] std::string key_of(std::string_view topic, const KernelSource& kernel) const;
  /// Builds the program that the kernel went into before. Returns false if none is noted.
  bool build_as_before(const KernelSource& kernel);
  [[nodiscard]] Batches new_batches(const std::vector<KernelSource>& kernels);
  /// Compiles in the background. It leaves one of the threads free to build or to measure.
  void start_compiling(const Batches& batches);
  void build_batch(std::span<const KernelSource> batch);

  Device& device_;
  std::size_t threads_;
  DiskCache notes_;
  std::map<std::string, Built> built_;        ///< The key is the kernel's entry name.
  std::map<std::string, Built> programs_;     ///< The key is what the notes call the program.
  std::vector<std::future<void>> compiling_;  ///< Destroying a future waits for its compile.
};

}  // namespace textune
