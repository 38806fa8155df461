#pragma once

#include <vector>

#include "data/problem_data.hpp"
#include "reference/judge.hpp"
#include "reference/mip_chain.hpp"

namespace textune {

/// `values` holds every channel of every texel of level 0. The other levels are built from it.
inline HostImage image_holding(const Image& image, const std::vector<double>& values) {
  const Format format = image.format;
  const std::int64_t texels = volume(level_box(image));
  HostImage host{image, {Bytes(texels * block_bytes(format))}};
  for (std::int64_t i = 0; i < texels; ++i) {
    Texel texel{};
    for (int c = 0; c < format.channels; ++c) texel[c] = values.at(i * format.channels + c);
    encode(format, texel, host.levels[0].data() + i * block_bytes(format));
  }
  build_levels(host);
  return host;
}

inline HostImage row_holding(const std::vector<double>& values, Scalar scalar = Scalar::f32) {
  return image_holding(
      {.type = ImageType::d1, .extent = {std::ssize(values), 1, 1}, .format = {scalar}}, values);
}

/// Each texel holds its own number: x + width * (y + height * slice).
inline HostImage numbered_image(const Image& image) {
  std::vector<double> values(volume(level_box(image)));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(i);
  return image_holding(image, values);
}

/// An f32 image in which every texel holds the number of its level.
inline HostImage level_numbers(const Extent& extent, ImageType type = ImageType::d2) {
  HostImage host{{.type = type, .extent = extent, .levels = full_levels(extent)}};
  for (int level = 0; level < host.image.levels; ++level) {
    const std::vector<float> texels(volume(level_box(host.image, level)),
                                    static_cast<float>(level));
    const auto bytes = std::as_bytes(std::span(texels));
    host.levels.emplace_back(bytes.begin(), bytes.end());
  }
  return host;
}

inline HostImage noise_image(const Image& image, std::uint64_t seed = 1) {
  HostImage host = load_input({.image = image}, seed);
  build_levels(host);
  return host;
}

inline Sampler sampler_with(Filter filter, Address address = Address::clamp) {
  return {.address = {address, address, address}, .filter = {filter, filter, filter}};
}

inline Judgement judge_fetches(const HostImage& image, const Sampler& sampler,
                               const Arithmetic& arithmetic,
                               std::span<const Coordinate> coordinates,
                               std::span<const Texel> values) {
  return ExpectedFetches(image, sampler, coordinates).judge(arithmetic, values);
}

}  // namespace textune
