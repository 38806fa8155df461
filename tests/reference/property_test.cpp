#include "reference/arbitrary_fetches.hpp"
#include "reference/decoding_error.hpp"
#include "reference/sampler.hpp"
#include "reference/test_images.hpp"

namespace textune {
namespace {

/// What the NVIDIA model does, in the judge's terms.
Arithmetic nvidia_arithmetic(Scalar scalar) {
  if (scalar == Scalar::f64) return {.double_precision = true, .stored = scalar};
  if (scalar == Scalar::u32 || scalar == Scalar::i32) return {.stored = scalar};
  return {.hardware_filter = true,
          .weight_bits = 8,
          .hardware_decode = true,
          .hardware_levels = true,
          .hardware_gradients = true,
          .stored = filtered_scalar(scalar),
          .storage_error = decoded_copy_error(scalar)};
}

TEST(SamplerProperties, TheJudgeAcceptsTheNvidiaModelForAnyDescriptor) {
  check_seeded(400, [] {
    const HostImage image = noise_image(any_image());
    Sampler sampler = any_sampler(image.image);
    // The unit would round any other colour, so that a variant must add it by itself.
    for (double& channel : sampler.border) channel = std::round(channel);
    const auto coordinates = edgy_and_hostile_coordinates(
        image.image, sampler, any_level_from(image.image, sampler), 150);
    std::vector<Texel> values;
    values.reserve(coordinates.size());
    for (const Coordinate& at : coordinates) values.push_back(sample_nvidia(image, sampler, at));
    const Judgement judgement = judge_fetches(
        image, sampler, nvidia_arithmetic(image.image.format.scalar), coordinates, values);
    if (judgement.wrong) RC_FAIL(describe_fetches(image.image, sampler) + ": " + *judgement.wrong);
  });
}

TEST(SamplerProperties, AConstantImageGivesItsValueAtAnyCoordinate) {
  check_seeded(200, [] {
    Image shape = any_image();
    shape.format = {Scalar::f32, 1};
    Sampler sampler = any_sampler(shape);
    sampler.border = {3};
    const HostImage image = image_holding(shape, std::vector<double>(volume(level_box(shape)), 3));
    for (const Coordinate& at :
         edgy_and_hostile_coordinates(shape, sampler, any_level_from(shape, sampler), 80)) {
      RC_ASSERT(std::abs(sample_ideal(image, sampler, at)[0] - 3) < 1e-12);
      RC_ASSERT(std::abs(sample_nvidia(image, sampler, at)[0] - 3) < 1e-6);
    }
  });
}

TEST(SamplerProperties, TheJudgeCatchesATenthOfATexelInAnySmoothFilter) {
  check_seeded(100, [] {
    const HostImage image = noise_image(any_image());
    Sampler sampler = any_sampler(image.image);
    if (sampler.filter[0] == Filter::point) sampler.filter[0] = Filter::linear;
    RC_PRE(image.image.extent[0] > 3);
    const auto width = static_cast<double>(image.image.extent[0]);
    const double texel = is_cube(image.image.type) ? 2 / width : sampler.normalized ? 1 / width : 1;
    const auto coordinates = edge_coordinates(image.image, sampler, LevelFrom::base, 1);
    // NVIDIA's filter keeps only 8 bits of sRGB, which in a very smooth filter can be worth a
    // tenth.
    const double shift = image.image.format.scalar == Scalar::srgb8 ? 0.15 : 0.1;
    std::vector<Texel> values;
    for (Coordinate at : coordinates) {
      at.at[0] += shift * texel;
      values.push_back(sample_ideal(image, sampler, at));
    }
    const Arithmetic arithmetic = nvidia_arithmetic(image.image.format.scalar);
    if (!judge_fetches(image, sampler, arithmetic, coordinates, values).wrong) {
      RC_FAIL(describe_fetches(image.image, sampler));
    }
  });
}

}  // namespace
}  // namespace textune
