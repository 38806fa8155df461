#include <gmock/gmock.h>

#include <cmath>

#include "reference/sampler.hpp"
#include "reference/test_images.hpp"

namespace textune {
namespace {

using testing::ElementsAre;

double ideal_at(const HostImage& image, const Sampler& sampler, double x, double y = 0,
                double z = 0) {
  return sample_ideal(image, sampler, {.at = {x, y, z}})[0];
}

double ideal_lod(const HostImage& image, const Sampler& sampler, double lod) {
  return sample_ideal(image, sampler, {.at = {1, 1}, .level_from = LevelFrom::lod, .lod = lod})[0];
}

Coordinate with_gradients(const std::array<double, 3>& at, const std::array<double, 3>& dx,
                          const std::array<double, 3>& dy) {
  return {.at = at, .level_from = LevelFrom::gradients, .dx = dx, .dy = dy};
}

/// Texels -4 to 6 of the row 1 2 3.
std::vector<double> extended_row(Address address) {
  Sampler sampler = sampler_with(Filter::point, address);
  sampler.border = {9};
  std::vector<double> row;
  for (int i = -4; i <= 6; ++i) row.push_back(ideal_at(row_holding({1, 2, 3}), sampler, i + 0.5));
  return row;
}

TEST(IdealSampler, EachAddressModeExtendsTheRowItsOwnWay) {
  EXPECT_THAT(extended_row(Address::wrap), ElementsAre(3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1));
  EXPECT_THAT(extended_row(Address::clamp), ElementsAre(1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3));
  EXPECT_THAT(extended_row(Address::mirror), ElementsAre(3, 3, 2, 1, 1, 2, 3, 3, 2, 1, 1));
  EXPECT_THAT(extended_row(Address::mirror101), ElementsAre(1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3));
  EXPECT_THAT(extended_row(Address::border), ElementsAre(9, 9, 9, 9, 1, 2, 3, 9, 9, 9, 9));
}

TEST(IdealSampler, Mirror101OfOneTexelIsThatTexel) {
  EXPECT_EQ(ideal_at(row_holding({7}), sampler_with(Filter::linear, Address::mirror101), -3.25), 7);
}

TEST(IdealSampler, EveryConventionNamesTheSameTexel) {
  const HostImage row = row_holding({10, 20, 40, 80});
  EXPECT_EQ(ideal_at(row, {}, 2.5), 40);
  EXPECT_EQ(ideal_at(row, {.centre = 0}, 2), 40);
  EXPECT_EQ(ideal_at(row, {.normalized = true}, 2.5 / 4), 40);
  EXPECT_EQ(ideal_at(row, {.normalized = true, .centre = 0}, 2.0 / 4), 40);
}

TEST(IdealSampler, LinearReproducesARampInAVolume) {
  const HostImage ramp = numbered_image({.type = ImageType::d3, .extent = {3, 4, 5}});
  EXPECT_DOUBLE_EQ(ideal_at(ramp, {}, 1.25, 2.75, 3.625), 0.75 + 3 * 2.25 + 12 * 3.125);
}

TEST(IdealSampler, EachAxisHasItsOwnFilterAndAddressMode) {
  const HostImage ramp = numbered_image({.extent = {4, 4, 1}});
  const Sampler sampler{.address = {Address::wrap, Address::clamp},
                        .filter = {Filter::linear, Filter::point}};
  EXPECT_EQ(ideal_at(ramp, sampler, 4.25, 7), 12 + 0.25 * 3);
  EXPECT_EQ(ideal_at(ramp, sampler, 1, 1.9), 4.5);
}

TEST(IdealSampler, CubicsHaveTheirTextbookImpulseResponses) {
  const HostImage impulse = row_holding({0, 0, 0, 48, 0, 0, 0});
  const auto response = [&](Filter filter) {
    std::vector<double> values;
    for (const double x : {3.5, 4.0, 4.5, 5.0, 5.5}) {
      values.push_back(std::round(ideal_at(impulse, sampler_with(filter), x) * 1e9) / 1e9);
    }
    return values;
  };
  EXPECT_THAT(response(Filter::cubic), ElementsAre(32, 23, 8, 1, 0));
  EXPECT_THAT(response(Filter::catmull_rom), ElementsAre(48, 27, 0, -3, 0));
}

TEST(IdealSampler, SrgbIsDecodedBeforeItIsBlended) {
  EXPECT_DOUBLE_EQ(ideal_at(row_holding({0, 1}, Scalar::srgb8), {}, 1), 0.5);
}

TEST(IdealSampler, LayersAreClampedAndNeverBlended) {
  const HostImage stack =
      numbered_image({.type = ImageType::d1_array, .extent = {2, 1, 1}, .layers = 3});
  const auto in_layer = [&](int layer) {
    return sample_ideal(stack, sampler_with(Filter::linear, Address::border),
                        {{1, 9, 9}, layer})[0];
  };
  EXPECT_THAT((std::array{in_layer(-5), in_layer(1), in_layer(7)}), ElementsAre(0.5, 2.5, 4.5));
}

TEST(IdealSampler, ANanNextDoorStaysOutOfATexelsCentre) {
  const HostImage row = row_holding({1, 2, NAN});
  EXPECT_EQ(ideal_at(row, {}, 1.5), 2);
  EXPECT_TRUE(std::isnan(ideal_at(row, {}, 1.6)));
}

TEST(IdealLevels, TheBiasComesBeforeTheClamps) {
  const HostImage levels = level_numbers({64, 64, 1});
  const Sampler sampler{.lod_bias = 1, .min_lod = 1.5, .max_lod = 4};
  EXPECT_EQ(ideal_lod(levels, sampler, 1.25), 2.25);
  EXPECT_EQ(ideal_lod(levels, sampler, 0), 1.5);
  EXPECT_EQ(ideal_lod(levels, sampler, 3.5), 4);
  EXPECT_EQ(ideal_lod(levels, {}, 99), 6);
  EXPECT_EQ(ideal_at(levels, sampler, 1, 1), 0) << "a plain fetch reads level 0";
}

TEST(IdealLevels, ThePointMipFilterRoundsHalvesUp) {
  const HostImage levels = level_numbers({8, 8, 1});
  EXPECT_EQ(ideal_lod(levels, {.mip_filter = Filter::point}, 1.49), 1);
  EXPECT_EQ(ideal_lod(levels, {.mip_filter = Filter::point}, 1.5), 2);
}

TEST(IdealLevels, TexelCoordinatesStayThoseOfLevelZero) {
  const HostImage row = image_holding({.type = ImageType::d1, .extent = {5, 1, 1}, .levels = 2},
                                      {10, 10, 20, 30, 30});
  // Level 1 has two texels, the second centred three quarters of the way along.
  EXPECT_EQ(sample_ideal(row, {}, {.at = {3.75}, .level_from = LevelFrom::lod, .lod = 1})[0], 28);
}

TEST(IdealLevels, GradientsChooseTheLevelOfTheEllipsesAxis) {
  const HostImage levels = level_numbers({256, 256, 1});
  const auto level = [&](int anisotropy, const Coordinate& coordinate) {
    return sample_ideal(levels, {.anisotropy = anisotropy}, coordinate)[0];
  };
  const Coordinate thin = with_gradients({9, 9}, {32, 0}, {0, 2});
  EXPECT_DOUBLE_EQ(level(1, thin), 5);
  EXPECT_DOUBLE_EQ(level(4, thin), 3);
  EXPECT_DOUBLE_EQ(level(16, thin), 1);
  // Two equal gradients make a line sqrt(2) times as long.
  EXPECT_DOUBLE_EQ(level(1, with_gradients({9, 9}, {4, 0}, {4, 0})), 2.5);
  EXPECT_EQ(level(16, with_gradients({9, 9}, {}, {})), 0);
}

TEST(IdealLevels, AnisotropicTapsAverageAlongTheMajorAxis) {
  std::vector<double> squares(64);
  for (int i = 0; i < 64; ++i) squares[i] = i * i;
  const HostImage image = image_holding({.extent = {8, 8, 1}}, squares);
  // Four taps, on the centres of texels (2, 2) to (2, 5).
  EXPECT_NEAR(sample_ideal(image, {.anisotropy = 8}, with_gradients({2.5, 4}, {1, 0}, {0, 4}))[0],
              (18 * 18 + 26 * 26 + 34 * 34 + 42 * 42) / 4.0, 1e-9);
}

TEST(IdealCube, FacesLieAsInTheCudaGuide) {
  const HostImage cube = numbered_image({.type = ImageType::cube, .extent = {2, 2, 1}});
  const Sampler point = sampler_with(Filter::point);
  // Each direction has s > 0 and t < 0, which is texel 1 of its face.
  EXPECT_EQ(ideal_at(cube, point, 2, 1, -1), 1);
  EXPECT_EQ(ideal_at(cube, point, -2, 1, 1), 5);
  EXPECT_EQ(ideal_at(cube, point, 1, 2, -1), 9);
  EXPECT_EQ(ideal_at(cube, point, 1, -2, 1), 13);
  EXPECT_EQ(ideal_at(cube, point, 1, 1, 2), 17);
  EXPECT_EQ(ideal_at(cube, point, -1, 1, -2), 21);
}

TEST(IdealCube, OnlyASeamlessCubeBlendsAcrossEdgesAndCorners) {
  const HostImage cube = numbered_image({.type = ImageType::cube, .extent = {2, 2, 1}});
  EXPECT_EQ(ideal_at(cube, {}, 1, 0.5, 1), 17);
  EXPECT_EQ(ideal_at(cube, sampler_with(Filter::linear, Address::wrap), 1, 0.5, 1), 16.5);
  // Texel 17 of +Z meets texel 0 of +X, and at the corner texel 11 of +Y too.
  EXPECT_EQ(ideal_at(cube, {.seamless = true}, 1, 0.5, 1), 8.5);
  EXPECT_DOUBLE_EQ(ideal_at(cube, {.seamless = true}, 1, 1, 1), (17 + 0 + 11) / 3.0);
}

TEST(IdealCube, ASeamlessCubeIsContinuousAtEveryEdge) {
  const HostImage cube = noise_image({.type = ImageType::cube, .extent = {5, 5, 1}});
  for (int edge = 0; edge < 12; ++edge) {
    for (const double along : {-0.97, -0.3, 0.45, 0.9}) {
      std::array<double, 3> one{};
      const int axis = edge / 4;
      one[axis] = along;
      one[(axis + 1) % 3] = edge % 2 == 0 ? 1 : -1;
      one[(axis + 2) % 3] = edge / 2 % 2 == 0 ? 1 : -1;
      std::array<double, 3> other = one;
      one[(axis + 1) % 3] *= 1 + 1e-9;
      other[(axis + 2) % 3] *= 1 + 1e-9;
      EXPECT_NEAR(sample_ideal(cube, {.seamless = true}, {one})[0],
                  sample_ideal(cube, {.seamless = true}, {other})[0], 1e-7);
    }
  }
}

TEST(IdealCube, AGradientAlongTheDirectionMovesNothing) {
  const HostImage levels = level_numbers({64, 64, 1}, ImageType::cube);
  EXPECT_EQ(sample_ideal(levels, {}, with_gradients({1, 1, 4}, {1, 1, 4}, {}))[0], 0);
  // At a distance of 4, a step of 1 is an eighth of the face: 8 texels.
  EXPECT_DOUBLE_EQ(sample_ideal(levels, {}, with_gradients({0, 0, 4}, {1, 0, 0}, {}))[0], 3);
}

TEST(ImageView, ReadsPitchedRowsInPlace) {
  const Image image{.extent = {2, 2, 1}};
  const std::array<float, 6> rows{1, 2, 99, 3, 4, 99};
  const ImageView view(image, std::as_bytes(std::span(rows)).data(), 12);
  EXPECT_EQ(sample_ideal(view, {}, {{1, 1}})[0], 2.5);
}

}  // namespace
}  // namespace textune
