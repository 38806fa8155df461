#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/problem.hpp"
#include "model/variant.hpp"
#include "results/results.hpp"
#include "setup/device.hpp"

namespace textune {

class KernelPool;

/// A variant that has been compiled, set up and verified.
struct Trial {
  /// Everything but the timing. `ok` and `over_error` trials can be launched.
  Case result;
  Launch launch;
  /// Queues what must precede each launch, untimed: restoring in-out buffers. May be empty.
  std::function<void()> reset;
  /// Keeps alive what `launch` points to.
  std::vector<std::shared_ptr<const void>> resources;
};

/// A case with its identity filled in, and nothing measured.
Case unmeasured_case(const Problem& problem, const Variant& variant, const DeviceInfo& device);

/// One problem on one device. It uploads the data and works out the reference once.
class Workbench {
 public:
  /// Problems that share `kernels` build each kernel once. Throws InputError for bad data files.
  Workbench(Device& device, const Problem& problem, std::shared_ptr<KernelPool> kernels = {});
  ~Workbench();

  /// Compiles the variants as one batch. A bad kernel fails only its own `prepare`.
  void compile(std::span<const Variant> variants);
  /// Fills the disk cache for a later `compile` of the same batch, on another thread.
  void compile_ahead(std::span<const Variant> variants);

  /// Runs the plain global variant of a user's kernel for the others to be compared with, which
  /// `prepare` would otherwise do. Where it is known to fault, they are compared with another.
  void make_kernel_reference(bool plain_variant_faults);

  /// Refusals, compile errors, failed allocations and wrong output become the trial's status.
  /// A DeviceError of kind `fault` is thrown on, since the process is then of no more use.
  /// Without `verify` it is only set up and launched once.
  Trial prepare(const Variant& variant, bool verify = true);

  /// How this problem's output differs from `base`'s, by more than rounding explains. Each runs the
  /// exact twin of its variant. Throws CompileError or DeviceError.
  std::optional<std::string> difference_from(Workbench& base, const Variant& base_variant,
                                             const Variant& variant);

  /// What the first input's sampler returns on the device. Throws InputError where it is refused.
  std::vector<Texel> sample(const Variant& variant, std::span<const Coordinate> coordinates);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace textune
