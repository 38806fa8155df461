#pragma once

#include <cmath>
#include <map>
#include <random>

#include "backends/cuda/backend.hpp"

namespace textune {

/// Runs nothing. It notes what it is asked, and gives each entry the times that a test scripts.
class ScriptedDevice : public Device {
 public:
  DeviceInfo description;
  Dialect language = cuda::dialect;
  double step_ms = 0;
  /// Given the number of times that the entry was timed before.
  std::map<std::string, std::function<Timing(int)>> scripts;
  std::vector<std::string> calls;

  [[nodiscard]] const DeviceInfo& info() const override { return description; }
  [[nodiscard]] const Dialect& dialect() const override { return language; }
  void launch(const Launch& launch) override { calls.push_back("launch " + launch.entry); }
  void flush_cache() override { calls.emplace_back("flush"); }
  Timing time_together(const Launch& launch, int count) override {
    calls.push_back("time " + launch.entry + (count > 1 ? " x" + std::to_string(count) : ""));
    Timing timing = scripts.at(launch.entry)(counts_[launch.entry]++);
    if (step_ms > 0) {
      // The timer ticks on whatever runs, so a timing starts at any point between two ticks.
      const double start = std::uniform_real_distribution()(random_);
      timing.time_ms = std::floor(start + count * timing.time_ms / step_ms) * step_ms / count;
    }
    return timing;
  }
  [[nodiscard]] double timer_step_ms() const override { return step_ms; }

  // NOLINTBEGIN(readability-named-parameter)
  void finish() override {}
  void wake(const std::function<void()>&) override {}
  double time_ms(const std::function<void()>&) override { return 0; }
  std::vector<std::string> other_tenants() override { return {}; }
  std::unique_ptr<Buffer> allocate(std::int64_t) override { return {}; }
  std::unique_ptr<Buffer> part_of(const Buffer&, std::int64_t, std::int64_t) override { return {}; }
  void write(const Buffer&, std::int64_t, std::span<const std::byte>) override {}
  void read(const Buffer&, std::int64_t, std::span<std::byte>) override {}
  void fill(const Buffer&, std::int64_t, std::uint8_t) override {}
  void copy(const Buffer&, const Buffer&, std::int64_t, std::int64_t) override {}
  std::unique_ptr<Array> create_array(const ArrayShape&) override { return {}; }
  void copy_to_array(const BufferView&, const Array&, int) override {}
  std::unique_ptr<Texture> array_texture(const Array&, const TextureState&) override { return {}; }
  std::unique_ptr<Texture> surface(const Array&) override { return {}; }
  std::unique_ptr<Texture> linear_texture(const BufferView&, Format, std::int64_t) override {
    return {};
  }
  std::unique_ptr<Texture> pitched_texture(const BufferView&, Format, const Extent&,
                                           const TextureState&) override {
    return {};
  }
  std::unique_ptr<Program> build(const std::string&, const std::vector<std::string>&) override {
    return {};
  }
  // NOLINTEND(readability-named-parameter)

 private:
  std::map<std::string, int> counts_;
  std::mt19937 random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same in every run.
};

}  // namespace textune
