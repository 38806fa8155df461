#pragma once

#include <cstdint>
#include <string_view>

#include "model/error.hpp"

namespace textune {

/// Sizes up to here can still be added and rounded up without overflow.
constexpr std::int64_t max_size_bytes = std::int64_t{1} << 60;

/// Returns `count * step + extra`. Past `max_size_bytes`, it throws an InputError that blames the
/// spec key `key`.
inline std::int64_t checked_size(std::string_view key, std::int64_t count, std::int64_t step,
                                 std::int64_t extra = 0) {
  std::int64_t size = 0;
  if (__builtin_mul_overflow(count, step, &size) || __builtin_add_overflow(size, extra, &size) ||
      size > max_size_bytes || size < -max_size_bytes) {
    const std::string sum = std::to_string(count) + " x " + std::to_string(step) +
                            (extra == 0 ? "" : " + " + std::to_string(extra));
    throw InputError(std::string(key) + ": the size " + sum +
                     " overflows the limit of 2^60 bytes for 64-bit addresses; make it smaller");
  }
  return size;
}

}  // namespace textune
