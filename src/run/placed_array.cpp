#include "run/placed_array.hpp"

#include "run/fitted_problem.hpp"

namespace textune {
namespace {

std::unique_ptr<Buffer> device_memory_of(Device& device, const ArrayView& array) {
  auto buffer = device.borrow(array.memory(), true);
  if (!buffer) refuse_call("this back end can't use another library's device memory");
  return buffer;
}

}  // namespace

void copy_in(Device& device, const ArrayView& from, const Buffer& to, std::int64_t offset_bytes) {
  if (!from.on_device()) return device.write(to, offset_bytes, from.memory());
  device.copy(*device_memory_of(device, from), to, offset_bytes, std::ssize(from.memory()));
}

void copy_out(Device& device, const Buffer& from, const ArrayView& to) {
  if (!to.on_device()) return device.read(from, 0, to.memory());
  device.copy(from, *device_memory_of(device, to), 0, std::ssize(to.memory()));
}

bool is_aligned_for_loads(const ArrayView& array) {
  return reinterpret_cast<std::uintptr_t>(array.data) % 16 == 0;
}

const Buffer* PlacedArray::borrowed(const ArrayView& array, std::span<std::byte> memory) {
  // An allocator hands out the same few addresses again and again.
  constexpr std::size_t most_loans = 4;
  for (const Loan& loan : loans_) {
    if (loan.start == memory.data() && loan.on_device == array.on_device())
      return loan.buffer.get();
  }
  auto buffer = device_->borrow(memory, array.on_device());
  if (!buffer) return nullptr;
  loans_.push_back({memory.data(), array.on_device(), std::move(buffer)});
  if (loans_.size() > most_loans) loans_.erase(loans_.begin());
  return loans_.back().buffer.get();
}

const Buffer& PlacedArray::place(const ArrayView& array, std::span<std::byte> memory,
                                 bool may_borrow) {
  const Buffer* buffer = may_borrow ? borrowed(array, memory) : nullptr;
  // Constant memory is filled in whole loads.
  if (buffer == nullptr && !own_) own_ = device_->allocate(round_up(std::ssize(memory), 16));
  if (buffer == nullptr) buffer = own_.get();
  has_moved_ = buffer != current_;
  current_ = buffer;
  return *buffer;
}

const Buffer& PlacedArray::for_image(const ArrayView& array) {
  const std::span<std::byte> memory = array.memory();
  const std::int64_t lead = lead_bytes(array);
  const Buffer& buffer = place(array, {memory.data() - lead, memory.size() + lead}, true);
  if (current_ == own_.get()) copy_in(*device_, array, buffer, lead);
  return buffer;
}

const Buffer& PlacedArray::for_reading(const ArrayView& array) {
  const Buffer& buffer = place(array, array.memory(), true);
  if (current_ == own_.get()) copy_in(*device_, array, buffer);
  return buffer;
}

const Buffer& PlacedArray::for_writing(const ArrayView& array) {
  return place(array, array.memory(), is_aligned_for_loads(array));
}

void PlacedArray::deliver(const ArrayView& array) {
  if (current_ == own_.get()) copy_out(*device_, *own_, array);
}

}  // namespace textune
