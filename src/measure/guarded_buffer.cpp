#include "measure/guarded_buffer.hpp"

#include <algorithm>
#include <cstring>

namespace textune {
namespace {

/// As a float it is tiny and no NaN, so that adding to it shows.
constexpr std::uint8_t usual_zone_byte = 0xa5;

/// A missing bounds check overshoots by some rows or slices, so the zones grow with the buffer.
std::int64_t zone_bytes_for(std::int64_t size_bytes) {
  return round_up(std::clamp<std::int64_t>(size_bytes / 2, 1 << 20, 32 << 20), 4096);
}

}  // namespace

GuardedBuffer::GuardedBuffer(Device& device, std::int64_t size_bytes, std::int64_t least_zone_bytes)
    : device_(&device),
      size_bytes_(size_bytes),
      zone_bytes_(std::max(zone_bytes_for(size_bytes), round_up(least_zone_bytes, 4096))),
      zone_byte_(usual_zone_byte),
      whole_(device.allocate(size_bytes + 2 * zone_bytes_)),
      inside_(device.part_of(*whole_, zone_bytes_, size_bytes)) {}

void GuardedBuffer::fill(std::uint8_t value) {
  zone_byte_ = value;
  device_->fill(*whole_, size_bytes_ + 2 * zone_bytes_, value);
}

void GuardedBuffer::write(const Bytes& contents) {
  fill(usual_zone_byte);
  device_->write(*whole_, zone_bytes_, contents);
}

const Bytes& GuardedBuffer::read() const {
  read_back_.resize(size_bytes_);
  device_->read(*whole_, zone_bytes_, read_back_);
  return read_back_;
}

void GuardedBuffer::fill_inside(std::uint8_t value) {
  fill(usual_zone_byte);
  device_->fill(*inside_, size_bytes_, value);
}

std::optional<std::int64_t> GuardedBuffer::out_of_bounds_offset() const {
  const auto changed = [&](std::byte value) { return value != std::byte{zone_byte_}; };
  Bytes zone(zone_bytes_);
  const auto is_intact = [&](std::int64_t start) {
    device_->read(*whole_, start, zone);
    // If every byte equals the next, they all equal the first.
    return !changed(zone[0]) && std::memcmp(zone.data(), &zone[1], zone.size() - 1) == 0;
  };
  if (!is_intact(zone_bytes_ + size_bytes_))
    return size_bytes_ + (std::ranges::find_if(zone, changed) - zone.begin());
  if (!is_intact(0)) return zone.rbegin() - std::find_if(zone.rbegin(), zone.rend(), changed) - 1;
  return {};
}

}  // namespace textune
