// The model's rules, one by one. tests/cli/test_sample.py holds it against real GPUs' images.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "reference/sampler.hpp"
#include "reference/test_images.hpp"

namespace textune {
namespace {

double nvidia_at(const HostImage& image, const Sampler& sampler, double x, double y = 0,
                 double z = 0) {
  return sample_nvidia(image, sampler, {.at = {x, y, z}})[0];
}

double nvidia_lod(const HostImage& image, const Sampler& sampler, double lod) {
  return sample_nvidia(image, sampler, {.at = {1, 1}, .level_from = LevelFrom::lod, .lod = lod})[0];
}

// The values that a GPU returned in github.com/inducer/pyopencl/issues/62.
TEST(NvidiaModel, WeightsHaveEightFractionBits) {
  const HostImage row = row_holding({0, 10, 20, 30, 40, 50, 60, 70, 80, 90});
  std::vector<double> values(10);
  for (int k = 0; k < 10; ++k) values[k] = nvidia_at(row, {}, 1.5 + 0.1 * k);
  EXPECT_THAT(values, testing::ElementsAre(10, 11.015625, 11.9921875, 13.0078125, 13.984375, 15,
                                           16.015625, 16.9921875, 18.0078125, 18.984375));
}

TEST(NvidiaModel, EachTexelsOwnWeightIsAWholeNumberOf256ths) {
  // a = 77 and b = 26, so w11 = round(77 * 26 / 256) = 8, w10 = 69, w01 = 18 and w00 = 161.
  const std::array<double, 4> weights{161, 69, 18, 8};
  for (int texel = 0; texel < 4; ++texel) {
    std::vector<double> impulse(4);
    impulse[texel] = 256;
    EXPECT_EQ(nvidia_at(image_holding({.extent = {2, 2, 1}}, impulse), {}, 0.8, 0.6),
              weights[texel]);
  }
}

TEST(NvidiaModel, AFractionThatRoundsToOneCarriesIntoTheNextTexel) {
  EXPECT_EQ(nvidia_at(row_holding({1, 2, 4}), {}, 1.499), 2);
}

TEST(NvidiaModel, ResultsAreRoundedToTheFormatsOwnSteps) {
  const double one_step = 0.5 + 1 / 256.0;
  EXPECT_EQ(nvidia_at(row_holding({0, 1 / 255.0}, Scalar::unorm8), {}, one_step), 1.0F / 65535);
  EXPECT_EQ(nvidia_at(row_holding({0, 1}, Scalar::snorm16), {}, one_step), 128.0F / 32767);
  EXPECT_EQ(nvidia_at(row_holding({2048, 2050}, Scalar::f16), {}, 0.75), 2048);
  EXPECT_EQ(nvidia_at(row_holding({1e-40, 1e-40}), {}, 1), 0) << "subnormals are flushed";
}

TEST(NvidiaModel, IntegersComeBackInTheirOwnUnits) {
  EXPECT_NEAR(nvidia_at(row_holding({10, 20}, Scalar::u8), {}, 1), 15, 1e-5);
  EXPECT_NEAR(nvidia_at(row_holding({-128, 126}, Scalar::i8), {}, 1), -1, 1e-5);
  EXPECT_EQ(nvidia_at(row_holding({4294967295.0}, Scalar::u32), sampler_with(Filter::point), 0),
            4294967295.0);
}

TEST(NvidiaModel, DoublesAreBlendedInSoftware) {
  EXPECT_DOUBLE_EQ(nvidia_at(row_holding({0, 1}, Scalar::f64), {}, 0.5 + 0x1p-12), 0x1p-12);
}

TEST(NvidiaModel, SrgbComesFromATableOfEightSignificantBits) {
  // Code 128 decodes to 0.21586, which is 221.04 / 1024.
  const HostImage grey = row_holding({srgb_to_linear(128 / 255.0)}, Scalar::srgb8);
  EXPECT_EQ(nvidia_at(grey, sampler_with(Filter::point), 0.5), 221 / 1024.0);
}

// The values in the next five tests are those that pantheonsim's nvidia/docs/textures.md reports of
// an RTX 3060, or follow from its formulas.
TEST(NvidiaModel, ADarkSrgbTexelLosesItsLowBitsBesideABrightOne) {
  const auto nearly_first = [](int first, int second) {
    const HostImage row =
        row_holding({srgb_to_linear(first / 255.0), srgb_to_linear(second / 255.0)}, Scalar::srgb8);
    const double bright = nvidia_at(row, sampler_with(Filter::point), 1.5);
    return (256 * nvidia_at(row, {}, 0.5 + 1 / 256.0) - bright) / 255;
  };
  EXPECT_NEAR(nearly_first(11, 184), 0, 1e-5);
  EXPECT_NEAR(nearly_first(50, 200), 1 / 32.0, 2e-5);
  EXPECT_EQ(nvidia_at(row_holding({srgb_to_linear(9 / 255.0)}, Scalar::srgb8), {}, 0.5),
            180 / 65536.0);
}

TEST(NvidiaModel, Snorm8BlendsItsCodesAndThenWidens) {
  // S = 255 * 1 + 1 * 16 = 271, and 271 + ((257 * 16 + 1024) >> 11) = 273.
  EXPECT_EQ(nvidia_at(row_holding({1 / 127.0, 16 / 127.0}, Scalar::snorm8), {}, 0.5 + 1 / 256.0),
            273.0F / 32767);
  // S = 15, to which nothing is added.
  EXPECT_EQ(nvidia_at(row_holding({0, 15 / 127.0}, Scalar::snorm8), {}, 0.5 + 1 / 256.0),
            15.0F / 32767);
  const auto gathered = [](int code) {
    return gather_nvidia(row_holding({code / 127.0}, Scalar::snorm8), {}, {{0.5, 0.5}}, 0)[0];
  };
  EXPECT_EQ(gathered(63), 63.0F * 258 / 32767);
  EXPECT_EQ(gathered(64), (64.0F * 258 + 1) / 32767);
  EXPECT_EQ(gathered(-64), -64.0F * 258 / 32767);
  EXPECT_EQ(gathered(-65), -(65.0F * 258 + 1) / 32767);
}

TEST(NvidiaModel, TenBitsWidenByRepeatingThemselves) {
  HostImage image{.image = {.extent = {1, 1, 1}, .format = {Scalar::rgb10a2, 4}},
                  .levels = {Bytes(4)}};
  encode(image.image.format, {15 / 1023.0}, image.levels[0].data());
  EXPECT_EQ(nvidia_at(image, {}, 0.5, 0.5), 960.0F / 65535) << "scaling would give 961";
}

TEST(NvidiaModel, TiesGoAwayFromZero) {
  EXPECT_EQ(nvidia_at(row_holding({1, 1 + 0x1p-23}), {}, 1), 1 + 0x1p-23);
  EXPECT_EQ(nvidia_at(row_holding({-1, -1 - 0x1p-23}), {}, 1), -1 - 0x1p-23);
  EXPECT_EQ(nvidia_at(row_holding({2048, 2050}, Scalar::f16), {}, 1), 2050);
}

TEST(NvidiaModel, AFloatLosesTheBitsFarBelowItsNeighbours) {
  const double blend = nvidia_at(row_holding({0.1F, 2.75}), {}, 0.5 + 1 / 256.0);
  EXPECT_EQ(std::bit_cast<std::uint32_t>(static_cast<float>(blend)), 0x3de1ffffU)
      << "the exact sum rounds to 0x3de20000";
}

TEST(NvidiaModel, TheBorderColourIsStoredAsATexel) {
  Sampler sampler = sampler_with(Filter::linear, Address::border);
  sampler.border = {0.5};
  EXPECT_EQ(nvidia_at(row_holding({1}, Scalar::unorm8), sampler, -4), 127.0F / 255);
  sampler.border = {0.2};
  EXPECT_EQ(nvidia_at(row_holding({1}, Scalar::unorm8), sampler, -4), 51.0F / 255);
  sampler.border = {0.999};
  EXPECT_EQ(nvidia_at(row_holding({0}, Scalar::unorm8), sampler, -4), 1);
}

TEST(NvidiaModel, TheLevelOfDetailIsCutToEightBitsAndSteepenedByAnisotropy) {
  const HostImage levels = level_numbers({16, 16, 1});
  EXPECT_EQ(nvidia_lod(levels, {}, 1.1), 1 + 25 / 256.0);
  EXPECT_EQ(nvidia_lod(levels, {.anisotropy = 2}, 1.25), 1.125);
  EXPECT_EQ(nvidia_lod(levels, {.anisotropy = 8}, 1.25), 1);
}

TEST(NvidiaModel, AGradientsLengthIsApproximated) {
  const HostImage levels = level_numbers({64, 64, 1});
  const auto level = [&](const std::array<double, 3>& dx, const std::array<double, 3>& dy) {
    return sample_nvidia(levels, {}, {.level_from = LevelFrom::gradients, .dx = dx, .dy = dy})[0];
  };
  EXPECT_EQ(level({4, 0}, {0, 4}), 2);
  EXPECT_NEAR(level({4, 4}, {}), std::log2(4 + 4 * 11 / 32.0), 1 / 256.0);
  EXPECT_NEAR(level({4, 0}, {4, 0}), std::log2(4 * 1.375), 1 / 256.0);
}

TEST(NvidiaModel, ACubesGradientIsAChordAndNoTangent) {
  // From the middle of +Z to (0.125, 0, 0.5), which meets the face 8 texels along. The tangent
  // is 4.
  const Coordinate at{.at = {0, 0, 1}, .level_from = LevelFrom::gradients, .dx = {0.125, 0, -0.5}};
  const HostImage levels = level_numbers({64, 64, 1}, ImageType::cube);
  EXPECT_EQ(sample_nvidia(levels, {}, at)[0], 3);
  EXPECT_EQ(sample_ideal(levels, {}, at)[0], 2);
}

TEST(NvidiaModel, ANanCoordinateActsAsZero) {
  EXPECT_EQ(nvidia_at(row_holding({1, 2, 3}), sampler_with(Filter::linear, Address::wrap), NAN), 2);
}

TEST(NvidiaModel, GatherRunsAnticlockwiseFromTheRoundedCell) {
  const HostImage image = numbered_image({.extent = {4, 4, 1}});
  EXPECT_THAT(gather_nvidia(image, {}, {{1.2, 2}}, 0), testing::ElementsAre(8, 9, 5, 4));
  EXPECT_THAT(gather_nvidia(image, {}, {{1.499, 2}}, 0), testing::ElementsAre(9, 10, 6, 5));
}

}  // namespace
}  // namespace textune
