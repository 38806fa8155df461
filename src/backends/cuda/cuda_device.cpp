#include <fmt/format.h>

#include <optional>

#include "backends/clock_ramp.hpp"
#include "backends/cuda/backend.hpp"
#include "backends/cuda/gpu.hpp"
#include "backends/cuda/module.hpp"
#include "backends/cuda/monitor.hpp"
#include "backends/cuda/textures.hpp"
#include "backends/device_kernels.hpp"

namespace textune::cuda {
namespace {

const Module& module_of(const Program* program) { return *static_cast<const Module*>(program); }

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(const Gpu& gpu)
      : gpu_(gpu), monitor_(gpu.pci_bus_id), ramp_(gpu.info.clock_mhz), stream_(gpu.handle) {}

  [[nodiscard]] const DeviceInfo& info() const override { return gpu_.info; }
  [[nodiscard]] const Dialect& dialect() const override { return cuda::dialect; }
  std::vector<std::string> other_tenants() override { return monitor_.other_tenants(); }

  std::unique_ptr<Buffer> allocate(std::int64_t size_bytes) override {
    return std::make_unique<CudaBuffer>(stream_, size_bytes);
  }

  std::unique_ptr<Buffer> part_of(const Buffer& whole, std::int64_t offset_bytes,
                                  std::int64_t size_bytes) override {
    return std::make_unique<CudaBuffer>(stream_, address_in(whole, offset_bytes, size_bytes),
                                        size_bytes);
  }

  std::unique_ptr<Buffer> borrow(std::span<std::byte> memory, bool on_device) override {
    if (!on_device) return nullptr;
    return std::make_unique<CudaBuffer>(stream_, reinterpret_cast<CUdeviceptr>(memory.data()),
                                        std::ssize(memory));
  }

  void write(const Buffer& to, std::int64_t offset_bytes,
             std::span<const std::byte> from) override {
    if (from.empty()) return;
    stream_.before_blocking();  // Copies of pageable memory may wait for the stream.
    check(cu().MemcpyHtoDAsync(address_in(to, offset_bytes, std::ssize(from)), from.data(),
                               from.size(), stream_.for_queueing()),
          "copying to the GPU");
    finish();
  }

  void read(const Buffer& from, std::int64_t offset_bytes, std::span<std::byte> to) override {
    finish();  // First, so that a kernel's failure is not reported as the copy's.
    if (to.empty()) return;
    check(cu().MemcpyDtoHAsync(to.data(), address_in(from, offset_bytes, std::ssize(to)), to.size(),
                               stream_.for_queueing()),
          "copying from the GPU");
    finish();
  }

  void fill(const Buffer& buffer, std::int64_t size_bytes, std::uint8_t value) override {
    if (size_bytes == 0) return;
    check(cu().MemsetD8Async(address_in(buffer, 0, size_bytes), value, size_bytes,
                             stream_.for_queueing()),
          "filling a buffer");
  }

  void copy(const Buffer& from, const Buffer& to, std::int64_t to_offset_bytes,
            std::int64_t size_bytes) override {
    if (size_bytes == 0) return;
    check(cu().MemcpyDtoDAsync(address_in(to, to_offset_bytes, size_bytes),
                               address_in(from, 0, size_bytes), size_bytes, stream_.for_queueing()),
          "copying a buffer");
  }

  std::unique_ptr<Array> create_array(const ArrayShape& shape) override {
    return std::make_unique<CudaArray>(stream_, shape);
  }

  void copy_to_array(const BufferView& from, const Array& to, int level) override {
    static_cast<const CudaArray&>(to).fill_level(level, from, stream_.for_queueing());
  }

  bool write_array(std::span<const std::byte> from, const BufferView& within,
                   const Array& to) override {
    stream_.before_blocking();
    static_cast<const CudaArray&>(to).fill_level(0, within, stream_.for_queueing(), from.data());
    finish();
    return true;
  }

  void copy_from_array(const Array& from, const Buffer& to) override {
    static_cast<const CudaArray&>(from).copy_to(to, stream_.for_queueing());
  }

  std::unique_ptr<Texture> array_texture(const Array& array, const TextureState& state) override {
    return make_array_texture(stream_, static_cast<const CudaArray&>(array), state);
  }

  std::unique_ptr<Texture> surface(const Array& array) override {
    return make_surface(stream_, static_cast<const CudaArray&>(array));
  }

  std::unique_ptr<Texture> linear_texture(const BufferView& view, Format format,
                                          std::int64_t texels) override {
    return make_linear_texture(stream_, view, format, texels);
  }

  std::unique_ptr<Texture> pitched_texture(const BufferView& view, Format format,
                                           const Extent& extent,
                                           const TextureState& state) override {
    return make_pitched_texture(stream_, view, format, extent, state);
  }

  std::uint64_t handle_of(const Buffer& buffer) override { return address_in(buffer, 0, 0); }
  std::uint64_t handle_of(const Texture& texture) override {
    return static_cast<const CudaTexture&>(texture).object.get();
  }

  std::unique_ptr<Program> build(const std::string& source,
                                 const std::vector<std::string>& options) override {
    stream_.release();  // A compile outlasts any hold.
    return std::make_unique<Module>(stream_, gpu_.compiler.compile(source, options));
  }

  void compile_ahead(const std::string& source, const std::vector<std::string>& options) override {
    if (!Compiler::is_cached(source, options)) return;  // The cache would not keep it.
    try {
      std::ignore = gpu_.compiler.compile(source, options);
    } catch (const std::exception&) {  // `build` meets it again, and reports it.
    }
  }

  KernelFacts facts_of(const Launch& launch) override {
    return module_of(launch.program).facts_of(launch);
  }

  void enter(std::optional<std::uintptr_t> stream) override { stream_.enter(stream); }
  void leave() noexcept override { stream_.leave(); }

  void launch(const Launch& launch) override {
    module_of(launch.program).fill_constants(launch);
    module_of(launch.program).launch(launch);
  }

  void finish() override { stream_.finish(); }

  Timing time_together(const Launch& launch, int count) override {
    const Module& module = module_of(launch.program);
    module.fill_constants(launch);
    const double total_ms = time_ms([&] {
      for (int i = 0; i < count; ++i) module.launch(launch);
    });
    const std::optional<double> mhz = monitor_.clock_mhz();
    const bool throttled =
        monitor_.is_throttled(info().clock_mhz) || (mhz && ramp_.has_dropped_to(*mhz));
    return {total_ms / count, throttled, mhz};
  }

  double time_ms(const std::function<void()>& enqueue) override {
    if (!hold_program_) hold_program_ = build_device_kernel(*this, "device/hold_stream.cu");
    try {
      stream_.hold(module_of(hold_program_.get()).function("hold_stream"));
      stream_.start_timer();
      enqueue();
      return stream_.stop_timer_ms();
    } catch (...) {
      stream_.release();
      throw;
    }
  }

  // Many cards' timestamps advance by 1024 ns at a time. Others are finer, but no call tells which.
  [[nodiscard]] double timer_step_ms() const override { return 0.001024; }

  void wake(const std::function<void()>& enqueue) override {
    ramp_.wait_out(*this, enqueue, [&] { return monitor_.clock_mhz(); });
  }

  void flush_cache() override {
    if (!flusher_) flusher_.emplace(*this);
    flusher_->flush();
  }

 private:
  Gpu gpu_;
  Monitor monitor_;
  ClockRamp ramp_;
  Stream stream_;
  std::unique_ptr<Program> hold_program_;
  std::optional<CacheFlusher> flusher_;
};

}  // namespace

std::unique_ptr<Device> make_device(const Gpu& gpu) try {
  return std::make_unique<CudaDevice>(gpu);
} catch (const DeviceError& error) {
  // The mode alone is no obstacle: the GPU may be free, or shared through an MPS server.
  if (!gpu.exclusive || error.kind == DeviceError::Kind::out_of_memory) throw;
  throw DeviceError(error.kind,
                    fmt::format("{}; its compute mode is EXCLUSIVE_PROCESS, which admits one "
                                "process at a time, and `nvidia-smi` shows which has it",
                                error.what()));
}

}  // namespace textune::cuda
