#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <functional>
#include <iostream>

#include "space/problem_defaults.hpp"
#include "space/problem_meaning.hpp"
#include "spec/problem_json.hpp"
#include "spec/spec_text.hpp"

namespace textune {
namespace {

template <class Value>
Value any_of_these(const std::vector<Value>& values) {
  return values[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, values.size()))];
}

template <class Enum>
Enum any_enum() {
  return any_of_these(all_of<Enum>());
}

bool either() { return any_of_these<int>({0, 1}) == 1; }

Image any_image() {
  Image image{.type = any_enum<ImageType>()};
  for (int axis = 0; axis < dimensions(image.type); ++axis) {
    image.extent[axis] = any_of_these<std::int64_t>({1, 2, 7, 129});
  }
  if (is_cube(image.type)) image.extent[1] = image.extent[0];
  if (has_layers(image.type)) image.layers = any_of_these<std::int64_t>({1, 5});
  if (image.type != ImageType::d1_buffer && either()) image.levels = full_levels(image.extent);
  image.format = format_of(any_enum<Scalar>(), any_of_these<int>({1, 2, 3, 4, 9}));
  if (dimensions(image.type) == 1 && traits(image.format.scalar).is_compressed()) image.format = {};
  image.offset = any_of_these<std::int64_t>({0, 0, 24});
  if (dimensions(image.type) > 1 && either()) image.row_pitch = 16384;
  if (image.type == ImageType::d3 && either()) image.slice_pitch = 1 << 22;
  if (traits(image.format.scalar).is_compressed()) return image;
  if (image.type == ImageType::d2 && image.row_pitch == 0 && either()) image.strides = {72, 16384};
  return image;
}

Sampler any_sampler(int axes) {
  const std::vector<double> numbers{0, 0.1, 1.0 / 3, 2, 1e-7};
  Sampler sampler{.mip_filter = either() ? Filter::point : Filter::linear,
                  .normalized = either(),
                  .centre = either() ? 0.5 : 0,
                  .anisotropy = any_of_these<int>({1, 3, 16}),
                  .lod_bias = any_of_these(numbers) - 1,
                  .min_lod = any_of_these(numbers),
                  .max_lod = any_of_these<double>({2, 1000}),
                  .seamless = either()};
  for (int axis = 0; axis < 3; ++axis) {
    sampler.address[axis] = axis < axes ? any_enum<Address>() : sampler.address[axis - 1];
    sampler.filter[axis] = axis < axes ? any_enum<Filter>() : sampler.filter[axis - 1];
  }
  for (double& channel : sampler.border) channel = any_of_these(numbers);
  return sampler;
}

Problem any_problem() {
  Problem problem = problem_in(R"({"pattern": "warp"})");
  problem.inputs.resize(any_of_these<std::size_t>({1, 1, 2}));
  for (Input& input : problem.inputs) {
    input.image = any_image();
    input.sampler = any_sampler(dimensions(input.image.type));
  }
  // The first name sorts last, to show that the order survives.
  if (problem.inputs.size() > 1) problem.inputs[0].name = "volume";
  problem.pattern.parameters["angle"] = any_of_these<double>({30, -0.1, 1.0 / 7});
  if (either()) problem.pattern.parameters["shift"] = std::vector{0.25, -1e-9};
  const Image& first = problem.inputs[0].image;
  problem.output = {either() ? level_box(first) : Extent{3, either() ? 1 : 2, either() ? 1 : 4},
                    either() || traits(first.format.scalar).is_encoded()
                        ? default_output_format(first.format)
                        : first.format};
  if (either()) problem.max_error = any_of_these<double>({0, 0.004});
  if (either()) problem.reuse = 20;
  if (either()) problem.max_extra_bytes = 0;
  if (either()) {
    problem.baseline =
        Pins{{"block", "8x4x1"}, {"image.storage", "array"}, {"outputs_per_thread", "2"}};
  }
  problem.source = any_enum<Source>();
  problem.cache = any_enum<Cache>();
  problem.fixed_sizes = either();
  problem.seed = any_of_these<std::uint64_t>({0, 1, (1ULL << 63) - 1});
  return problem;
}

template <class Property>
void check_seeded(const Property& property) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = 300;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
  if (result.template is<rc::detail::SuccessResult>()) return;
  rc::detail::printResultMessage(result, std::cerr);
  ADD_FAILURE();
}

TEST(ProblemJson, SurvivesPrintingAndParsing) {
  check_seeded([] {
    const Problem problem = any_problem();
    RC_LOG() << to_json_text(problem);
    RC_ASSERT(parse_problem(to_json_text(problem)) == problem);
  });
}

TEST(ProblemJson, IsASpecOfThatOneProblemOnAnyDevice) {
  check_seeded([] {
    Problem problem = any_problem();
    problem.inputs.resize(1);  // A pattern reads only one.
    problem.inputs[0].name = "image";
    const DeviceInfo gpu = invented_gpu(132, 80, 50);
    RC_LOG() << to_json_text(problem);
    RC_ASSERT(problems_in(to_json_text(problem), &gpu)[0].problem == problem);
  });
}

TEST(ProblemJson, OpensNoFile) {
  Problem problem = problem_in(R"({"pattern": "remap"})");
  problem.inputs[0].data = {"/no/such/\"folder\"/é.npy"};
  problem.pattern.parameters["map"] = std::string("/no/such/map.npy");
  EXPECT_EQ(parse_problem(to_json_text(problem)), problem);
}

/// Problems that differ in one part are the likeliest to share an id by mistake.
TEST(ProblemId, IsEqualExactlyWhereTheMeaningIs) {
  check_seeded([] {
    const Problem a = any_problem();
    const Problem other = any_problem();
    Problem b = a;
    Sampler& sampler = b.inputs.back().sampler;
    const Sampler& others = other.inputs.back().sampler;
    const std::vector<std::function<void()>> changes{
        [&] { b.inputs.back().image = other.inputs.back().image; },
        [&] { sampler.address = others.address; },
        [&] { sampler.filter = others.filter; },
        [&] { sampler.border = others.border; },
        [&] { sampler.anisotropy = others.anisotropy, sampler.seamless = others.seamless; },
        [&] { sampler.min_lod = others.min_lod, sampler.centre = others.centre; },
        [&] { b.pattern = other.pattern; },
        [&] { b.output.box = other.output.box; },
        [&] { b.max_error = other.max_error, b.baseline = other.baseline; }};
    for (const auto& change : changes) {
      // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `change` alters b.
      const Problem before = b;
      change();
      RC_ASSERT((problem_id(before) == problem_id(b)) ==
                (meaning_fingerprint(before) == meaning_fingerprint(b)));
    }
  });
}

TEST(ProblemId, LeavesOutDefaultsAndFolders) {
  Problem problem = problem_in(R"({"image": {"extent": [1024, 768], "format": "unorm8x4"},
      "sampler": {"address": "wrap", "filter": "linear", "normalized": true},
      "pattern": {"name": "warp", "angle": 45, "scale": 1}, "max_error": 0.004, "seed": 1})");
  problem.inputs[0].data = {"/home/user/my scan.png"};
  EXPECT_EQ(problem_id(problem),
            "warp/2d/1024x768/unorm8x4/data=my%20scan.png/address=wrap/normalized/angle=45/"
            "max_error=0.004");
}

}  // namespace
}  // namespace textune
