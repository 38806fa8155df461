#pragma once

#include <string>
#include <vector>

namespace textune::cuda {

struct Nvrtc;

/// One NVRTC library, set to compile for one architecture. Several threads may use it at once.
class Compiler {
 public:
  /// Finds the first NVRTC whose output a GPU of compute capability `sm` (90 for 9.0) can load
  /// through a driver of that version. Throws UnavailableError.
  static Compiler for_gpu(int sm, int driver_version);
  /// Finds the first NVRTC that knows `sm`, and sets it to make PTX. Throws UnavailableError.
  static Compiler for_ptx(int sm);

  /// Compiles through the disk cache. The result is a cubin, or PTX if that was asked for or NVRTC
  /// is older than the GPU. Throws CompileError.
  [[nodiscard]] std::string compile(const std::string& source,
                                    const std::vector<std::string>& options) const;

  [[nodiscard]] std::string name() const;  ///< For example, "NVRTC 13.0".

 private:
  Compiler(const Nvrtc& nvrtc, int sm, bool makes_ptx)
      : nvrtc_(&nvrtc), sm_(sm), makes_ptx_(makes_ptx) {}
  [[nodiscard]] std::vector<std::string> full_options(
      const std::vector<std::string>& options) const;

  const Nvrtc* nvrtc_;
  int sm_;
  bool makes_ptx_;
};

}  // namespace textune::cuda
