#pragma once

#include <memory>
#include <string>
#include <vector>

#include "setup/device_source.hpp"
#include "space/storage_plan.hpp"

namespace textune {

/// An input in the storage that a plan asks for. The source must outlive it.
class StagedInput {
 public:
  /// Creates the buffers, arrays and textures. They hold nothing until `update`.
  StagedInput(const DeviceSource& source, StoragePlan plan, const NarrowedRange& range);

  /// Queues all that a change to the source calls for: building mips, checking the data as the
  /// emitted header does, converting and copying. The first call may compile.
  void update();
  /// The time that the header's update also spends on the host, exchanging the check's findings
  /// with the device. It is apart from `update`, because a queue that is being timed can't be read.
  [[nodiscard]] double time_exchanges_ms() const;
  [[nodiscard]] bool needs_updates() const;
  [[nodiscard]] bool owns_objects() const {
    return copy_ || verdict_ || level_table_ || !textures_.empty();
  }
  [[nodiscard]] double creation_ms() const { return creation_ms_; }

  [[nodiscard]] const StoragePlan& plan() const { return plan_; }
  /// What SOURCE(name) takes, in a kernel where the input's names are in `scope`.
  [[nodiscard]] std::vector<Argument> arguments(const std::string& scope) const;

 private:
  [[nodiscard]] BufferView view_of(int level, int plane) const;
  void create_textures();

  const DeviceSource& source_;
  StoragePlan plan_;
  NarrowedRange range_;
  DataCheck check_;
  double creation_ms_ = 0;
  std::unique_ptr<Buffer> copy_;
  std::unique_ptr<Buffer> surveys_;
  std::unique_ptr<Buffer> verdict_;
  std::unique_ptr<Buffer> level_table_;
  std::vector<std::unique_ptr<Array>> arrays_;
  std::vector<std::unique_ptr<Texture>> textures_;  // After what they view, so that they go first.
  std::optional<std::vector<Launch>> update_launches_;
};

}  // namespace textune
