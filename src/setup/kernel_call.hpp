#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "reference/default_tolerance.hpp"
#include "setup/staged_input.hpp"

namespace textune {

/// The device memory behind one argument of the user's kernel that `has_contents`.
struct ArgumentMemory {
  const Buffer* buffer = nullptr;
  std::int64_t size_bytes = 0;
  const Texture* surface = nullptr;  ///< An argument of kind `surface` has this too.
};

/// What one launch of the user's kernel reads and writes.
struct KernelBindings {
  /// One for each of the problem's inputs, or none if the kernel reads no input.
  std::vector<const StagedInput*> inputs;
  std::function<ArgumentMemory(const KernelArgument&)> memory_of;
  /// One for each input, if the kernel was compiled to disturb its fetches.
  std::span<const Shake> shakes;
  /// Gives a buffer that holds these bytes of a struct in constant memory, and outlives the launch.
  /// Without it, each call makes its own.
  std::function<const Buffer*(const KernelArgument&, const Bytes&)> place_struct;
};

struct KernelCall {
  Launch launch;
  /// The structs in constant memory, which `launch` points to.
  std::vector<std::shared_ptr<const Buffer>> constants;
};

/// Evaluates the kernel's scalars, packs its structs, and sizes its grid and shared memory. The
/// kernel is built if the pool lacks it. Throws CompileError or DeviceError.
KernelCall kernel_call(Device& device, KernelPool& kernels, const KernelSource& kernel,
                       const Problem& problem, const Variant& variant,
                       const KernelBindings& bindings);

/// Where textures are handles, the `textune_texture` that stands for input i has this handle plus
/// i. No driver gives out such a number.
constexpr std::uint64_t first_input_handle = 0xffff'ffff'ffff'ff00;
/// How many textures a binding must have room for.
int most_planes(std::span<const StoragePlan> plans);
/// The size of a `textune_texture` that serves only one variant.
std::int64_t redirected_texture_bytes(int planes, bool shaken);

/// The array that an argument of kind `surface` is a view of.
ArrayShape surface_shape(const Problem& problem, const KernelArgument& argument);

}  // namespace textune
