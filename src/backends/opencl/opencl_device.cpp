#include "backends/opencl/opencl_device.hpp"

#include <algorithm>
#include <chrono>
#include <optional>

#include "backends/clock_ramp.hpp"
#include "backends/device_kernels.hpp"
#include "backends/opencl/backend.hpp"
#include "backends/opencl/images.hpp"
#include "backends/opencl/program.hpp"

namespace textune::opencl {
namespace {

using Sizes = std::array<std::size_t, 3>;

constexpr std::size_t widest_load_bytes = 16;

Sizes sizes(std::int64_t x, std::int64_t y, std::int64_t z) {
  return {static_cast<std::size_t>(x), static_cast<std::size_t>(y), static_cast<std::size_t>(z)};
}

Sizes region_of(const ArrayShape& shape) {
  const auto [width, height, slices] = shape.box;
  return shape.type == ImageType::d1_array ? sizes(width, slices, 1) : sizes(width, height, slices);
}

double duration_ms(const cl::Event& event) {
  check_wait(event.wait(), "clWaitForEvents");
  const auto stamp_ns = [&](cl_profiling_info name) {
    cl_ulong stamp = 0;
    check(event.getProfilingInfo(name, &stamp), "clGetEventProfilingInfo");
    return stamp;
  };
  const cl_ulong ns = stamp_ns(CL_PROFILING_COMMAND_END) - stamp_ns(CL_PROFILING_COMMAND_START);
  return static_cast<double>(ns) * 1e-6;
}

/// The buffer that this one is a part of, and where in it this one starts. PoCL crashes in a copy
/// between an image and a part of a buffer.
std::pair<cl::Buffer, std::size_t> whole_of(const Buffer& buffer) {
  const cl::Buffer& part = memory_of(buffer);
  const cl::Memory whole = part.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>();
  if (whole() == nullptr) return {part, 0};
  return {cl::Buffer(whole(), /*retainObject=*/true), part.getInfo<CL_MEM_OFFSET>()};
}

class ClDevice final : public Device {
 public:
  explicit ClDevice(ListedDevice listed) : listed_(std::move(listed)) {
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(listed_.platform), 0};
    context_ =
        create<cl::Context>("clCreateContext", listed_.handle, properties.data(), nullptr, nullptr);
    queue_ = create<cl::CommandQueue>("clCreateCommandQueue", context_, listed_.handle,
                                      cl::QueueProperties::Profiling);
  }
  ~ClDevice() override { queue_.finish(); }

  [[nodiscard]] const DeviceInfo& info() const override { return listed_.info; }
  [[nodiscard]] const Dialect& dialect() const override { return opencl::dialect; }
  std::vector<std::string> other_tenants() override { return {}; }

  std::unique_ptr<Buffer> allocate(std::int64_t size_bytes) override {
    // Some runtimes accept any size, and fail only when a kernel first uses the buffer.
    if (size_bytes > info().limits.max_allocation_bytes)
      check(CL_INVALID_BUFFER_SIZE, "clCreateBuffer");
    auto buffer = std::make_unique<ClBuffer>();
    buffer->memory = create<cl::Buffer>("clCreateBuffer", context_, CL_MEM_READ_WRITE,
                                        std::max<std::int64_t>(size_bytes, 1), nullptr);
    return buffer;
  }

  std::unique_ptr<Buffer> part_of(const Buffer& whole, std::int64_t offset_bytes,
                                  std::int64_t size_bytes) override {
    auto part = std::make_unique<ClBuffer>();
    part->memory = make_sub_buffer(whole, offset_bytes, size_bytes);
    return part;
  }

  std::unique_ptr<Buffer> borrow(std::span<std::byte> memory, bool on_device) override {
    if (on_device || info().kind != DeviceKind::cpu ||
        reinterpret_cast<std::uintptr_t>(memory.data()) % widest_load_bytes != 0)
      return nullptr;
    if (!works_in_place_) works_in_place_ = probe_host_memory();
    return *works_in_place_ ? over_host_memory(memory) : nullptr;
  }

  void write(const Buffer& to, std::int64_t offset_bytes,
             std::span<const std::byte> from) override {
    if (from.empty()) return;
    check_wait(queue_.enqueueWriteBuffer(memory_of(to), CL_TRUE, offset_bytes, from.size(),
                                         from.data(), nullptr, timed_event()),
               "clEnqueueWriteBuffer");
  }

  void read(const Buffer& from, std::int64_t offset_bytes, std::span<std::byte> to) override {
    if (to.empty()) return;
    check_wait(queue_.enqueueReadBuffer(memory_of(from), CL_TRUE, offset_bytes, to.size(),
                                        to.data(), nullptr, timed_event()),
               "clEnqueueReadBuffer");
  }

  void fill(const Buffer& buffer, std::int64_t size_bytes, std::uint8_t value) override {
    if (size_bytes == 0) return;
    const auto fill_with = [&](auto pattern) {
      std::memset(&pattern, value, sizeof pattern);
      check(queue_.enqueueFillBuffer(memory_of(buffer), pattern, 0, size_bytes, nullptr,
                                     timed_event()),
            "clEnqueueFillBuffer");
    };
    // A wide pattern fills several times faster.
    if (size_bytes % 16 == 0) return fill_with(cl_uint4{});
    size_bytes % 4 == 0 ? fill_with(cl_uint{}) : fill_with(cl_uchar{});
  }

  void copy(const Buffer& from, const Buffer& to, std::int64_t to_offset_bytes,
            std::int64_t size_bytes) override {
    if (size_bytes == 0) return;
    check(queue_.enqueueCopyBuffer(memory_of(from), memory_of(to), 0, to_offset_bytes, size_bytes,
                                   nullptr, timed_event()),
          "clEnqueueCopyBuffer");
  }

  std::unique_ptr<Array> create_array(const ArrayShape& shape) override {
    return make_array(context_, shape);
  }

  void copy_to_array(const BufferView& from, const Array& to, int /*level*/) override {
    const auto& array = static_cast<const ClArray&>(to);
    const auto [width, height, slices] = array.shape.box;
    const int texel = block_bytes(array.shape.format);
    const auto packed = pack(from, width * texel, height, slices, texel);
    const auto [whole, start] = whole_of(packed ? *packed : *from.buffer);
    check(queue_.enqueueCopyBufferToImage(whole, array.image,
                                          start + (packed ? 0 : from.offset_bytes), Sizes{},
                                          region_of(array.shape), nullptr, timed_event()),
          "clEnqueueCopyBufferToImage");
  }

  bool write_array(std::span<const std::byte> from, const BufferView& within,
                   const Array& to) override {
    const auto& array = static_cast<const ClArray&>(to);
    const auto [width, height, slices] = array.shape.box;
    const auto [row_pitch, slice_pitch] =
        pitches_of(within, width * block_bytes(array.shape.format), height, slices);
    check_wait(
        queue_.enqueueWriteImage(array.image, CL_TRUE, Sizes{}, region_of(array.shape), row_pitch,
                                 slices > 1 ? slice_pitch : 0, &from[within.offset_bytes]),
        "clEnqueueWriteImage");
    return true;
  }

  void copy_from_array(const Array& from, const Buffer& to) override {
    const auto& array = static_cast<const ClArray&>(from);
    const auto [whole, start] = whole_of(to);
    check(queue_.enqueueCopyImageToBuffer(array.image, whole, Sizes{}, region_of(array.shape),
                                          start, nullptr, timed_event()),
          "clEnqueueCopyImageToBuffer");
  }

  std::unique_ptr<Texture> array_texture(const Array& array, const TextureState& state) override {
    return view_array(context_, array, state);
  }

  std::unique_ptr<Texture> surface(const Array& array) override {
    return view_array(context_, array, {});
  }

  std::unique_ptr<Texture> linear_texture(const BufferView& view, Format format,
                                          std::int64_t texels) override {
    return view_buffer(context_, view, ImageType::d1_buffer, format, {texels, 1, 1}, {});
  }

  std::unique_ptr<Texture> pitched_texture(const BufferView& view, Format format,
                                           const Extent& extent,
                                           const TextureState& state) override {
    if (const auto lack = info().lacks.find(Feature::pitch2d); lack != info().lacks.end()) {
      refuse_call(lack->second);
    }
    return view_buffer(context_, view, ImageType::d2, format, extent, state);
  }

  std::unique_ptr<Program> build(const std::string& source,
                                 const std::vector<std::string>& options) override {
    return std::make_unique<ClProgram>(context_, listed_, source, options);
  }

  KernelFacts facts_of(const Launch& launch) override {
    const cl::Kernel& kernel = static_cast<const ClProgram*>(launch.program)->bind(launch);
    return {.shared_bytes = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(listed_.handle)};
  }

  void launch(const Launch& launch) override {
    const auto& [grid, block] = std::tie(launch.grid, launch.block);
    const Sizes global = sizes(grid[0] * block[0], grid[1] * block[1], grid[2] * block[2]);
    const Sizes local = sizes(block[0], block[1], block[2]);
    check(queue_.enqueueNDRangeKernel(static_cast<const ClProgram*>(launch.program)->bind(launch),
                                      cl::NullRange, {global[0], global[1], global[2]},
                                      {local[0], local[1], local[2]}, nullptr, timed_event()),
          launch.entry);
  }

  void finish() override { check_wait(queue_.finish(), "clFinish"); }

  Timing time_together(const Launch& timed, int count) override {
    const double total_ms = time_ms([&] {
      for (int i = 0; i < count; ++i) launch(timed);
    });
    return {total_ms / count};
  }

  // An event spans its own command only, so the host's delays need no holding out.
  double time_ms(const std::function<void()>& queue_work) override {
    if (!listed_.event_timers) return host_time_ms(queue_work);
    std::vector<cl::Event> events;
    timed_events_ = &events;
    try {
      queue_work();
    } catch (...) {
      timed_events_ = nullptr;
      throw;
    }
    timed_events_ = nullptr;
    finish();
    double total_ms = 0;
    for (const auto& event : events) total_ms += duration_ms(event);
    return total_ms;
  }

  [[nodiscard]] double timer_step_ms() const override {
    return listed_.event_timers ? listed_.timer_step_ms : 0;
  }

  void wake(const std::function<void()>& queue_work) override {
    // OpenCL tells of no clock but the rated one.
    if (info().kind == DeviceKind::gpu)
      ramp_.wait_out(*this, queue_work, [] { return std::nullopt; });
  }

  void flush_cache() override {
    if (!flusher_) flusher_.emplace(*this);
    flusher_->flush();
  }

 private:
  std::unique_ptr<Buffer> over_host_memory(std::span<std::byte> memory) {
    auto buffer = std::make_unique<ClBuffer>();
    buffer->memory =
        create<cl::Buffer>("clCreateBuffer", context_, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                           memory.size(), static_cast<void*>(memory.data()));
    return buffer;
  }

  /// A runtime may work on a copy of the host's memory, most of all where that is poorly aligned.
  /// One that doesn't sees a later change to it, and shows its own writes with no read.
  bool probe_host_memory() {
    constexpr std::size_t size = widest_load_bytes;
    alignas(2 * size) std::array<std::byte, 4 * size> memory{};
    const auto from = over_host_memory(std::span(memory).subspan(size, size));
    const auto to = over_host_memory(std::span(memory).subspan(3 * size, size));
    for (const std::byte value : {std::byte{1}, std::byte{2}}) {
      memory[size] = value;
      copy(*from, *to, 0, size);
      finish();
      if (memory[3 * size] != value) return false;
    }
    return true;
  }

  /// Where the next command leaves its event; it is null unless that command is being timed.
  cl::Event* timed_event() {
    return timed_events_ == nullptr ? nullptr : &timed_events_->emplace_back();
  }

  /// A dense copy of the view, or null where it is dense already: image copies take no pitch.
  std::unique_ptr<Buffer> pack(const BufferView& from, std::int64_t row_bytes, std::int64_t rows,
                               std::int64_t slices, int alignment_bytes) {
    const auto [row_pitch, slice_pitch] = pitches_of(from, row_bytes, rows, slices);
    if ((rows == 1 || row_pitch == row_bytes) && (slices == 1 || slice_pitch == row_bytes * rows) &&
        from.offset_bytes % alignment_bytes == 0) {
      return nullptr;
    }
    auto packed = allocate(row_bytes * rows * slices);
    const Sizes start = sizes(from.offset_bytes, 0, 0);
    const Sizes origin{};
    check(queue_.enqueueCopyBufferRect(memory_of(*from.buffer), memory_of(*packed), start, origin,
                                       sizes(row_bytes, rows, slices), row_pitch, slice_pitch, 0, 0,
                                       nullptr, timed_event()),
          "clEnqueueCopyBufferRect");
    return packed;
  }

  double host_time_ms(const std::function<void()>& queue_work) {
    finish();
    const auto start = std::chrono::steady_clock::now();
    queue_work();
    finish();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
  }

  ListedDevice listed_;
  ClockRamp ramp_{listed_.info.clock_mhz};
  cl::Context context_;
  cl::CommandQueue queue_;
  std::optional<CacheFlusher> flusher_;
  std::vector<cl::Event>* timed_events_ = nullptr;
  std::optional<bool> works_in_place_;
};

}  // namespace

std::unique_ptr<Device> make_device(const ListedDevice& listed) {
  return std::make_unique<ClDevice>(listed);
}

}  // namespace textune::opencl
