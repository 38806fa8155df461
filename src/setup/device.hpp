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
#include "model/problem_data.hpp"
#include "model/texture_state.hpp"

namespace textune {

struct DeviceError : std::runtime_error {
  /// `refused`: this call or launch shape is not allowed. `fault`: the context can't be trusted.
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

/// Holds the compiler's log.
struct CompileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Something that a device owns. It must not outlive its device, nor a texture what it views.
/// It may go while work that uses it is still queued.
struct Resource {
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;
};
struct Buffer : Resource {};
struct Array : Resource {};
struct Texture : Resource {};  ///< Or a surface.
struct Program : Resource {};

/// A pitch of 0 means densely packed.
struct BufferView {
  const Buffer* buffer = nullptr;
  std::int64_t offset_bytes = 0;
  std::int64_t row_pitch_bytes = 0;
  std::int64_t slice_pitch_bytes = 0;  ///< A multiple of the row pitch.
};

struct Pitches {
  std::int64_t row_bytes;
  std::int64_t slice_bytes;
};
/// For a copy. A pitch that no step uses is replaced, since drivers check it all the same.
constexpr Pitches pitches_of(const BufferView& view, std::int64_t row_bytes, std::int64_t rows,
                             std::int64_t slices) {
  const std::int64_t row = view.row_pitch_bytes == 0 ? row_bytes : view.row_pitch_bytes;
  const std::int64_t slice =
      view.slice_pitch_bytes == 0 || slices == 1 ? row * rows : view.slice_pitch_bytes;
  return {rows == 1 ? slice : row, slice};
}

/// Constant memory: a `__constant__` array named `symbol` in CUDA, where it takes no kernel
/// parameter and is filled before the launch's timing starts; a `__constant` pointer in OpenCL.
struct ConstantArgument {
  std::string symbol;
  const Buffer* buffer = nullptr;
  std::int64_t size_bytes = 0;
};

/// A Texture is one parameter in CUDA, and two in OpenCL: the image and its sampler.
using Argument = std::variant<const Buffer*, const Texture*, ConstantArgument, Bytes>;

template <class T>
Argument by_value(const T& value) {
  Bytes bytes(sizeof value);
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

struct Launch {
  const Program* program = nullptr;
  std::string entry;
  Extent grid{1, 1, 1};  ///< In blocks.
  std::array<int, 3> block{1, 1, 1};
  std::vector<Argument> arguments;
};

struct Timing {
  double time_ms = 0;
  bool throttled = false;           ///< The clock was well below the device's working one.
  std::optional<double> clock_mhz;  ///< The cores' clock, where the driver tells.
};

/// One in-order queue on one device. Only `read`, `write`, `finish` and the timers wait.
class Device : public Resource {
 public:
  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  [[nodiscard]] virtual const Dialect& dialect() const = 0;
  /// Other processes on the device, where the driver tells.
  virtual std::vector<std::string> other_tenants() = 0;

  virtual std::unique_ptr<Buffer> allocate(std::int64_t size_bytes) = 0;
  /// A stretch of `whole`, which must outlive it. The offset is a multiple of the base alignment.
  virtual std::unique_ptr<Buffer> part_of(const Buffer& whole, std::int64_t offset_bytes,
                                          std::int64_t size_bytes) = 0;
  virtual void write(const Buffer& to, std::int64_t offset_bytes,
                     std::span<const std::byte> from) = 0;
  virtual void read(const Buffer& from, std::int64_t offset_bytes, std::span<std::byte> to) = 0;
  virtual void fill(const Buffer& buffer, std::int64_t size_bytes, std::uint8_t value) = 0;
  virtual void copy(const Buffer& from, const Buffer& to, std::int64_t to_offset_bytes,
                    std::int64_t size_bytes) = 0;

  virtual std::unique_ptr<Array> create_array(const ArrayShape& shape) = 0;
  /// Fills one whole level. Layers and faces are slices, in a 1D array too.
  virtual void copy_to_array(const BufferView& from, const Array& to, int level) = 0;

  virtual std::unique_ptr<Texture> array_texture(const Array& array, const TextureState& state) = 0;
  virtual std::unique_ptr<Texture> surface(const Array& array) = 0;
  virtual std::unique_ptr<Texture> linear_texture(const BufferView& view, Format format,
                                                  std::int64_t texels) = 0;
  virtual std::unique_ptr<Texture> pitched_texture(const BufferView& view, Format format,
                                                   const Extent& extent,
                                                   const TextureState& state) = 0;

  /// Compiles through the disk cache, and loads. Throws CompileError.
  virtual std::unique_ptr<Program> build(const std::string& source,
                                         const std::vector<std::string>& options) = 0;
  /// Fills the cache for a later `build`, and never throws. Safe on another thread.
  virtual void compile_ahead(const std::string& source,
                             const std::vector<std::string>& options) = 0;

  virtual void launch(const Launch& launch) = 0;
  virtual void finish() = 0;
  /// The mean device time of `count` launches in a row, with the queue held until they and their
  /// events are in it. The launch must have run once before.
  virtual Timing time_together(const Launch& launch, int count) = 0;
  Timing time(const Launch& launch) { return time_together(launch, 1); }
  /// Device time of whatever `enqueue` queues: copies, conversions, set-up kernels.
  virtual double time_ms(const std::function<void()>& enqueue) = 0;
  /// The timers' readings may step by this much.
  [[nodiscard]] virtual double timer_step_ms() const = 0;
  /// Repeats what `enqueue` queues until a GPU that was idle has raised its clock.
  virtual void wake(const std::function<void()>& enqueue) = 0;
  /// Evicts the last level of cache.
  virtual void flush_cache() = 0;
};

/// A new buffer that holds `bytes`.
inline std::unique_ptr<Buffer> upload(Device& device, std::span<const std::byte> bytes) {
  auto buffer = device.allocate(std::ssize(bytes));
  device.write(*buffer, 0, bytes);
  return buffer;
}

}  // namespace textune
