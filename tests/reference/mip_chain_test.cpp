#include "reference/mip_chain.hpp"

#include <gmock/gmock.h>

#include "reference/test_images.hpp"

namespace textune {
namespace {

using testing::HasSubstr;
using testing::Optional;

std::vector<double> level_values(const HostImage& image, int level) {
  std::vector<double> values;
  const int step = block_bytes(image.image.format);
  for (std::size_t at = 0; at < image.levels[level].size(); at += step) {
    values.push_back(decode(image.image.format, &image.levels[level][at])[0]);
  }
  return values;
}

TEST(MipChain, AnOddSizeSharesItsMiddleTexelsByArea) {
  const HostImage row = image_holding({.type = ImageType::d1, .extent = {5, 1, 1}, .levels = 3},
                                      {10, 20, 30, 40, 100});
  EXPECT_THAT(level_values(row, 1), testing::ElementsAre(18, 62));
  EXPECT_THAT(level_values(row, 2), testing::ElementsAre(40));
}

TEST(MipChain, DepthShrinksButLayersDoNot) {
  const HostImage cube = numbered_image({.type = ImageType::d3, .extent = {2, 2, 2}, .levels = 2});
  EXPECT_THAT(level_values(cube, 1), testing::ElementsAre(3.5));
  const HostImage stack =
      numbered_image({.type = ImageType::d2_array, .extent = {2, 2, 1}, .layers = 2, .levels = 2});
  EXPECT_THAT(level_values(stack, 1), testing::ElementsAre(1.5, 5.5));
}

TEST(MipChain, SrgbIsAveragedAsLight) {
  const HostImage row = image_holding(
      {.type = ImageType::d1, .extent = {2, 1, 1}, .levels = 2, .format = {Scalar::srgb8}}, {0, 1});
  EXPECT_EQ(row.levels[1], Bytes{std::byte{188}});
}

TEST(JudgeLevels, AcceptsEitherRoundingOfATieAndNothingElse) {
  HostImage row = image_holding(
      {.type = ImageType::d1, .extent = {2, 1, 1}, .levels = 2, .format = {Scalar::u8}}, {10, 11});
  for (const int code : {9, 10, 11, 12}) {
    row.levels[1][0] = static_cast<std::byte>(code);
    EXPECT_EQ(judge_levels(row).has_value(), code == 9 || code == 12) << code;
  }
}

TEST(JudgeLevels, FindsOneWrongRowOrColumnOfALargeLevel) {
  const HostImage good =
      noise_image({.extent = {701, 600, 1}, .levels = 2, .format = {Scalar::unorm8}});
  EXPECT_EQ(judge_levels(good), std::nullopt);
  HostImage bad = good;
  std::fill_n(&bad.levels[1][std::size_t{350} * 123], 350, std::byte{});
  EXPECT_THAT(judge_levels(bad), Optional(HasSubstr("mip level 1, texel (0, 123, 0)")));
  bad = good;
  for (int y = 0; y < 300; ++y) bad.levels[1][350 * y + 77] = {};
  EXPECT_THAT(judge_levels(bad), Optional(HasSubstr("mip level 1, texel (77, ")));
}

}  // namespace
}  // namespace textune
