#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "codegen/dialect.hpp"
#include "model/device_info.hpp"
#include "model/kernel_facts.hpp"
#include "model/problem_data.hpp"
#include "model/texture_state.hpp"

namespace textune {

struct DeviceError : std::runtime_error {
  /// `refused` means that this call or launch shape is not allowed. After a `fault`, the context
  /// can no longer be trusted.
  enum class Kind { refused, out_of_memory, fault };
  DeviceError(Kind error_kind, const std::string& what) : runtime_error(what), kind(error_kind) {}
  Kind kind;
};

[[noreturn]] inline void refuse_call(const std::string& why) {
  throw DeviceError(DeviceError::Kind::refused, why);
}

/// Refuses a mode that no texture unit has. CUDA's driver would quietly clamp instead.
inline void require_hardware_address(Address address, bool normalized) {
  if (address == Address::mirror101) refuse_call("no texture unit has mirror101");
  if (!normalized && (address == Address::wrap || address == Address::mirror)) {
    refuse_call("wrap and mirror need normalised coordinates");
  }
}

/// Its message is the compiler's log.
struct CompileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Something that a device owns. It must not outlive its device, and a texture must not outlive the
/// memory that it views. It may be destroyed while work that uses it is still queued.
struct Resource {
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;
};
struct Buffer : Resource {};
struct Array : Resource {};
struct Texture : Resource {};  ///< A surface is a Texture too.
struct Program : Resource {};

/// Rows and slices of texels within a buffer. A pitch of 0 means that they are densely packed.
struct BufferView {
  const Buffer* buffer = nullptr;
  std::int64_t offset_bytes = 0;
  std::int64_t row_pitch_bytes = 0;
  std::int64_t slice_pitch_bytes = 0;  ///< It must be a multiple of the row pitch.
};

struct Pitches {
  std::int64_t row_bytes;
  std::int64_t slice_bytes;
};
/// The pitches to give a driver for a copy from the view. With only one row or one slice that pitch
/// has no effect, but drivers check it all the same, so it is replaced by a valid one.
constexpr Pitches pitches_of(const BufferView& view, std::int64_t row_bytes, std::int64_t rows,
                             std::int64_t slices) {
  const std::int64_t row = view.row_pitch_bytes == 0 ? row_bytes : view.row_pitch_bytes;
  const std::int64_t slice =
      view.slice_pitch_bytes == 0 || slices == 1 ? row * rows : view.slice_pitch_bytes;
  return {rows == 1 ? slice : row, slice};
}

/// A buffer for constant memory. In CUDA it is copied into the `__constant__` array named `symbol`
/// before the timing starts, and takes no kernel parameter. In OpenCL it is a `__constant` pointer.
struct ConstantArgument {
  std::string symbol;
  const Buffer* buffer = nullptr;
  std::int64_t size_bytes = 0;
};

/// A texture without its sampler. It is one parameter on every back end.
struct ImageArgument {
  const Texture* texture = nullptr;
};
/// A texture's sampler alone, as OpenCL's `sampler_t`.
struct SamplerArgument {
  const Texture* texture = nullptr;
};
/// Shared memory as a parameter, which is OpenCL's `__local` pointer.
struct LocalArgument {
  std::int64_t size_bytes = 0;
};

/// A Texture is one parameter in CUDA, and two in OpenCL: the image and its sampler.
using Argument = std::variant<const Buffer*, const Texture*, ConstantArgument, Bytes, ImageArgument,
                              SamplerArgument, LocalArgument>;

template <class T>
Argument by_value(const T& value) {
  Bytes bytes(sizeof value);
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

struct Launch {
  const Program* program = nullptr;
  /// The kernel's name as its source spells it, which in C++ may be `filters::blur<float, 4>`.
  std::string entry;
  Extent grid{1, 1, 1};  ///< The grid counts blocks, in OpenCL too.
  std::array<int, 3> block{1, 1, 1};
  std::vector<Argument> arguments;
  std::int64_t shared_bytes = 0;  ///< This is CUDA's dynamic shared memory.
};

struct Timing {
  double time_ms = 0;
  bool throttled = false;           ///< The clock was well below what the device usually works at.
  std::optional<double> clock_mhz;  ///< The cores' clock, if the driver reports it.
};

/// One in-order queue on one device. Only `read`, `write`, `finish` and the timers wait.
class Device : public Resource {
 public:
  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  [[nodiscard]] virtual const Dialect& dialect() const = 0;
  /// Other processes on the device, where the driver tells.
  virtual std::vector<std::string> other_tenants() = 0;

  virtual std::unique_ptr<Buffer> allocate(std::int64_t size_bytes) = 0;
  /// Makes a view of part of `whole`, which must outlive it. The offset must be a multiple of the
  /// device's base alignment.
  virtual std::unique_ptr<Buffer> part_of(const Buffer& whole, std::int64_t offset_bytes,
                                          std::int64_t size_bytes) = 0;
  /// Makes a view of the caller's memory, which lies on this device or else on the host. It is null
  /// where kernels can't work on that very memory.
  virtual std::unique_ptr<Buffer> borrow(std::span<std::byte> /*memory*/, bool /*on_device*/) {
    return nullptr;
  }
  virtual void write(const Buffer& to, std::int64_t offset_bytes,
                     std::span<const std::byte> from) = 0;
  virtual void read(const Buffer& from, std::int64_t offset_bytes, std::span<std::byte> to) = 0;
  virtual void fill(const Buffer& buffer, std::int64_t size_bytes, std::uint8_t value) = 0;
  virtual void copy(const Buffer& from, const Buffer& to, std::int64_t to_offset_bytes,
                    std::int64_t size_bytes) = 0;

  virtual std::unique_ptr<Array> create_array(const ArrayShape& shape) = 0;
  /// Fills one whole mip level. The view's slice pitch steps between layers and faces, in a layered
  /// 1D array too.
  virtual void copy_to_array(const BufferView& from, const Array& to, int level) = 0;
  /// Fills level 0 straight from the host's memory, and waits. `within` says where the texels lie
  /// in `from`, and needs no buffer. It returns false where the back end has no such copy.
  virtual bool write_array(std::span<const std::byte> /*from*/, const BufferView& /*within*/,
                           const Array& /*to*/) {
    return false;
  }
  /// Copies level 0 to the start of a buffer, densely.
  virtual void copy_from_array(const Array& /*from*/, const Buffer& /*to*/) {
    refuse_call("this back end can't read an array back");
  }

  virtual std::unique_ptr<Texture> array_texture(const Array& array, const TextureState& state) = 0;
  virtual std::unique_ptr<Texture> surface(const Array& array) = 0;
  virtual std::unique_ptr<Texture> linear_texture(const BufferView& view, Format format,
                                                  std::int64_t texels) = 0;
  virtual std::unique_ptr<Texture> pitched_texture(const BufferView& view, Format format,
                                                   const Extent& extent,
                                                   const TextureState& state) = 0;
  /// The number that stands for the object inside a struct, where a kernel can be given it so.
  virtual std::uint64_t handle_of(const Buffer& /*buffer*/) {
    refuse_call("this back end has no pointers in structs");
  }
  virtual std::uint64_t handle_of(const Texture& /*texture*/) {
    refuse_call("this back end has no textures in structs");
  }

  /// Compiles through the disk cache, and loads. Throws CompileError.
  virtual std::unique_ptr<Program> build(const std::string& source,
                                         const std::vector<std::string>& options) = 0;
  /// Fills the disk cache for a later `build`, where the dialect compiles in parallel. It never
  /// throws, and may run on another thread.
  virtual void compile_ahead(const std::string& /*source*/,
                             const std::vector<std::string>& /*options*/) {}
  /// What the compiler made of the launch's kernel, which must have run once before.
  virtual KernelFacts facts_of(const Launch& /*launch*/) { return {}; }

  /// A program that has work of its own on the device brackets textune's with these two. Between
  /// them work goes to that program's `stream`, if it gives one, and follows all earlier work of
  /// this Device. `leave` restores the thread's current context.
  virtual void enter(std::optional<std::uintptr_t> /*stream*/) {}
  virtual void leave() noexcept {}

  virtual void launch(const Launch& launch) = 0;
  virtual void finish() = 0;
  /// The mean device time of `count` launches in a row, without the host's delays in queueing them.
  /// The launch must have run once before.
  virtual Timing time_together(const Launch& launch, int count) = 0;
  Timing time(const Launch& launch) { return time_together(launch, 1); }
  /// The device time of whatever `enqueue` queues, such as copies and set-up kernels.
  virtual double time_ms(const std::function<void()>& enqueue) = 0;
  /// The resolution of the timers, whose readings may step by this much.
  [[nodiscard]] virtual double timer_step_ms() const = 0;
  /// Repeats what `enqueue` queues until a GPU that was idle has raised its clock.
  virtual void wake(const std::function<void()>& enqueue) = 0;
  /// Evicts everything from the last level of cache, so that the next launch starts cold.
  virtual void flush_cache() = 0;
};

/// A new buffer that holds `bytes`.
inline std::unique_ptr<Buffer> upload(Device& device, std::span<const std::byte> bytes) {
  auto buffer = device.allocate(std::ssize(bytes));
  device.write(*buffer, 0, bytes);
  return buffer;
}

}  // namespace textune
