#pragma once

#include <string>
#include <vector>

#include "backends/cuda/machine_code.hpp"

namespace textune::cuda {

struct Nvcc;
struct Nvrtc;

/// One NVRTC library, set to compile for one architecture. Several threads may use it at once.
class Compiler {
 public:
  /// Finds the first NVRTC whose output a GPU of compute capability `sm` (90 for 9.0) can load
  /// through a driver of that version. Throws UnavailableError.
  static Compiler for_gpu(int sm, int driver_version);
  /// Finds the first NVRTC that knows `sm`, to make PTX or cubins. Throws UnavailableError.
  static Compiler without_gpu(int sm, bool makes_ptx);

  /// Compiles through the disk cache. The result is a cubin, or PTX if that was asked for or NVRTC
  /// is older than the GPU. With `as_written_option`, nvcc gets a source that NVRTC refuses. Throws
  /// CompileError.
  [[nodiscard]] MachineCode compile(const std::string& source,
                                    const std::vector<std::string>& options) const;

  /// Whether the cache keeps what `compile` makes of this source.
  static bool is_cached(const std::string& source, const std::vector<std::string>& options);

  [[nodiscard]] std::string name() const;  ///< For example, "NVRTC 13.0".

 private:
  Compiler(const Nvrtc& nvrtc, int sm, bool makes_ptx, int driver_version)
      : nvrtc_(&nvrtc), sm_(sm), makes_ptx_(makes_ptx), driver_version_(driver_version) {}
  [[nodiscard]] std::vector<std::string> full_options(
      const std::vector<std::string>& options) const;
  [[nodiscard]] MachineCode compile_as_written(const std::string& source,
                                               const std::vector<std::string>& options) const;
  [[nodiscard]] const Nvcc* suitable_nvcc() const;
  [[nodiscard]] std::string missing_nvcc() const;

  const Nvrtc* nvrtc_;
  int sm_;
  bool makes_ptx_;
  int driver_version_;  ///< It is 0 where no driver has to load the output.
};

}  // namespace textune::cuda
