#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/format.hpp"
#include "reference/value_scale.hpp"

// The tolerance for a user's kernel where the spec sets none. A fixed relative tolerance won't do:
// a sum that cancels is small beside its own rounding, and one huge output says nothing about the
// others. So the kernel is run on fetches that are disturbed ("shaken") on purpose, and each output
// may be off in proportion to how far that moves it.
namespace textune {

/// The kind of error that a disturbance imitates. With `texel_choice`, a point fetch on the edge
/// between two texels takes the other one.
enum class Disturbance { rounding, coordinate_rounding, fetch_error, texel_choice };

/// How one input's fetches are disturbed in one launch. It must match `Shake` in
/// kernels/sampling/descriptor.h, which explains the fields.
struct Shake {
  float relative = 0;
  float absolute = 0;
  float lowest = 0;
  float highest = 0;
  float coordinates = 0;
  std::int32_t spares_zeros = 0;
  std::int32_t moves_points = 0;
  std::uint32_t seed = 0;
};

/// Returns a Shake for each launch that the disturbance needs. Every input gets equally many.
std::vector<Shake> shakes_for(Disturbance disturbance, const ValueScale& input);

/// Runs a disturbance's launches, and returns the furthest that they moved each value of a buffer.
/// It costs a compile, so it is called only where some value needs it.
using Response = std::function<std::span<const float>(Disturbance)>;

/// How inexact a variant's fetches are. The default values mean that they are exact.
struct FetchErrors {
  /// The largest error of any input, as a multiple of what `Disturbance::fetch_error` adds.
  double error_in_shakes = 0;
  /// Each input's error as a share of its largest texel, summed over the inputs.
  double share_of_largest = 0;
  /// The errors are those of the expected values, which a texture unit fetched. They then say
  /// nothing against the variant, however much the kernel amplifies them.
  bool of_expected = false;

  void add(double error, const ValueScale& input);
};

/// Returns a message if `actual` is further from `expected` than rounding and `errors` explain. The
/// share `outliers` of the values may be anything.
std::optional<std::string> compare_by_default(std::span<const double> expected,
                                              std::span<const double> actual, Format format,
                                              const Response& response, const FetchErrors& errors,
                                              double outliers);

}  // namespace textune
