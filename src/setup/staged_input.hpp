#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "setup/device_source.hpp"
#include "space/storage_plan.hpp"

namespace textune {

/// An input in the storage that a plan asks for. It is set up and updated by the code that an
/// emitted header holds. The source must outlive it.
class StagedInput {
 public:
  /// Creates the buffers, arrays and textures. They hold nothing until `update`. With a `limit`,
  /// each update holds the data to it afresh. Without one, the input is only for timing.
  StagedInput(const DeviceSource& source, StoragePlan plan,
              const std::optional<host::textune_limit>& limit = {});
  ~StagedInput();

  /// Queues all that a change to the source calls for: building mips, checking the data, converting
  /// and copying. The first call may compile, and waits for the check's findings. Without a limit,
  /// later calls reuse those, so that they can be timed on the device.
  void update();
  /// Whether the data of the last update would break the limit. The storage must then not be read.
  [[nodiscard]] bool falls_back() const;
  /// Whether an update looks at the data, which may change the sampler's arguments.
  [[nodiscard]] bool checks_data() const;
  /// Points the stage at the buffer that its source has now.
  void follow_source();
  /// The time that an update also spends on the host, exchanging those findings with the device.
  [[nodiscard]] double time_exchanges_ms() const;
  /// Fills the array straight from the source's bytes on the host. It returns false, and does
  /// nothing, unless an update is just one copy into an array and the device has such a copy.
  bool update_from_host(std::span<const std::byte> source);
  [[nodiscard]] bool needs_updates() const;
  [[nodiscard]] bool owns_objects() const;
  /// The host's time to create the buffers, arrays and textures.
  [[nodiscard]] double creation_ms() const { return creation_ms_; }
  /// The time to create a second set of them, and to destroy it.
  [[nodiscard]] double time_twin_ms() const;

  /// Appends the levels from 1 on, as the last update left them, to `image`.
  void read_upper_levels(HostImage& image) const;

  [[nodiscard]] const StoragePlan& plan() const { return plan_; }
  /// What SOURCE(name) takes, in a kernel where the input's names are in `scope`.
  [[nodiscard]] std::vector<Argument> arguments(const std::string& scope) const;

 private:
  struct Created;

  const DeviceSource& source_;
  StoragePlan plan_;
  std::deque<KernelSource> kernels_;
  host::textune_stage table_{};
  std::unique_ptr<Created> created_;
  /// Textures over memory that the source has left. Destroying one may wait for the device.
  std::vector<std::unique_ptr<Texture>> retired_;
  bool has_limit_;
  double creation_ms_ = 0;
};

}  // namespace textune
