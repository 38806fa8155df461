#include "space/problem_meaning.hpp"

#include <algorithm>
#include <cmath>

#include "model/fingerprint.hpp"

namespace textune {

Sampler effective_sampler(const Problem& problem, const Input& input) {
  const Sampler plain;
  const Image& image = input.image;
  Sampler sampler = input.sampler;
  for (int axis = dimensions(image.type); axis < 3; ++axis) {
    sampler.address[axis] = sampler.address[axis - 1];
    sampler.filter[axis] = sampler.filter[axis - 1];
  }
  if (image.levels == 1) {
    sampler.mip_filter = plain.mip_filter;
    sampler.lod_bias = plain.lod_bias;
    sampler.min_lod = plain.min_lod;
    sampler.max_lod = plain.max_lod;
    if (sampler.anisotropy > 1 && pattern_level_from(problem) != LevelFrom::gradients) {
      sampler.anisotropy = plain.anisotropy;
    }
  }
  if (!is_cube(image.type)) sampler.seamless = plain.seamless;
  if (sampler.seamless) sampler.address = plain.address;
  const bool bordered = std::ranges::count(sampler.address, Address::border) > 0;
  for (int channel = bordered ? image.format.channels : 0; channel < 4; ++channel) {
    sampler.border[channel] = 0;
  }
  return sampler;
}

bool has_non_finite_border(const Input& input) {
  const Sampler& sampler = input.sampler;
  const auto axes = std::span(sampler.address).first(dimensions(input.image.type));
  const auto colour = std::span(sampler.border).first(std::min(input.image.format.channels, 4));
  return std::ranges::count(axes, Address::border) > 0 &&
         !(sampler.seamless && is_cube(input.image.type)) &&
         !std::ranges::all_of(colour, [](double value) { return std::isfinite(value); });
}

bool can_read_non_finite(const Input& input) {
  return input.has_holes || has_non_finite_border(input);
}

std::uint64_t meaning_fingerprint(const Problem& problem) {
  Fingerprint print;
  for (const Input& input : problem.inputs) {
    const Image& image = input.image;
    print.add(input.name, input.data, image.type, image.extent, image.layers, image.levels,
              image.format.scalar, image.format.channels, image.row_pitch, image.slice_pitch,
              image.offset, image.strides, image.layout, input.channel_axis);
    const Sampler sampler = effective_sampler(problem, input);
    print.add(sampler.address, sampler.filter, sampler.normalized);
    // Most problems set nothing more, and comparing is far cheaper than hashing.
    const bool is_plain = sampler == Sampler{.address = sampler.address,
                                             .filter = sampler.filter,
                                             .normalized = sampler.normalized};
    print.add(is_plain);
    if (is_plain) continue;
    print.add(sampler.mip_filter, sampler.centre, sampler.anisotropy, sampler.lod_bias,
              sampler.min_lod, sampler.max_lod, sampler.border, sampler.seamless,
              sampler.skip_zero_weights);
  }
  if (problem.kernel) {
    print.add(kernel_id(*problem.kernel), problem.kernel->file);
  } else {
    print.add(problem.pattern.name);
    for (const auto& [name, value] : problem.pattern.parameters) print.add(value);
  }
  const Output& output = problem.output;
  return print
      .add(output.box, output.format.scalar, output.format.channels, problem.max_error,
           problem.reuse, problem.max_extra_bytes, problem.baseline, problem.source, problem.cache,
           problem.fixed_sizes, problem.seed)
      .value();
}

}  // namespace textune
