#include "codegen/data_check.hpp"

#include <algorithm>
#include <cmath>

#include "reference/channel_bound.hpp"
#include "reference/decoding_error.hpp"
#include "reference/image_view.hpp"

namespace textune {
namespace {

constexpr int float_weight_bits = 23;

// What the judge allows a texture unit is linear in the data's measures, so a unit of each measure
// gives its factor.
FilterError judged_filter_error(const Input& input, const StoragePlan& plan,
                                const DeviceInfo& device, double gain) {
  const TexturePlan& texture = *plan.texture;
  const auto filtered_axes = static_cast<int>(
      3 - std::ranges::count(effective_filters(input, plan.access), Filter::point));
  const Arithmetic arithmetic{
      .hardware_filter = true,
      .weight_bits = device.weight_bits,
      .result_bits = device.result_bits_of(filtered_scalar(texture.shape.format.scalar)),
      .hardware_decode = true,
      .stored = filtered_scalar(texture.shape.format.scalar),
      .scale = texture.scale};
  const auto allowed = [&](double spread, double magnitude) {
    const ChannelBound bound{
        .terms = {.spread = spread * gain, .magnitude = magnitude * gain, .gain = gain}};
    const Allowance allowance =
        allowance_for(bound, arithmetic, arithmetic.stored == Scalar::srgb8, filtered_axes);
    return allowance.total - allowance.rounding;
  };
  const double least = allowed(0, 0);
  FilterError error{.per_magnitude = allowed(0, 1) - least,
                    .per_scale = least,
                    .edges = {.border = input.sampler.border}};
  // Across a cube's edge and on upper levels, a fetch blends values that lie far apart in the
  // source.
  const bool blends_neighbours = !texture.hardware_cube && input.image.levels == 1;
  (blends_neighbours ? error.per_step : error.per_span) = allowed(1, 0) - least;
  if (texture.hardware_levels) error.per_span += std::ldexp(1, -device.weight_bits);
  for (int axis = 0; axis < 3 && !texture.hardware_cube; ++axis) {
    if (!texture.emulated[axis]) error.edges.address[axis] = input.sampler.address[axis];
  }
  return error;
}

// Whether even the roughest data of the format, with its border, keeps within the limit.
bool holds_for_any_data(const Input& input, const StoragePlan& plan, const FilterError& error) {
  const ScalarTraits& type = traits(input.image.format.scalar);
  if (type.kind == ChannelKind::floating || plan.method.narrow != Narrowing::none) return false;
  // These two err by an amount that only a measurement shows.
  if (plan.texture->hardware_gradients || plan.texture->state.trilinear_optimisation) return false;
  double highest = type.normalized ? 1 : type.max_code() + 1;
  double lowest = type.kind == ChannelKind::signed_integer ? -highest : 0;
  for (const double border : input.sampler.border) {
    highest = std::fmax(highest, border);
    lowest = std::fmin(lowest, border);
  }
  return (error.per_step + error.per_span) * (highest - lowest) +
             error.per_magnitude * std::max(highest, -lowest) + error.per_scale <=
         *plan.max_error;
}

// The host's side of kernels/setup/survey.h.
struct DataSpread {
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  double step = 0;

  void take_in(const LevelReader& reader, const Extent& at, const Image& image) {
    const Texel texel = reader.read(at);
    const auto step_to = [&](int axis, int direction) {
      Extent next = at;
      next[axis] += direction;
      const Texel other = reader.read(next);
      for (int c = 0; c < image.format.channels; ++c) {
        if (std::isfinite(texel[c] - other[c]))
          step = std::max(step, std::abs(texel[c] - other[c]));
      }
    };
    for (int axis = 0; axis < dimensions(image.type); ++axis) {
      step_to(axis, 1);
      if (at[axis] == 0) step_to(axis, -1);
    }
    for (int c = 0; c < image.format.channels; ++c) {
      if (!std::isfinite(texel[c])) continue;
      lowest = std::min(lowest, texel[c]);
      highest = std::max(highest, texel[c]);
    }
  }
};

}  // namespace

DataCheck data_check(const Input& input, const StoragePlan& plan, const DeviceInfo& device) {
  DataCheck check{.narrows = plan.method.narrow != Narrowing::none};
  const auto filters = effective_filters(input, plan.access);
  // Catmull-Rom's negative weights bring the sum of their sizes to 1.25 on each axis.
  check.gain =
      std::pow(1.25, static_cast<double>(std::ranges::count(filters, Filter::catmull_rom)));
  if (!plan.texture || !plan.max_error) return check;
  const bool blends_coarsely =
      (plan.texture->state.linear || plan.texture->hardware_levels) &&
      (device.weight_bits < float_weight_bits ||
       device.result_bits_of(filtered_scalar(plan.texture->shape.format.scalar)) < 16);
  const double palette_error = most_palette_error(plan.texel.piece.scalar);
  if (!blends_coarsely && palette_error == 0) return check;
  FilterError error =
      blends_coarsely ? judged_filter_error(input, plan, device, check.gain) : FilterError{};
  const bool is_decoded = plan.method.packing == Packing::decoded;
  error.per_scale +=
      check.gain * (is_decoded ? decoded_copy_error(input.image.format.scalar) : palette_error);
  if (!holds_for_any_data(input, plan, error)) check.filter = error;
  return check;
}

double bound_for_data(const FilterError& error, const HostImage& image, double scale) {
  const int axes = dimensions(image.image.type);
  const Extent box = level_box(image.image);
  DataSpread data;
  for (std::int64_t slice = 0; slice < box[2]; ++slice) {
    const LevelReader reader(image, error.edges, 0, axes == 3 ? 0 : slice);
    for (std::int64_t n = 0; n < box[0] * box[1]; ++n)
      data.take_in(reader, {n % box[0], n / box[0], axes == 3 ? slice : 0}, image.image);
  }
  if (data.lowest > data.highest) data = {.lowest = 0, .highest = 0};
  const double span = std::max(data.highest - data.lowest, data.step);
  return error.per_step * std::min(axes * data.step, span) + error.per_span * span +
         error.per_magnitude * std::max(-data.lowest, data.highest) + error.per_scale * scale;
}

}  // namespace textune
