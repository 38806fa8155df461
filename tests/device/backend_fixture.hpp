#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <map>

#include "backends/discovery.hpp"

namespace textune {

const std::map<std::string, std::string_view>& backend_test_kernels();

using Float4 = std::array<float, 4>;

/// One suite for every back end. It runs on the device that TEXTUNE_TEST_DEVICE names, else on the
/// default one; CTest runs it again on the stand-in driver, and on each Vulkan driver.
class BackEnd : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    const char* id = std::getenv("TEXTUNE_TEST_DEVICE");
    device = open_device(id == nullptr ? "" : id);
    program = device->build(std::string(backend_test_kernels().at("backend_kernels.h")), {});
  }

  static void TearDownTestSuite() {
    program.reset();
    device.reset();
  }

  static bool lacks(Feature feature) { return device->info().lacks.contains(feature); }

  template <class T>
  static std::unique_ptr<Buffer> buffer_of(const std::vector<T>& values) {
    return upload(*device, std::as_bytes(std::span(values)));
  }

  template <class T>
  static std::vector<T> download(const Buffer& buffer, std::size_t count) {
    std::vector<T> values(count);
    device->read(buffer, 0, std::as_writable_bytes(std::span(values)));
    return values;
  }

  static Launch in_one_block(const std::string& entry, int threads,
                             std::vector<Argument> arguments) {
    return {program.get(), entry, {1, 1, 1}, {threads, 1, 1}, std::move(arguments)};
  }

  static inline std::unique_ptr<Device> device;
  static inline std::unique_ptr<Program> program;
};

template <class Action>
std::optional<DeviceError::Kind> error_kind_of(Action action) {
  try {
    action();
  } catch (const DeviceError& error) {
    return error.kind;
  }
  return std::nullopt;
}

}  // namespace textune
