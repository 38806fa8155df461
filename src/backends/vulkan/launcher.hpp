#pragma once

#include <memory>
#include <vector>

#include "backends/vulkan/memory.hpp"
#include "backends/vulkan/program.hpp"

namespace textune::vulkan {

/// A launch whose arguments are in a descriptor set, with everything that the set points to.
struct BoundLaunch {
  std::vector<std::shared_ptr<const void>> arguments;
  std::shared_ptr<const Pipeline> pipeline;
  vk::raii::DescriptorPool pool{nullptr};
  vk::DescriptorSet set;
  Extent grid{};
};

/// Turns launches into commands.
class Launcher {
 public:
  explicit Launcher(Queue& queue);

  /// Refuses arguments that don't match the kernel's parameters.
  std::shared_ptr<const BoundLaunch> bind(const Launch& launch);
  /// Records `count` runs, each of which waits for the one before it.
  void record(const std::shared_ptr<const BoundLaunch>& launch, int count);
  /// Refuses the finished work if the driver has cut a loop in it short.
  void require_whole_loops();

 private:
  /// Copies a kernel's values to where the device can read them.
  vk::DescriptorBufferInfo place_values(const Bytes& values);

  Queue& queue_;
  /// Launches take their values from this buffer one after another, until it is full and replaced.
  std::shared_ptr<Allocation> values_;
  std::int64_t used_bytes_ = 0;
  Allocation loop_was_cut_;
};

}  // namespace textune::vulkan
