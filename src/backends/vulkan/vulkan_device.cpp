#include "backends/vulkan/vulkan_device.hpp"

#include <optional>

#include "backends/clock_ramp.hpp"
#include "backends/device_kernels.hpp"
#include "backends/vulkan/backend.hpp"
#include "backends/vulkan/images.hpp"
#include "backends/vulkan/launcher.hpp"

namespace textune::vulkan {
namespace {

class VulkanDevice final : public Device {
 public:
  explicit VulkanDevice(ListedDevice listed) : listed_(std::move(listed)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return listed_.info; }
  [[nodiscard]] const Dialect& dialect() const override { return vulkan::dialect; }
  std::vector<std::string> other_tenants() override { return {}; }

  std::unique_ptr<Buffer> allocate(std::int64_t size_bytes) override {
    return checked([&] { return make_buffer(queue_, size_bytes); });
  }

  std::unique_ptr<Buffer> part_of(const Buffer& whole, std::int64_t offset_bytes,
                                  std::int64_t size_bytes) override {
    const VulkanBuffer& buffer = buffer_of(whole);
    return std::make_unique<VulkanBuffer>(buffer.allocation,
                                          buffer.start_of(offset_bytes, size_bytes), size_bytes);
  }

  void write(const Buffer& to, std::int64_t offset_bytes,
             std::span<const std::byte> from) override {
    checked([&] { transfers_.write(buffer_of(to), offset_bytes, from); });
  }

  void read(const Buffer& from, std::int64_t offset_bytes, std::span<std::byte> to) override {
    checked([&] { transfers_.read(buffer_of(from), offset_bytes, to); });
    launcher_.require_whole_loops();
  }

  void fill(const Buffer& buffer, std::int64_t size_bytes, std::uint8_t value) override {
    checked([&] { transfers_.fill(buffer_of(buffer), size_bytes, value); });
  }

  void copy(const Buffer& from, const Buffer& to, std::int64_t to_offset_bytes,
            std::int64_t size_bytes) override {
    checked([&] { transfers_.copy(buffer_of(from), buffer_of(to), to_offset_bytes, size_bytes); });
  }

  std::unique_ptr<Array> create_array(const ArrayShape& shape) override {
    return checked([&] { return make_array(queue_, shape); });
  }

  void copy_to_array(const BufferView& from, const Array& to, int level) override {
    checked([&] { fill_level(queue_, from, to, level); });
  }

  std::unique_ptr<Texture> array_texture(const Array& array, const TextureState& state) override {
    return checked([&] { return make_sampled_image(queue_, array, state); });
  }

  std::unique_ptr<Texture> surface(const Array& array) override {
    return checked([&] { return make_storage_image(queue_, array); });
  }

  std::unique_ptr<Texture> linear_texture(const BufferView& view, Format format,
                                          std::int64_t texels) override {
    return checked([&] { return make_texel_buffer(queue_, view, format, texels); });
  }

  std::unique_ptr<Texture> pitched_texture(const BufferView& /*view*/, Format /*format*/,
                                           const Extent& /*extent*/,
                                           const TextureState& /*state*/) override {
    refuse_call(info().lacks.at(Feature::chosen_pitch));
  }

  std::unique_ptr<Program> build(const std::string& source,
                                 const std::vector<std::string>& options) override {
    const CompileTarget target{!info().lacks.contains(Feature::f64), listed_.keeps_nan_bits,
                               info().lacks.contains(Feature::lone_gradients)};
    return std::make_unique<VulkanProgram>(compile(source, options, target));
  }

  void launch(const Launch& launch) override {
    checked([&] { launcher_.record(launcher_.bind(launch), 1); });
  }

  void finish() override {
    checked([&] { queue_.finish(); });
    launcher_.require_whole_loops();
  }

  Timing time_together(const Launch& launch, int count) override {
    const auto bound = checked([&] { return launcher_.bind(launch); });
    return {time_ms([&] { launcher_.record(bound, count); }) / count};
  }

  double time_ms(const std::function<void()>& enqueue) override {
    const double elapsed_ms = checked([&] { return queue_.time_ms(enqueue); });
    launcher_.require_whole_loops();
    return elapsed_ms;
  }

  [[nodiscard]] double timer_step_ms() const override {
    return 1e-6 * listed_.limits.timestampPeriod;
  }

  void wake(const std::function<void()>& enqueue) override {
    // Vulkan tells of no clock.
    if (info().kind == DeviceKind::gpu) ramp_.wait_out(*this, enqueue, [] { return std::nullopt; });
  }

  void flush_cache() override {
    if (!flusher_) flusher_.emplace(*this);
    flusher_->flush();
  }

 private:
  ListedDevice listed_;
  Queue queue_{listed_};
  Transfers transfers_{queue_};
  Launcher launcher_{queue_};
  ClockRamp ramp_{0};
  std::optional<CacheFlusher> flusher_;
};

}  // namespace

std::unique_ptr<Device> make_device(const ListedDevice& listed) {
  return checked([&] { return std::make_unique<VulkanDevice>(listed); });
}

}  // namespace textune::vulkan
