#pragma once

#include <map>

#include "device/device.hpp"

namespace textune {

/// Runs nothing. It notes what it is asked, and gives each entry the times that a test scripts.
class ScriptedDevice : public Device {
 public:
  DeviceInfo description;
  /// Given the number of times that the entry was timed before.
  std::map<std::string, std::function<Timing(int)>> scripts;
  std::vector<std::string> calls;

  [[nodiscard]] const DeviceInfo& info() const override { return description; }
  void launch(const Launch& launch) override { calls.push_back("launch " + launch.entry); }
  void flush_cache() override { calls.emplace_back("flush"); }
  Timing time(const Launch& launch) override {
    calls.push_back("time " + launch.entry);
    return scripts.at(launch.entry)(counts_[launch.entry]++);
  }

  // NOLINTBEGIN(readability-named-parameter)
  void finish() override {}
  double time_ms(const std::function<void()>&) override { return 0; }
  std::vector<std::string> other_tenants() override { return {}; }
  std::unique_ptr<Buffer> allocate(std::int64_t) override { return {}; }
  std::unique_ptr<Buffer> part_of(const Buffer&, std::int64_t, std::int64_t) override { return {}; }
  void write(const Buffer&, std::int64_t, std::span<const std::byte>) override {}
  void read(const Buffer&, std::int64_t, std::span<std::byte>) override {}
  void fill(const Buffer&, std::int64_t, std::uint8_t) override {}
  void copy(const Buffer&, const Buffer&, std::int64_t) override {}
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
  void compile_ahead(const std::string&, const std::vector<std::string>&) override {}
  // NOLINTEND(readability-named-parameter)

 private:
  std::map<std::string, int> counts_;
};

}  // namespace textune
