#include "reference/pattern_model.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "model/error.hpp"
#include "reference/patterns/rounded.hpp"

namespace textune {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;
using Numbers = std::vector<double>;

struct PatternCase {
  Problem problem;
  ProblemData data;

  PatternCase(const Pattern& pattern, const Image& image,
              const std::map<std::string, Table>& tables = {})
      : problem{.inputs = {{.image = image}}, .pattern = pattern}, data{.tables = tables} {
    TableShapes shapes;
    for (const auto& [key, table] : tables) {
      shapes[key] = table.shape;
      problem.pattern.parameters[key] = key + ".npy";
    }
    problem.output.box = default_output_box(problem, shapes);
  }

  Sampler& sampler() { return problem.inputs[0].sampler; }
  [[nodiscard]] std::vector<Tap> taps(const Extent& at) const {
    return pattern_model(problem, data).taps(at);
  }
  [[nodiscard]] std::array<double, 3> first(const Extent& at) const {
    return taps(at).at(0).coordinate.at;
  }
  [[nodiscard]] double total_weight(const Extent& at) const {
    double sum = 0;
    for (const Tap& tap : taps(at)) sum += tap.weight;
    return sum;
  }
  [[nodiscard]] std::string refusal() const {
    try {
      pattern_model(problem, data);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }
};

auto is_at(double x, double y, double z = 0) {
  return Pointwise(DoubleNear(1e-5), std::array{x, y, z});
}

Table counting(const std::vector<std::int64_t>& shape) {
  Table table{shape, Numbers(std::accumulate(shape.begin(), shape.end(), 1L, std::multiplies()))};
  std::iota(table.values.begin(), table.values.end(), 0);
  return table;
}

const Image picture{.extent = {8, 4, 1}};
const Image cube{.type = ImageType::cube, .extent = {4, 4, 1}};
const Image block{.type = ImageType::d3, .extent = {8, 4, 6}};

TEST(Stream, ReadsEachFaceOfACubeThroughItsTexelCentres) {
  const PatternCase stream({"stream"}, cube);
  EXPECT_THAT(stream.first({0, 0, 0}), is_at(1, 0.75, 0.75));
  EXPECT_THAT(stream.first({3, 0, 2}), is_at(0.75, 1, -0.75));
  EXPECT_THAT(stream.first({3, 3, 5}), is_at(-0.75, -0.75, -1));
}

TEST(Stencil, HasTheTapsOfItsShape) {
  EXPECT_EQ(PatternCase({"stencil", {{"radius", 2.0}}}, block).taps({}).size(), 125);
  const PatternCase star({"stencil", {{"radius", 2.0}, {"shape", "star"}, {"dilation", 3.0}}},
                         block);
  EXPECT_EQ(star.taps({}).size(), 13);
  EXPECT_THAT(star.taps({}).back().coordinate.at, is_at(0.5, 0.5, 6.5));
  EXPECT_NEAR(star.total_weight({}), 1, 1e-12);
}

TEST(Stencil, FiltersOnlyWhenShifted) {
  EXPECT_TRUE(pattern_reads_texels(PatternCase({"stencil"}, picture).problem));
  const PatternCase shifted({"stencil", {{"shift", Numbers{0.25, -1}}}}, picture);
  EXPECT_FALSE(pattern_reads_texels(shifted.problem));
  EXPECT_THAT(shifted.first({2, 3, 0}), is_at(2.75, 2.5));
}

TEST(Warp, AQuarterTurnLandsExactlyOnTexelCentres) {
  // (0.5, 0.5) is (-3.5, -1.5) from the centre, which turns to (1.5, -3.5).
  const Tap tap = PatternCase({"warp", {{"angle", 90.0}}}, picture).taps({})[0];
  EXPECT_EQ(tap.coordinate.at, (std::array{5.5, -1.5, 0.0}));
  EXPECT_EQ(tap.slack, (std::array{0.0, 0.0, 0.0}));
}

TEST(Warp, TurnsAVolumeAboutItsDiagonal) {
  // A third of a turn takes (x, y, z) = (-3.5, -1.5, -2.5) to (z, x, y).
  EXPECT_THAT(PatternCase({"warp", {{"angle", 120.0}}}, block).first({}), is_at(1.5, -1.5, 1.5));
}

TEST(Warp, ReadsTheSameTexelsInEveryConvention) {
  PatternCase warp({"warp", {{"angle", 90.0}}}, picture);
  warp.sampler().centre = 0;
  EXPECT_THAT(warp.first({}), is_at(5, -2));
  warp.sampler().normalized = true;
  EXPECT_THAT(warp.first({}), is_at(5.0 / 8, -2.0 / 4));
}

TEST(Warp, TakesAMatrixInTheSamplersConvention) {
  PatternCase warp({"warp", {{"matrix", Numbers{2, 0, 1, 0, 3, 0, 0.5, 0, 1}}}}, picture);
  EXPECT_THAT(warp.first({1, 2, 0}), is_at(4 / 1.75, 7.5 / 1.75));
  warp.sampler().centre = 0;
  EXPECT_THAT(warp.first({1, 2, 0}), is_at(3 / 1.5, 6 / 1.5));
  EXPECT_FALSE(reach_of(warp.problem));
}

TEST(Warp, ChoosesTheLevelThatItsScaleImplies) {
  const Tap tap =
      PatternCase({"warp", {{"scale", 4.0}}}, {.extent = {8, 8, 1}, .levels = 4}).taps({})[0];
  EXPECT_EQ(tap.coordinate.level_from, LevelFrom::lod);
  EXPECT_EQ(tap.coordinate.lod, 2);
}

TEST(Warp, RefusesAMatrixOfAnotherShape) {
  EXPECT_THAT(PatternCase({"warp", {{"matrix", Numbers(6)}}}, block).refusal(),
              AllOf(HasSubstr("6 numbers"), HasSubstr("(3, 4) or (4, 4)")));
}

TEST(Remap, TakesItsOutputAndCoordinatesFromTheMap) {
  const PatternCase remap({"remap"}, picture, {{"map", counting({3, 5, 2})}});
  EXPECT_EQ(remap.problem.output.box, (Extent{5, 3, 1}));
  EXPECT_THAT(remap.first({1, 2, 0}), is_at(22, 23));
}

TEST(Remap, AddsOffsetsToTheOutputsOwnPlace) {
  const PatternCase remap({"remap", {{"mode", "offsets"}}}, picture,
                          {{"map_x", counting({3, 5})}, {"map_y", counting({3, 5})}});
  EXPECT_THAT(remap.first({1, 2, 0}), is_at(12.5, 13.5));
}

TEST(Remap, SharesOneMapAmongLayers) {
  const PatternCase remap({"remap"},
                          {.type = ImageType::d2_array, .extent = {8, 4, 1}, .layers = 7},
                          {{"map", counting({3, 5, 2})}});
  EXPECT_EQ(remap.problem.output.box, (Extent{5, 3, 7}));
  EXPECT_THAT(remap.first({1, 2, 6}), is_at(22, 23));
  EXPECT_EQ(remap.taps({1, 2, 6})[0].coordinate.layer, 6);
}

TEST(Remap, RefusesAMapWithBothShapes) {
  EXPECT_THAT(PatternCase({"remap"}, picture, {{"map", counting({2, 4, 8})}}).refusal(),
              AllOf(HasSubstr("map.npy has shape (2, 4, 8)"), HasSubstr("needs (4, 8, 2)")));
  EXPECT_THAT(PatternCase({"remap"}, picture, {{"map_x", counting({4, 8})}}).refusal(),
              HasSubstr("map_y"));
}

TEST(Reach, HoldsEveryTap) {
  for (const Pattern& pattern :
       {Pattern{"stream"}, Pattern{"stencil", {{"shift", 0.3}, {"dilation", 2.0}}},
        Pattern{"warp", {{"scale", 1.7}}}, Pattern{"remap", {{"mode", "offsets"}}}}) {
    const PatternCase tested(pattern, block);
    const Reach reach = reach_of(tested.problem).value();
    for (const Tap& tap : tested.taps({7, 1, 4})) {
      for (int axis = 0; axis < 3; ++axis) {
        const auto& m = reach.matrix[axis];
        EXPECT_NEAR(tap.coordinate.at[axis], m[0] * 7.5 + m[1] * 1.5 + m[2] * 4.5 + m[3],
                    reach.margin[axis] + 1e-5)
            << pattern.name;
      }
    }
  }
}

TEST(Lookup, StaysBetweenTheFirstAndLastCentres) {
  for (const char* access : {"uniform", "clustered", "walk"}) {
    const PatternCase lookup({"lookup", {{"access", access}, {"fetches", 2000.0}, {"sigma", 0.1}}},
                             {.type = ImageType::d1, .extent = {100, 1, 1}});
    Numbers places;
    for (const Tap& tap : lookup.taps({5, 0, 0})) places.push_back(tap.coordinate.at[0]);
    EXPECT_NEAR(std::ranges::min(places), 3.5, 3.0001) << access;
    EXPECT_NEAR(std::ranges::max(places), 96.5, 3.0001) << access;
  }
}

TEST(Lookup, ClustersThirtyTwoThreads) {
  const PatternCase lookup({"lookup", {{"access", "clustered"}, {"sigma", 0.01}}},
                           {.type = ImageType::d1, .extent = {1001, 1, 1}});
  for (int x = 33; x < 64; ++x)
    EXPECT_NEAR(lookup.first({x, 0, 0})[0], lookup.first({32, 0, 0})[0], 20);
}

TEST(Backproject, ParallelViewsFollowTheRadonTransform) {
  const PatternCase scan(
      {"backproject", {{"beam", "parallel"}, {"arc", 180.0}, {"view_axis", "y"}}}, block);
  ASSERT_EQ(scan.problem.output.box, (Extent{8, 8, 6}));
  const std::vector<Tap> taps = scan.taps({6, 5, 2});  // (2.5, 1.5) from the axis
  ASSERT_EQ(taps.size(), 4);
  EXPECT_THAT(taps[0].coordinate.at, is_at(6.5, 0.5, 2.5));
  EXPECT_THAT(taps[1].coordinate.at, is_at(4 + 4 / std::sqrt(2), 1.5, 2.5));
  EXPECT_THAT(taps[2].coordinate.at, is_at(5.5, 2.5, 2.5));
}

TEST(Backproject, ProjectsThroughTheUsersMatricesWhateverTheirScale) {
  const Image stack{.type = ImageType::d2_array, .extent = {8, 4, 1}, .layers = 1};
  const Table matrix{{1, 3, 4}, {10, 0, 0, 0, 0, 0, 10, 0, 0, 1, 0, 16}};
  PatternCase scan({"backproject"}, stack, {{"projections", matrix}});
  const Tap tap = scan.taps({2, 0, 1})[0];
  EXPECT_THAT(tap.coordinate.at, is_at(25 / 16.5, 15 / 16.5));
  EXPECT_NEAR(tap.weight, std::pow(20 / 16.5, 2), 1e-6);
  scan.problem.inputs[0].image.layers = 2;
  EXPECT_THAT(scan.refusal(), AllOf(HasSubstr("(1, 3, 4)"), HasSubstr("(2, 3, 4)")));
}

TEST(Raymarch, WeighsARayByItsLengthInTheVolume) {
  PatternCase march({"raymarch", {{"view", "z"}, {"fov", 0.0}, {"step", 0.8}}}, block);
  march.problem.output.box = {8, 4, 1};
  const std::vector<Tap> taps = march.taps({3, 1, 0});
  ASSERT_EQ(taps.size(), 8);
  EXPECT_THAT(taps[1].coordinate.at, is_at(3.5, 1.5, 1.2));
  EXPECT_NEAR(march.total_weight({3, 1, 0}), 6 / std::hypot(8, 4, 6), 1e-6);
  march.problem.pattern.parameters["max_steps"] = 3.0;
  EXPECT_EQ(march.taps({3, 1, 0}).size(), 3);
}

TEST(Patch, VisitsEveryLayerNearThePixel) {
  const PatternCase patch({"patch", {{"radius", 2.0}}},
                          {.type = ImageType::d2_array, .extent = {64, 64, 1}, .layers = 3});
  const std::vector<Tap> taps = patch.taps({32, 32, 0});
  ASSERT_EQ(taps.size(), 75);
  EXPECT_EQ(taps.back().coordinate.layer, 2);
  for (const Tap& tap : taps) EXPECT_NEAR(tap.coordinate.at[0], 32.5, 5);
}

TEST(Footprint, SpacesItsCentresByItsGradients) {
  const PatternCase footprint({"footprint", {{"scale", 2.0}, {"ratio", 4.0}, {"angle", 90.0}}},
                              {.extent = {64, 64, 1}});
  const Coordinate at = footprint.taps({1, 1, 0})[0].coordinate;
  EXPECT_THAT(at.dx, is_at(0, 8));
  EXPECT_THAT(at.dy, is_at(-2, 0));
  EXPECT_THAT(footprint.first({2, 2, 0}), is_at(at.at[0] - 2, at.at[1] + 8));
  EXPECT_EQ(footprint.first({9, 33, 0}), at.at);
}

TEST(Trace, ReplaysEachThreadsRowsInOrder) {
  const Image layers{.type = ImageType::d2_array, .extent = {8, 4, 1}, .layers = 20};
  const PatternCase trace({"trace", {{"level_from", "lod"}}}, layers,
                          {{"coordinates", counting({5, 3, 4})}});
  EXPECT_EQ(trace.problem.output.box, (Extent{5, 1, 1}));
  const std::vector<Tap> taps = trace.taps({1, 0, 0});
  EXPECT_THAT(taps.at(1).coordinate.at, is_at(16, 17));
  EXPECT_EQ(taps.at(1).coordinate.layer, 18);
  EXPECT_EQ(taps.at(1).coordinate.lod, 19);
  EXPECT_EQ(taps.at(2).coordinate.layer, 19);
}

TEST(Trace, RefusesRowsThatFillNoWholeThreads) {
  EXPECT_THAT(
      PatternCase({"trace", {{"fetches", 4.0}}}, picture, {{"coordinates", counting({9, 2})}})
          .refusal(),
      AllOf(HasSubstr("(9, 2)"), HasSubstr("(8, 2)")));
}

TEST(Rounded, BoundsFloat32WithAndWithoutFusing) {
  std::mt19937 generator(1);
  std::uniform_real_distribution<float> random(-1000, 1000);
  for (int i = 0; i < 10000; ++i) {
    const float a = random(generator);
    const float b = random(generator);
    const float c = random(generator);
    const Rounded bound = (Rounded(a) * b + c) / a;
    for (const float actual : {(a * b + c) / a, std::fma(a, b, c) / a}) {
      ASSERT_LE(std::abs(actual - bound.value), bound.slack());
    }
    ASSERT_LE(bound.slack(), 1e-6 * (std::abs(b) + std::abs(c / a)));
  }
}

}  // namespace
}  // namespace textune
