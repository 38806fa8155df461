#include <gmock/gmock.h>

#include "model/error.hpp"
#include "spec/spec_text.hpp"

namespace textune {
namespace {

using testing::ElementsAre;

std::vector<double> angles_in(const std::string& sweep, const std::string& more = "") {
  std::vector<double> angles;
  for (const SpecProblem& each : problems_in(R"({"pattern": {"name": "warp", "angle": {"sweep": )" +
                                             sweep + "}}" + more + "}")) {
    angles.push_back(each.problem.pattern.number("angle"));
  }
  return angles;
}

TEST(Sweep, MultipliesAxesWithTheImageSlowestWhateverTheOrderOfKeys) {
  EXPECT_THAT(ids_in(R"({"pattern": "warp", "sampler": {"filter": {"sweep": ["point", "linear"]}},
                         "image": {"extent": [8, 4], "format": {"sweep": ["u8", "f16x4"]}}})"),
              ElementsAre("warp/2d/8x4/u8/filter=point", "warp/2d/8x4/u8",
                          "warp/2d/8x4/f16x4/filter=point", "warp/2d/8x4/f16x4"));
}

TEST(Sweep, OfObjectsMovesAxesTogetherAndNests) {
  EXPECT_THAT(ids_in(R"({"image": {"sweep": [{"extent": [8, {"sweep": [2, 4]}]},
                                             {"extent": [2, 2, 2], "format": "u8"}]}})"),
              ElementsAre("stream/2d/8x2/f32", "stream/2d/8x4/f32", "stream/3d/2x2x2/u8"));
}

TEST(Sweep, RangesIncludeTheirEndAndGiveRoundValues) {
  EXPECT_THAT(angles_in(R"({"from": 0, "to": 0.3, "step": 0.1})"), ElementsAre(0, 0.1, 0.2, 0.3));
  EXPECT_THAT(angles_in(R"({"from": 0.3, "to": -0.1, "step": -0.1})"),
              ElementsAre(0.3, 0.2, 0.1, 0, -0.1));
  EXPECT_THAT(angles_in(R"({"from": 1, "to": 3.5})"), ElementsAre(1, 2, 3));
  EXPECT_THAT(angles_in(R"({"from": 0.1, "to": 100, "factor": 10})"), ElementsAre(0.1, 1, 10, 100));
}

TEST(Sweep, TooLongToKeepGivesTheSameProblems) {
  const SpecProblems problems = problems_in(R"({"image": {"extent":
      [{"sweep": {"from": 1, "to": 300}}, {"sweep": {"from": 1, "to": 200}}]},
      "constraints": "width == 7 * height"})");
  ASSERT_EQ(problems.size(), 42);  // 7 * 42 = 294
  EXPECT_EQ(problems.filtered(), 60'000 - 42);
  EXPECT_EQ(problems[41].problem.inputs[0].image.extent, (Extent{294, 42, 1}));
}

TEST(Constraint, ComparesNumbersAndNames) {
  const std::string range = R"({"from": 0, "to": 9})";
  EXPECT_THAT(angles_in(range, R"(, "constraints": ["angle % 3 == 0", "pattern.angle > 0"])"),
              ElementsAre(3, 6, 9));
  EXPECT_THAT(
      angles_in(range, R"(, "constraints": "!(angle > 0) or angle == 9 and filter == 'Linear'")"),
      ElementsAre(0, 9));
  EXPECT_THAT(angles_in(range, R"(, "constraints": "format != 'f32x1' || angle < 1")"),
              ElementsAre(0));
}

TEST(Constraint, RulesOutCombinationsThatWouldBeRefused) {
  const std::string image = R"("image": {"type": {"sweep": ["2d", "2d_array"]}, "extent": 4,
                                         "layers": {"sweep": [1, 3]}})";
  EXPECT_THROW(problems_in("{" + image + "}"), InputError);
  EXPECT_EQ(problems_in("{" + image + R"(, "constraints": "type != '2d' || layers == 1"})").size(),
            3);
}

TEST(Constraint, PassesOverProblemsThatLackWhatItNames) {
  EXPECT_THAT(ids_in(R"({"image": {"extent": 4}, "constraints": "angle < 20",
      "pattern": {"name": {"sweep": ["stream", "warp"]}, "angle": {"sweep": [10, 20]}}})"),
              ElementsAre("stream/2d/4x4/f32", "warp/2d/4x4/f32/angle=10"));
}

TEST(Repeats, SettingsThatCannotMatterDoNotMultiplyTheWork) {
  const SpecProblems problems = problems_in(R"({"pattern": "warp", "sampler": {
      "address": ["wrap", "clamp", {"sweep": ["wrap", "border"]}], "lod_bias": {"sweep": [0, 1]},
      "mip_filter": {"sweep": ["point", "linear"]}, "anisotropy": {"sweep": [4, 1]},
      "border": {"sweep": [0, 1]}, "seamless": {"sweep": [false, true]}}})");
  EXPECT_EQ(problems.size(), 1);
  EXPECT_EQ(problems.repeated(), 63);
  EXPECT_EQ(problems[0].problem.inputs[0].sampler.anisotropy, 4);  // `sample` may yet use it.
}

TEST(Repeats, TheSameSettingsCountWhereTheyMatter) {
  EXPECT_EQ(problems_in(R"({"image": {"type": "3d"}, "pattern": "footprint", "sampler": {
      "address": ["border", "clamp", {"sweep": ["wrap", "border"]}], "lod_bias": {"sweep": [0, 1]},
      "mip_filter": {"sweep": ["point", "linear"]}, "anisotropy": {"sweep": [4, 1]},
      "border": {"sweep": [0, 1]}}})")
                .size(),
            32);
}

TEST(Variant, SweepsExpandIntoPinsAndNotIntoProblems) {
  const SpecProblems problems = problems_in(R"({"variant": {"block": [{"sweep": [8, 16]}, 4],
      "inputs": {"image": {"storage": "Array"}}}})");
  ASSERT_EQ(problems.size(), 1);
  EXPECT_THAT(problems[0].pins, ElementsAre(Pins{{"block", "8x4x1"}, {"image.storage", "array"}},
                                            Pins{{"block", "16x4x1"}, {"image.storage", "array"}}));
}

TEST(Variant, ARepeatedProblemKeepsTheVariantsOfEach) {
  const SpecProblems problems = problems_in(R"([{"variant": {"storage": "array"}},
      {"variant": {"storage": {"sweep": ["array", "global"]}}}])");
  ASSERT_EQ(problems.size(), 1);
  EXPECT_THAT(problems[0].pins,
              ElementsAre(Pins{{"storage", "array"}}, Pins{{"storage", "global"}}));
}

TEST(Variant, TheSamplersTrilinearFlagPinsTheTextureAndKeepsItsTwin) {
  const SpecProblems problems = problems_in(
      R"({"pattern": "footprint", "sampler": {"trilinear_optimisation": {"sweep": [true, false]}}})");
  ASSERT_EQ(problems.size(), 1);
  EXPECT_THAT(problems[0].pins,
              ElementsAre(Pins{{"storage", "global"}},
                          Pins{{"storage", "mipmapped"}, {"trilinear_optimisation", "true"}},
                          Pins{{"storage", "mipmapped"}, {"trilinear_optimisation", "false"}}));
}

TEST(Hash, FollowsTheMeaningAndNotTheSpelling) {
  const auto hash = [](const char* text, const std::vector<Override>& flags = {}) {
    return Spec::parse(text, "spec.json", ".", flags).hash();
  };
  const std::string plain = hash(R"({"image": {"format": "f32"}, "reuse": 2})");
  EXPECT_EQ(hash(R"({"Reuse": 2.0, /* twice */ "image": {"format": "float32"}})"), plain);
  EXPECT_EQ(hash(R"({"image": {"format": "f32"}})", {{"reuse", "2", "--reuse"}}), plain);
  EXPECT_NE(hash(R"({"image": {"format": "f32"}, "seed": 2})"), plain);
  EXPECT_NE(hash(R"({"image": {"format": "f16"}, "reuse": 2})"), plain);
}

}  // namespace
}  // namespace textune
