#include <gmock/gmock.h>

#include "reference/judge.hpp"
#include "reference/sampler.hpp"
#include "reference/test_images.hpp"

namespace textune {
namespace {

/// A problem, and the output that the NVIDIA model gives for it.
class JudgedOutput {
 public:
  JudgedOutput(const std::string& pattern, const Image& image, const Output& output)
      : problem_{.inputs = {{.image = image}}, .pattern = {pattern}, .output = output},
        data_{.inputs = {noise_image(image)}},
        model_(pattern_model(problem_, data_)),
        expected_(problem_, data_.inputs[0], model_) {}

  /// With each fetch moved by `shift` texels in x.
  [[nodiscard]] Bytes computed(double shift = 0) const {
    const Extent& box = problem_.output.box;
    const int step = block_bytes(problem_.output.format);
    Bytes output(volume(box) * step);
    for (std::int64_t n = 0; n < volume(box); ++n) {
      Texel sum{};
      for (Tap tap : model_.taps({n % box[0], n / box[0] % box[1], n / box[0] / box[1]})) {
        tap.coordinate.at[0] += shift;
        const Texel value = sample_nvidia(data_.inputs[0], {}, tap.coordinate);
        for (int c = 0; c < 4; ++c) sum[c] += tap.weight * value[c];
      }
      encode(problem_.output.format, sum, &output[n * step]);
    }
    return output;
  }

  std::optional<std::string> judge(const Bytes& output) {
    const Scalar stored = problem_.inputs[0].image.format.scalar;
    return expected_.judge({.hardware_filter = true, .weight_bits = 8, .stored = stored}, output)
        .wrong;
  }

  [[nodiscard]] const ExpectedOutput& expected() const { return expected_; }

 private:
  Problem problem_;
  ProblemData data_;
  PatternModel model_;
  ExpectedOutput expected_;
};

TEST(ExpectedOutput, FindsAnyOneWrongRowOrColumn) {
  constexpr std::size_t width = 130;
  constexpr std::size_t height = 101;
  JudgedOutput warp("warp", {.extent = {width, height, 1}}, {{width, height, 1}});
  const Bytes good = warp.computed();
  ASSERT_EQ(warp.judge(good), std::nullopt);
  for (std::size_t row = 0; row < height; row += 4) {
    Bytes bad = good;
    std::fill_n(&bad[row * width * 4], width * 4, std::byte{});
    EXPECT_TRUE(warp.judge(bad)) << "row " << row;
  }
  for (std::size_t column = 0; column < width; column += 3) {
    Bytes bad = good;
    for (std::size_t y = 0; y < height; ++y)
      std::fill_n(&bad[(y * width + column) * 4], 4, std::byte{});
    EXPECT_TRUE(warp.judge(bad)) << "column " << column;
  }
}

TEST(ExpectedOutput, FindsSwappedChannels) {
  const Format format{Scalar::unorm8, 4};
  JudgedOutput copy("stream", {.extent = {16, 16, 1}, .format = format}, {{16, 16, 1}, format});
  Bytes output = copy.computed();
  ASSERT_EQ(copy.judge(output), std::nullopt);
  for (std::size_t at = 0; at < output.size(); at += 4) std::swap(output[at + 1], output[at + 2]);
  EXPECT_THAT(copy.judge(output), testing::Optional(testing::HasSubstr("channel 1")));
}

TEST(ExpectedOutput, IntegerOutputsRoundAndSaturate) {
  JudgedOutput warp("warp", {.extent = {40, 30, 1}, .format = {Scalar::u8}},
                    {{40, 30, 1}, {Scalar::i8}});
  Bytes output = warp.computed();
  EXPECT_EQ(warp.judge(output), std::nullopt);
  std::ranges::replace(output, std::byte{127}, std::byte{126});
  EXPECT_TRUE(warp.judge(output));
}

TEST(ExpectedOutput, FindsAShiftInASumOfManyFetches) {
  JudgedOutput scan("backproject",
                    {.type = ImageType::d2_array, .extent = {24, 8, 1}, .layers = 360},
                    {{8, 8, 4}});
  EXPECT_EQ(scan.judge(scan.computed()), std::nullopt);
  EXPECT_THAT(scan.judge(scan.computed(0.5)),
              testing::Optional(testing::HasSubstr("a shift by (0.5, 0) texels")));
}

TEST(ExpectedOutput, CountsTheFetchesThatFallOutside) {
  // A square turned by 30 degrees keeps 2 / (1 + sin 30 + cos 30) of itself.
  const JudgedOutput warp("warp", {.extent = {200, 200, 1}}, {{200, 200, 1}});
  EXPECT_NEAR(warp.expected().outside_share(), 1 - 2 / (1.5 + 0.8660254), 0.03);
}

}  // namespace
}  // namespace textune
