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
  /// The case, with all but its timing. Only an `ok` or `over_error` trial can be launched.
  Case result;
  Launch launch;
  /// Queues the untimed work before each launch, which restores in-out buffers. It may be empty.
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

  /// Whether the variant is legal, and no process has yet launched its kernel in its blocks.
  bool is_new(const Variant& variant);
  /// Launches each of the variant's kernels once, and neither checks nor times anything, so that
  /// the driver finishes compiling them. Errors are left for `prepare`, apart from a fault.
  void prime(const Variant& variant);

  /// Runs the plain global variant of a user's kernel, whose output the other variants are compared
  /// with. `prepare` would otherwise do so. If that variant is known to fault, another is used
  /// later.
  void make_kernel_reference(bool plain_variant_faults);

  /// Compiles, sets up and verifies a variant. Refusals, compile errors, failed allocations and
  /// wrong output become the trial's status. A DeviceError of kind `fault` is rethrown, since the
  /// process is then of no more use. Without `verify`, the variant is only set up and launched
  /// once, and its set-up is not timed.
  Trial prepare(const Variant& variant, bool verify = true);

  /// Says how this problem's output differs from `base`'s, if it is by more than rounding explains.
  /// Each side runs its variant with exact fetches. Throws CompileError or DeviceError.
  std::optional<std::string> difference_from(Workbench& base, const Variant& base_variant,
                                             const Variant& variant);

  /// Runs the first input's sampler on the device. Throws InputError if the variant is illegal.
  std::vector<Texel> sample(const Variant& variant, std::span<const Coordinate> coordinates);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace textune
