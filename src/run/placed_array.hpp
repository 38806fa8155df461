#pragma once

#include <memory>
#include <vector>

#include "run/array_view.hpp"
#include "setup/device.hpp"

// How the caller's arrays reach a device, and come back.
namespace textune {

/// Copies all of the array's memory, with any gaps that its strides leave.
void copy_in(Device& device, const ArrayView& from, const Buffer& to,
             std::int64_t offset_bytes = 0);
void copy_out(Device& device, const Buffer& from, const ArrayView& to);

/// Whether the array starts where a kernel's widest load may.
bool is_aligned_for_loads(const ArrayView& array);

/// The buffer that stands for one of a call's arrays, call after call. It is the array's own memory
/// where the device can use that, and otherwise a copy. All those arrays must have one size.
class PlacedArray {
 public:
  explicit PlacedArray(Device& device) : device_(&device) {}

  /// The buffer starts `lead_bytes` before the array's memory.
  const Buffer& for_image(const ArrayView& array);
  const Buffer& for_reading(const ArrayView& array);
  /// After the launch, `deliver` must follow.
  const Buffer& for_writing(const ArrayView& array);
  void deliver(const ArrayView& array);

  /// Whether the last buffer is another than the one before it.
  [[nodiscard]] bool has_moved() const { return has_moved_; }

 private:
  struct Loan {
    const std::byte* start;
    bool on_device;
    std::unique_ptr<Buffer> buffer;
  };

  const Buffer* borrowed(const ArrayView& array, std::span<std::byte> memory);
  const Buffer& place(const ArrayView& array, std::span<std::byte> memory, bool may_borrow);

  Device* device_;
  std::vector<Loan> loans_;
  std::unique_ptr<Buffer> own_;
  const Buffer* current_ = nullptr;
  bool has_moved_ = false;
};

}  // namespace textune
