#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>
#include <cstdlib>
#include <sstream>

#include "reference/judge.hpp"

// Generators for use inside a RapidCheck property. They shrink toward the plainest choice.
namespace textune {

inline int any_below(int count) { return *rc::gen::resize(100, rc::gen::inRange(0, count)); }

template <class T>
T one_of(const std::vector<T>& choices) {
  return choices[any_below(static_cast<int>(choices.size()))];
}

/// Some are wide enough for float32 coordinates to matter, unless `small`.
inline Image any_image(bool small = false) {
  Image image{.type = one_of(all_of<ImageType>())};
  const std::vector<std::int64_t> sides{4, 1, 2, 3, 7, 16, 21};
  for (int axis = 0; axis < dimensions(image.type); ++axis) image.extent[axis] = one_of(sides);
  if (any_below(5) == 4 && !small) image.extent[0] = is_cube(image.type) ? 45 : 1001;
  if (is_cube(image.type)) image.extent[1] = image.extent[0];
  if (has_layers(image.type)) image.layers = one_of<std::int64_t>({2, 1, 5});
  if (image.type != ImageType::d1_buffer && any_below(2) == 1) {
    image.levels = full_levels(image.extent) - any_below(full_levels(image.extent)) / 2;
  }
  std::vector<Scalar> scalars = all_of<Scalar>();
  if (dimensions(image.type) == 1)
    std::erase_if(scalars, [](Scalar scalar) { return traits(scalar).is_compressed(); });
  const Scalar scalar = any_below(4) == 0 ? Scalar::f32 : one_of(scalars);
  image.format = format_of(scalar, 1 + any_below(4));
  return image;
}

inline Sampler any_sampler(const Image& image) {
  Sampler sampler;
  sampler.seamless = is_cube(image.type) && any_below(2) == 1;
  std::vector<Filter> filters{Filter::linear, Filter::linear, Filter::point};
  if (!sampler.seamless) filters.insert(filters.end(), {Filter::cubic, Filter::catmull_rom});
  const bool own_filters = any_below(4) == 3;
  const bool own_addresses = any_below(2) == 1;
  for (int axis = 0; axis < 3; ++axis) {
    const bool exists = axis < dimensions(image.type);
    sampler.filter[axis] =
        axis == 0 || (exists && own_filters) ? one_of(filters) : sampler.filter[axis - 1];
    sampler.address[axis] = axis == 0 || (exists && own_addresses) ? one_of(all_of<Address>())
                                                                   : sampler.address[axis - 1];
  }
  sampler.normalized = any_below(2) == 1;
  sampler.centre = one_of<double>({0.5, 0.5, 0});
  sampler.anisotropy = one_of<int>({1, 1, 1, 2, 5, 16});
  sampler.border = one_of<BorderColour>({{}, {1, 1, 1, 1}, {0.25, 0.7, 0, 1}});
  if (image.levels == 1) return sampler;
  sampler.mip_filter = one_of<Filter>({Filter::linear, Filter::point});
  sampler.lod_bias = one_of<double>({0, 0, 0.7, -1});
  sampler.min_lod = one_of<double>({0, 0, 0.6});
  sampler.max_lod = one_of<double>({1000, 1000, 2, 1.3});
  return sampler;
}

inline LevelFrom any_level_from(const Image& image, const Sampler& sampler) {
  if (image.levels == 1 && sampler.anisotropy == 1) return LevelFrom::base;
  return one_of<LevelFrom>(
      {LevelFrom::base, LevelFrom::lod, LevelFrom::gradients, LevelFrom::gradients});
}

/// Coordinates on every edge, and a tenth as many with one number replaced by a hostile one.
inline std::vector<Coordinate> edgy_and_hostile_coordinates(const Image& image,
                                                            const Sampler& sampler,
                                                            LevelFrom level_from,
                                                            std::size_t count) {
  std::vector<Coordinate> coordinates =
      edge_coordinates(image, sampler, level_from, any_below(1000));
  coordinates.resize(std::min(count, coordinates.size()));
  const std::array<double, 9> hostile{NAN,    HUGE_VAL, -HUGE_VAL, 3e38F, -3e9F,
                                      0x1p31, 1e-42F,   0,         5e6};
  for (std::size_t n = 0; n < hostile.size() * 7; ++n) {
    Coordinate at = coordinates[n];
    const std::array fields{&at.at[0], &at.at[1], &at.at[2], &at.lod, &at.dx[0], &at.dy[1]};
    const double value = hostile[n / 7];
    if (n % 7 < fields.size()) {
      *fields[n % 7] = value;
    } else {
      at = {{value, value, value}, n % 2 == 0 ? INT32_MIN : INT32_MAX, level_from};
    }
    coordinates.push_back(at);
  }
  return coordinates;
}

inline std::string describe_fetches(const Image& image, const Sampler& sampler) {
  std::ostringstream text;
  text << name_of(image.type) << ' ' << image.extent[0] << 'x' << image.extent[1] << 'x'
       << image.extent[2] << ", " << image.layers << " layers, " << image.levels << " levels, "
       << to_string(image.format);
  for (int axis = 0; axis < dimensions(image.type); ++axis) {
    text << ", " << name_of(sampler.filter[axis]) << '/' << name_of(sampler.address[axis]);
  }
  text << ", normalized " << sampler.normalized << ", centre " << sampler.centre << ", anisotropy "
       << sampler.anisotropy << ", mip " << name_of(sampler.mip_filter) << ' ' << sampler.lod_bias
       << " [" << sampler.min_lod << ", " << sampler.max_lod << "], border " << sampler.border[0]
       << ", seamless " << sampler.seamless;
  return text.str();
}

/// Checks a property with a fixed seed. TEXTUNE_TEST_SEED and TEXTUNE_TEST_CASES replace the seed
/// and the number of cases, for longer runs.
template <class Property>
void check_seeded(int cases, Property property) {
  const auto setting = [](const char* name, int fallback) {
    const char* text = std::getenv(name);
    return text == nullptr ? fallback : std::stoi(text);
  };
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;  // From RC_PARAMS.
  parameters.seed = setting("TEXTUNE_TEST_SEED", 1);
  parameters.maxSuccess = setting("TEXTUNE_TEST_CASES", cases);
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
  rc::detail::FailureResult failure;
  if (result.match(failure)) FAIL() << "the simplest failing case: " << failure.description;
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << result;
}

}  // namespace textune
