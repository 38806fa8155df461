#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/user_kernel.hpp"

namespace textune {

/// A buffer's numbers, channels interleaved. Normalised types give their codes.
std::vector<double> buffer_numbers(Format format, std::span<const std::byte> bytes);

/// `given`, or where it sets no limit, `share` of the largest finite expected value and, for an
/// integer or half type, one step of rounding.
Tolerance effective_tolerance(const Tolerance& given, double share, Format format,
                              std::span<const double> expected);

/// How `actual` breaks the tolerance, if it does. NaN and infinities match only themselves.
std::optional<std::string> compare_buffers(std::span<const double> expected,
                                           std::span<const double> actual,
                                           const Tolerance& tolerance);

}  // namespace textune
