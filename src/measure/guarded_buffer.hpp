#pragma once

#include <memory>
#include <optional>
#include <string>

#include "setup/device.hpp"

namespace textune {

/// A device buffer between two zones that no kernel should write.
class GuardedBuffer {
 public:
  GuardedBuffer(Device& device, std::int64_t size_bytes);

  /// What a kernel is given.
  [[nodiscard]] const Buffer& inside() const { return *inside_; }
  [[nodiscard]] std::int64_t size_bytes() const { return size_bytes_; }

  /// Writes the contents, and both zones afresh.
  void write(const Bytes& contents);
  [[nodiscard]] Bytes read() const;

  /// The changed byte that is nearest the buffer, counted from its start: negative, or past its
  /// end.
  [[nodiscard]] std::optional<std::int64_t> trespass() const;

 private:
  Device* device_;
  std::int64_t size_bytes_;
  std::int64_t zone_bytes_;
  std::unique_ptr<Buffer> whole_;
  std::unique_ptr<Buffer> inside_;
};

}  // namespace textune
