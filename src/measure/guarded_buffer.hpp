#pragma once

#include <memory>
#include <optional>
#include <string>

#include "setup/device.hpp"

namespace textune {

/// A device buffer between two guard zones, which show whether a kernel wrote out of bounds.
class GuardedBuffer {
 public:
  GuardedBuffer(Device& device, std::int64_t size_bytes, std::int64_t least_zone_bytes = 0);

  /// The buffer without its guard zones, which is what a kernel is given.
  [[nodiscard]] const Buffer& inside() const { return *inside_; }
  [[nodiscard]] std::int64_t size_bytes() const { return size_bytes_; }

  /// Sets every byte of the buffer and its zones, which must then keep that value.
  void fill(std::uint8_t value);
  /// Writes the contents, and resets both guard zones.
  void write(const Bytes& contents);
  /// Like `write`, with one value for every byte.
  void fill_inside(std::uint8_t value);
  /// The bytes last until the next call.
  [[nodiscard]] const Bytes& read() const;

  /// Finds a changed byte in the guard zones, the nearest to the buffer in its zone. The offset
  /// counts from the buffer's start, so it is negative or past the end.
  [[nodiscard]] std::optional<std::int64_t> out_of_bounds_offset() const;

 private:
  Device* device_;
  std::int64_t size_bytes_;
  std::int64_t zone_bytes_;
  std::uint8_t zone_byte_;
  std::unique_ptr<Buffer> whole_;
  std::unique_ptr<Buffer> inside_;
  mutable Bytes read_back_;  ///< It is kept, since fresh memory costs more than the copy does.
};

}  // namespace textune
