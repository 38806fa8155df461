#pragma once

#include <string>
#include <vector>

namespace textune::cuda {

struct Nvrtc;

/// One NVRTC, set to one architecture. Safe to use from several threads.
class Compiler {
 public:
  /// The first NVRTC whose output a GPU of compute capability `sm` (90 for 9.0) can load through
  /// that driver. Throws UnavailableError.
  static Compiler for_gpu(int sm, int driver_version);
  /// The first NVRTC that knows `sm`; it makes PTX. Throws UnavailableError.
  static Compiler for_ptx(int sm);

  /// A cubin, or PTX where NVRTC is older than the GPU. Through the disk cache. Throws
  /// CompileError.
  [[nodiscard]] std::string compile(const std::string& source,
                                    const std::vector<std::string>& options) const;

  [[nodiscard]] std::string name() const;  ///< "NVRTC 13.0"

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
