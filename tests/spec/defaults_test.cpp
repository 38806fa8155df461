#include <fmt/format.h>
#include <gmock/gmock.h>

#include "model/error.hpp"
#include "spec/spec_text.hpp"

namespace textune {
namespace {

using testing::ElementsAre;

TEST(Defaults, TheTypeFollowsTheExtentTheLayersAndThePattern) {
  using enum ImageType;
  EXPECT_EQ(input_in(R"({"image": {"extent": [8]}})").image.type, d1);
  EXPECT_EQ(input_in(R"({"image": {"extent": 8}})").image.type, d2);
  EXPECT_EQ(input_in(R"({"image": {"extent": [8, 8, 1]}})").image.type, d3);
  EXPECT_EQ(input_in(R"({"image": {"extent": [8], "layers": 2}})").image.type, d1_array);
  EXPECT_EQ(input_in(R"({"image": {"extent": [8, 8]}, "pattern": "patch"})").image.type, d2_array);
  EXPECT_EQ(input_in(R"({"image": {"extent": 8}, "pattern": "raymarch"})").image.extent,
            (Extent{8, 8, 8}));
}

TEST(Defaults, ThePatternShowsWhatTheSpecSets) {
  EXPECT_EQ(problem_in("{}").pattern.name, "stream");
  EXPECT_EQ(problem_in(R"({"sampler": {"filter": "cubic"}})").pattern.name, "warp");
  EXPECT_EQ(problem_in(R"({"image": {"levels": "full"}})").pattern.name, "footprint");
  EXPECT_EQ(problem_in(R"({"pattern": {"angle": 5}})").pattern.name, "warp");
  EXPECT_EQ(problem_in(R"({"pattern": {"radius": 2}})").pattern.name, "stencil");
  for (const std::string_view type : names_of(ImageType{})) {
    EXPECT_NO_THROW(problems_in(
        fmt::format(R"({{"image": {{"type": "{}"}}, "sampler": {{"anisotropy": 4}}}})", type)));
  }
}

TEST(Defaults, LevelsHalveRoundingDownToOne) {
  EXPECT_EQ(input_in(R"({"image": {"extent": [129, 7], "levels": "full"}})").image.levels, 8);
}

TEST(Defaults, ALayoutSuppliesTheImage) {
  const Image image =
      input_in(R"({"image": {"layout": "[\"y\" 1 to 100 sb 68][\"x\" 1 to 101 sb 8] 4"}})").image;
  EXPECT_EQ(image.extent, (Extent{101, 100, 1}));
  EXPECT_EQ(to_string(image.format), "f32");
}

TEST(Layout, MayBeGivenAndSweptFieldByField) {
  const SpecProblems problems =
      problems_in(R"({"image": {"layout": {"element_size": 4, "dimensions": [
      {"name": "y", "start": 7, "end": 0, "grouping": 4, "separation": {"sweep": [0, 16]}},
      {"name": "x", "end": 18, "granularity": 2}]}}})");
  ASSERT_EQ(problems.size(), 2);
  EXPECT_EQ(
      problems[1].problem,
      problem_in(R"({"image": {"layout": "[\"y\" 7 to 0 gb 4 sb 16][\"x\" 0 to 18 by 2] 4"}})"));
}

TEST(Defaults, TheOutputKeepsTheChannelsAndTheLayers) {
  const std::string image = R"("image": {"extent": [8, 8], "layers": 3, "format": "unorm8x4"})";
  EXPECT_EQ(problem_in("{" + image + "}").output, (Output{{8, 8, 3}, {Scalar::f32, 4}}));
  EXPECT_EQ(problem_in("{" + image + R"(, "output": {"extent": [4, 2], "format": "u8"}})").output,
            (Output{{4, 2, 3}, {Scalar::u8, 4}}));
}

TEST(Defaults, SizesFollowTheDevice) {
  const DeviceInfo small = invented_gpu(14, 4, 1);
  const DeviceInfo large = invented_gpu(132, 80, 50);
  const std::string spec = R"({"pattern": "warp"})";
  EXPECT_THAT(ids_in(spec), ElementsAre("warp/2d/512x512/f32"));
  EXPECT_THAT(ids_in(spec, &small), ElementsAre("warp/2d/2048x2048/f32"));
  EXPECT_THAT(ids_in(spec, &large), ElementsAre("warp/2d/4096x4096/f32"));
}

TEST(Defaults, AProblemPastTheDevicesMemoryIsRefusedWithBothSizes) {
  const DeviceInfo small = invented_gpu(14, 4, 1);
  EXPECT_THAT([&] { problems_in(R"({"image": {"extent": [32768, 32768]}})", &small); },
              testing::ThrowsMessage<InputError>(
                  testing::ContainsRegex("image.extent.*8192 MiB.*limit of 4096 MiB")));
}

TEST(Suites, FitEveryKindOfDevice) {
  const DeviceInfo small = invented_gpu(5, 2, 1);
  const DeviceInfo large = invented_gpu(132, 80, 50);
  EXPECT_THAT(suite_names(), testing::UnorderedElementsAre(
                                 "quick", "formats", "address", "filter", "mipmap", "anisotropy",
                                 "layouts", "working-set", "compression", "standard"));
  for (const std::string& name : suite_names()) {
    for (const DeviceInfo* device : {&small, &large}) {
      EXPECT_GT(Spec::load(name).problems(device).size(), 1) << name;
    }
  }
}

TEST(Suites, TheWorkingSetRunsFromInsideL1ToWellPastL2) {
  const DeviceInfo gpu = invented_gpu(132, 80, 50);
  const SpecProblems problems = Spec::load("working-set").problems(&gpu);
  const auto bytes = [&](std::size_t i) {
    return 4 * volume(problems[i].problem.inputs[0].image.extent);
  };
  EXPECT_LE(bytes(0), 16 << 10);
  EXPECT_GE(bytes(problems.size() - 1), 4 * gpu.l2_bytes);
}

TEST(ChannelFormat, IsReadAsItsBitsItsKindAndTheSamplersFlags) {
  const auto format = [](const std::string& descriptor, const std::string& flags = "") {
    return to_string(
        input_in(R"({"image": {"format": )" + descriptor + R"(}, "sampler": {)" + flags + "}}")
            .image.format);
  };
  const std::string two_bytes = R"({"x": 8, "y": 8, "z": 0, "w": 0, "f": "unsigned"})";
  EXPECT_EQ(format(two_bytes), "u8x2");
  EXPECT_EQ(format(two_bytes, R"("read_as_integer": false)"), "unorm8x2");
  EXPECT_EQ(format(two_bytes, R"("readMode": "cudaReadModeNormalizedFloat", "sRGB": 1)"),
            "srgb8x2");
  EXPECT_EQ(format(R"("snorm16x4")", R"("read_as_integer": true)"), "i16x4");
  EXPECT_EQ(format(R"({"x": 16, "f": "cudaChannelFormatKindFloat"})"), "f16");
  EXPECT_EQ(format(R"({"x": 10, "y": 10, "z": 10, "w": 2, "f": "unsigned"})"), "rgb10a2");
}

}  // namespace
}  // namespace textune
