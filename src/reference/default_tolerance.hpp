#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/format.hpp"
#include "reference/value_scale.hpp"

// The limit on a user's kernel where the spec sets none. No share of the outputs' sizes would do:
// a sum that cancels is small beside its own rounding, and one huge output says nothing about the
// others. So the kernel is run on fetches that are disturbed on purpose, and each output may be off
// in proportion to how far that moves it.
namespace textune {

/// What the fetches are disturbed like.
enum class Disturbance { rounding, coordinate_rounding, fetch_error };

/// One input's disturbance in one launch, as in kernels/sampling/descriptor.h.
struct Shake {
  float relative = 0;
  float absolute = 0;
  float lowest = 0;
  float highest = 0;
  float coordinates = 0;
  std::int32_t spares_zeros = 0;
  std::uint32_t seed = 0;
};

/// One for each launch that the disturbance takes. Every input gets as many.
std::vector<Shake> shakes_for(Disturbance disturbance, const ValueScale& input);

/// For each value of a buffer, the furthest that those launches moved it. It is called only where
/// some value needs it, since it costs a compile.
using Response = std::function<std::span<const float>(Disturbance)>;

/// How inexact a variant's fetches are. The default stands for exact ones.
struct FetchErrors {
  double in_shakes = 0;         ///< As a multiple of the disturbance `fetch_error`.
  double share_of_largest = 0;  ///< As a share of the largest texel, summed over the inputs.

  void add(double error, const ValueScale& input);
};

/// How `actual` is further from `expected` than rounding and `errors` explain, if it is. The share
/// `outliers` of the values may be anything.
std::optional<std::string> compare_by_default(std::span<const double> expected,
                                              std::span<const double> actual, Format format,
                                              const Response& response, const FetchErrors& errors,
                                              double outliers);

}  // namespace textune
