#include "model/source_layout.hpp"

#include <gmock/gmock.h>

#include "model/error.hpp"
#include "model/nd_layout.hpp"

namespace textune {
namespace {

constexpr Format rgb_floats{Scalar::f32, 3};

void expect_refusal(const Image& image, const std::string& cause) {
  EXPECT_THAT([&] { source_layout(image); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
}

TEST(SourceLayout, PitchesAndOffsetAddUp) {
  const SourceLayout layout = source_layout({.type = ImageType::d3,
                                             .extent = {5, 4, 3},
                                             .format = rgb_floats,
                                             .row_pitch = 64,
                                             .slice_pitch = 320,
                                             .offset = 16});
  EXPECT_EQ(byte_offset(layout, {1, 2, 2}, 1), 16 + 12 + 2 * 64 + 2 * 320 + 4);
  EXPECT_EQ(layout.size_bytes, 16 + 3 * 320);
}

TEST(SourceLayout, APitchStridesAndADescriptorOfTheSameMemoryAgree) {
  const Image plain{.extent = {129, 7, 1}, .format = rgb_floats};
  Image pitched = plain;
  pitched.row_pitch = 1568;
  Image strided = plain;
  strided.strides = {1568, 12, 4};
  Image described = plain;
  described.layout = R"(["row" 1 to 7 sb 20]["col" 1 to 129] 12)";
  EXPECT_EQ(source_layout(strided), source_layout(pitched));
  EXPECT_EQ(source_layout(described), source_layout(pitched));
}

TEST(SourceLayout, NegativeStridesStartFromTheFarEnd) {
  Image flipped{.extent = {5, 4, 1}, .strides = {-20, 4}};  // NumPy's a[::-1]
  EXPECT_EQ(byte_offset(source_layout(flipped), {0, 0, 0}), 60);
  EXPECT_EQ(byte_offset(source_layout(flipped), {1, 3, 0}), 4);
  flipped.offset = 60;
  EXPECT_EQ(source_layout(flipped).size_bytes, 80);
  flipped.offset = 20;
  expect_refusal(flipped, "the 60 bytes that negative strides reach back");
}

TEST(SourceLayout, CubesAndFacesMayHaveStridesOfTheirOwn) {
  const SourceLayout layout = source_layout({.type = ImageType::cube_array,
                                             .extent = {2, 2, 1},
                                             .layers = 3,
                                             .strides = {128, 16, 8, 4}});
  EXPECT_EQ(byte_offset(layout, {1, 1, 2 * 6 + 5}), 2 * 128 + 5 * 16 + 8 + 4);
}

TEST(SourceLayout, TexelZeroHasTheSmallestLabelAndGroupsLieEndToEnd) {
  const SourceLayout layout =
      source_layout({.type = ImageType::d3,
                     .extent = {10, 8, 4},
                     .format = {Scalar::f16},
                     .layout = R"(["z" 0 to 3 gb 1]["y" 7 to 0 gb 4 sb 16]["x" 0 to 18 by 2])"});
  EXPECT_EQ(byte_offset(layout, {3, 1, 2}), 5 * 144 + 78);
  EXPECT_EQ(layout.size_bytes, 1152);
}

TEST(SourceLayout, NamesDecideTheAxesAndOtherwiseTheOrderDoes) {
  const auto shape = [](const char* text) { return read_nd_layout(text, std::nullopt).shape; };
  EXPECT_EQ(shape("['lat' 1 to 3]['lon' 1 to 5]").extent, (Extent{5, 3, 1}));
  EXPECT_EQ(shape("['X' 1 to 3]['Y' 1 to 5]").extent, (Extent{3, 5, 1}));
  EXPECT_EQ(shape("['a' 1 to 2]['b' 1 to 5]['c' 1 to 3]").extent, (Extent{3, 5, 2}));
  const ImageShape planar = shape("['band' 1 to 3]['lat' 1 to 4]['lon' 1 to 5]");
  EXPECT_EQ(planar.type, ImageType::d2);
  EXPECT_EQ(planar.extent, (Extent{5, 4, 1}));
  EXPECT_EQ(planar.channels, 3);
}

TEST(SourceLayout, RefusalsGiveTheKeyTheValueAndTheLimit) {
  const Extent small{5, 4, 1};
  expect_refusal({.extent = small, .row_pitch = 19}, "image.row_pitch: 19 is less than the 20");
  expect_refusal({.type = ImageType::d3, .extent = {5, 4, 2}, .row_pitch = 32, .slice_pitch = 80},
                 "image.slice_pitch: 80 is less than the 128");
  expect_refusal({.extent = small, .slice_pitch = 80}, "not used by a 2d image");
  expect_refusal({.extent = small, .offset = -4}, "image.offset: -4");
  expect_refusal({.extent = small, .strides = {5, 1}}, "1 makes texels overlap");
  expect_refusal({.extent = small, .strides = {0, 4}}, "0 makes texels overlap");
  expect_refusal({.extent = small, .strides = {4}}, "1 strides don't suit a 2d image");
  expect_refusal({.extent = small, .row_pitch = 20, .strides = {20, 4}}, "keep one");
  expect_refusal({.extent = small, .layout = "['y' 1 to 5]['x' 1 to 4]"}, "describes 4 x 5 x 1");
  expect_refusal({.extent = small, .layout = "['y' 1 to 4]['x' 1 to 5] 2"}, "have 2 bytes");
  expect_refusal({.extent = {1LL << 31, 1LL << 31, 1}}, "overflows");
}

}  // namespace
}  // namespace textune
