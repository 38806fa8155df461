#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/guarded_buffer.hpp"
#include "measure/workbench.hpp"
#include "setup/kernel_call.hpp"

namespace textune {

/// The numbers in each buffer that a kernel writes.
using Outputs = std::vector<std::vector<double>>;

/// The arguments of the user's own kernel, on the device. All variants share the buffers, so that
/// none has the luckier addresses.
class KernelArguments {
 public:
  /// `problem` must outlive this. Throws InputError for bad data files.
  KernelArguments(Device& device, const Problem& problem);

  [[nodiscard]] ArgumentMemory memory_of(const KernelArgument& argument) const;
  /// Sets the trial's `reset`, and counts the bytes that it writes.
  void complete(Trial& trial);

  /// Resets every buffer to its initial contents, and runs the launch.
  void run(const Launch& launch);
  /// Like `run`, but reports a kernel that wrote where it must not, or left an output unwritten.
  std::optional<std::string> run_checked(const Launch& launch);

  /// The arguments that the kernel writes, in the order of `outputs`.
  [[nodiscard]] const std::vector<const KernelArgument*>& written() const { return written_; }
  [[nodiscard]] Outputs outputs() const;

 private:
  struct BufferArgument {
    const KernelArgument* argument = nullptr;
    GuardedBuffer on_device;
    Bytes initial;  ///< The contents before a launch. An argument of kind `out` has none.
    std::unique_ptr<Buffer> pristine;  ///< The copy that an `inout` argument is restored from.
    /// What the kernel writes for an argument of kind `surface`. Its buffer is then only a mirror.
    std::unique_ptr<Array> array;
    std::unique_ptr<Texture> surface;
  };

  void run_once(const Launch& launch, std::byte poison);
  std::optional<std::string> unwritten_output(const Launch& launch);

  Device& device_;
  std::vector<BufferArgument> buffers_;
  std::vector<const KernelArgument*> written_;
};

}  // namespace textune
