#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/user_kernel.hpp"

namespace textune {

/// A buffer's numbers, with channels interleaved. Normalised types give their stored integers.
std::vector<double> buffer_numbers(Format format, std::span<const std::byte> bytes);

/// Without a limit of the user's own, the default tolerance applies.
inline bool sets_a_limit(const Tolerance& given) {
  return given.absolute || given.relative || given.rms;
}

/// Returns how far value i may be from its expected value. It is called only for values that
/// differ, and `distance` says by how much.
using ValueLimit = std::function<double(std::size_t i, double distance)>;

/// Returns a message if more than the share `outliers` of the values are past their limits.
std::optional<std::string> too_many_outliers(std::span<const double> expected,
                                             std::span<const double> actual,
                                             const ValueLimit& limit, double outliers);

/// Returns a message if `actual` breaks the tolerance. NaN and infinities match only themselves.
std::optional<std::string> compare_buffers(std::span<const double> expected,
                                           std::span<const double> actual,
                                           const Tolerance& tolerance);

}  // namespace textune
