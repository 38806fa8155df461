#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "backends/vulkan/physical_device.hpp"

namespace textune::vulkan {

/// An open device with one queue, on which commands run in order. They are recorded as they come,
/// and submitted together when something waits for them.
class Queue {
 public:
  explicit Queue(const ListedDevice& listed);

  [[nodiscard]] const ListedDevice& listed() const { return listed_; }
  [[nodiscard]] const vk::raii::Device& device() const { return device_; }

  /// Where to record a command that sees all that the earlier ones did. The objects that it uses
  /// are kept until it has run.
  const vk::raii::CommandBuffer& next_command(
      std::initializer_list<std::shared_ptr<const void>> uses);
  /// Runs what has been recorded, and makes its results visible to the host.
  void finish();
  /// The time between timestamps before and after what `record` records. It runs only once it has
  /// all been recorded, so the host's delays don't count.
  double time_ms(const std::function<void()>& record);

 private:
  void barrier(vk::PipelineStageFlags later_stages, vk::AccessFlags later_accesses);
  /// Ends and begins debug labels, until those that are open are the given ones.
  void label_as(const std::vector<std::string>& names);

  const ListedDevice& listed_;
  vk::raii::Device device_;
  vk::raii::Queue queue_;
  vk::raii::CommandPool pool_;
  vk::raii::CommandBuffer commands_;
  vk::raii::QueryPool timestamps_;
  bool recording_ = false;
  std::vector<std::string> open_labels_;
  std::vector<std::shared_ptr<const void>> in_use_;
};

}  // namespace textune::vulkan
