#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "backends/discovery.hpp"
#include "stand_in/use_stand_in.hpp"

namespace textune {

/// Runs on the device that TEXTUNE_TEST_DEVICE names ("stand-in" too), else on the default one.
class OnDevice : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    const char* named = std::getenv("TEXTUNE_TEST_DEVICE");
    const std::string id = named == nullptr ? "" : named;
    if (id == "stand-in") use_stand_in();
    device = open_device(id == "stand-in" ? "cuda:0" : id);
  }
  static void TearDownTestSuite() { device.reset(); }

  static inline std::unique_ptr<Device> device;
};

}  // namespace textune
