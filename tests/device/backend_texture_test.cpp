#include <numeric>

#include "device/backend_fixture.hpp"

namespace textune {
namespace {

using testing::ElementsAre;

constexpr Format f32x4{Scalar::f32, 4};

/// Texel (x, y, z) holds base + 100 z + 10 y + x, so a value tells where it was read.
class BackEndTextures : public BackEnd {
 protected:
  struct Source {
    std::unique_ptr<Buffer> buffer;
    BufferView view;
  };

  /// Offset, and padded in rows and slices, with a value that no test expects.
  static Source padded_source(const Extent& box, int base = 0) {
    const Limits& limits = device->info().limits;
    const std::int64_t offset = limits.base_alignment_bytes / 16;
    const std::int64_t row = round_up(16 * box[0] + 1, limits.pitch_alignment_bytes) / 16;
    const std::int64_t slice = row * (box[1] + 1);
    std::vector<Float4> texels(offset + slice * box[2], {-1, -1, -1, -1});
    for (std::int64_t i = 0; i < volume(box); ++i) {
      const std::int64_t x = i % box[0], y = i / box[0] % box[1], z = i / box[0] / box[1];
      texels[offset + z * slice + y * row + x][0] = static_cast<float>(base + 100 * z + 10 * y + x);
    }
    Source source{buffer_of(texels)};
    source.view = {source.buffer.get(), 16 * offset, 16 * row, 16 * slice};
    return source;
  }

  static std::unique_ptr<Array> numbered_array(const ArrayShape& shape) {
    auto array = device->create_array(shape);
    const Image image{.type = ImageType::d2, .extent = shape.box};
    for (int level = 0; level < shape.levels; ++level) {
      Extent box = level_box(image, level);
      box[2] = shape.box[2];
      device->copy_to_array(padded_source(box, 1000 * level).view, *array, level);
    }
    return array;
  }

  static std::vector<Float4> fetch_texels(const std::string& entry, const Texture& texture,
                                          const std::vector<Float4>& at) {
    const auto places = buffer_of(at);
    const auto out = buffer_of(at);
    device->launch(
        in_one_block(entry, static_cast<int>(at.size()), {&texture, places.get(), out.get()}));
    return download<Float4>(*out, at.size());
  }

  static std::vector<float> fetch(const std::string& entry, const Texture& texture,
                                  const std::vector<Float4>& at) {
    std::vector<float> reds;
    for (const Float4& texel : fetch_texels(entry, texture, at)) reds.push_back(texel[0]);
    return reds;
  }

  /// Normalises the coordinates too, where the device takes no others for this shape.
  static std::unique_ptr<Texture> texture_over(const Array& array, const ArrayShape& shape,
                                               TextureState state, std::vector<Float4>& at) {
    if (!state.normalized && lacks(Feature::texel_coordinates) &&
        (has_slices(shape.type) || shape.gather)) {
      state.normalized = true;
      for (Float4& place : at) {
        for (int axis = 0; axis < dimensions(shape.type); ++axis)
          place[axis] /= static_cast<float>(shape.box[axis]);
      }
    }
    return device->array_texture(array, state);
  }

  static std::vector<float> sample(const ArrayShape& shape, const TextureState& state,
                                   std::vector<Float4> at, std::string entry = {}) {
    if (entry.empty()) entry = "fetch_" + std::string(name_of(shape.type));
    const auto array = numbered_array(shape);
    return fetch(entry, *texture_over(*array, shape, state, at), at);
  }

  static constexpr ArrayShape four_by_three{ImageType::d2, {4, 3, 1}, f32x4};
};

TEST_F(BackEndTextures, EveryArrayTypeIsCopiedThroughItsPitches) {
  using enum ImageType;
  EXPECT_THAT(sample({d1, {5, 1, 1}, f32x4}, {}, {{0.5}, {4.5}}), ElementsAre(0, 4));
  EXPECT_THAT(sample({d1_array, {5, 1, 3}, f32x4}, {}, {{1.5, 0, 1}, {4.5, 0, 2}}),
              ElementsAre(101, 204));
  EXPECT_THAT(sample({d2, {5, 3, 1}, f32x4}, {}, {{1.5, 1.5}, {4.5, 2.5}}), ElementsAre(11, 24));
  EXPECT_THAT(sample({d2, {5, 1, 1}, f32x4}, {}, {{4.5, 0.5}}), ElementsAre(4));
  EXPECT_THAT(sample({d2_array, {5, 3, 4}, f32x4}, {}, {{1.5, 2.5, 3}}), ElementsAre(321));
  EXPECT_THAT(sample({d3, {5, 3, 4}, f32x4}, {}, {{4.5, 1.5, 2.5}}), ElementsAre(214));
}

TEST_F(BackEndTextures, AnArrayIsFilledFromAnyOffsetAndPitch) {
  std::vector<std::uint8_t> bytes(3 + 13 + 8);  // The last row ends with the buffer.
  std::iota(bytes.begin(), bytes.end(), 0);
  const auto source = buffer_of(bytes);
  const auto array = device->create_array({ImageType::d2, {2, 2, 1}, {Scalar::u8, 4}});
  device->copy_to_array({source.get(), 3, 13}, *array, 0);
  EXPECT_THAT(fetch("fetch_unsigned", *device->array_texture(*array, {}), {{0.5, 0.5}, {1.5, 1.5}}),
              ElementsAre(3, 20));
}

TEST_F(BackEndTextures, A1dBorderStaysOutOfTheInside) {
  constexpr std::array border{Address::border, Address::border, Address::border};
  EXPECT_THAT(
      sample({ImageType::d1, {5, 1, 1}, f32x4}, {.address = border, .linear = true}, {{3}, {5}}),
      ElementsAre(2.5, 2));
}

TEST_F(BackEndTextures, WorkMayBeQueuedOnResourcesThatAreThenDropped) {
  const auto at = buffer_of<Float4>({{2.5, 1.5}});
  const auto out = buffer_of<Float4>({{}});
  device->time_ms([&] {
    const auto array = numbered_array(four_by_three);
    const auto texture = device->array_texture(*array, {});
    device->launch(in_one_block("fetch_2d", 1, {texture.get(), at.get(), out.get()}));
  });
  EXPECT_THAT(download<float>(*out, 1), ElementsAre(12));
}

TEST_F(BackEndTextures, LinearFilterBlendsNeighbours) {
  EXPECT_THAT(sample(four_by_three, {.linear = true}, {{1.75, 1}}), ElementsAre(6.25));
}

TEST_F(BackEndTextures, NormalizedCoordinatesSpanTheImage) {
  EXPECT_THAT(sample(four_by_three, {.normalized = true}, {{0.875, 0.5}}), ElementsAre(13));
}

TEST_F(BackEndTextures, EachAddressModeReadsItsOwnTexelPastTheEdge) {
  const auto past_the_edge = [](Address mode) {
    return sample(four_by_three, {.address = {mode, mode, mode}, .normalized = true},
                  {{1.375, 0.5}})[0];
  };
  EXPECT_EQ(past_the_edge(Address::wrap), 11);
  EXPECT_EQ(past_the_edge(Address::clamp), 13);
  EXPECT_EQ(past_the_edge(Address::mirror), 12);
  EXPECT_EQ(past_the_edge(Address::border), 0);
}

TEST_F(BackEndTextures, WrapWithTexelCoordinatesIsRefusedRatherThanClamped) {
  const TextureState wrap{.address = {Address::wrap, Address::wrap, Address::wrap}};
  EXPECT_EQ(error_kind_of([&] {
              sample(four_by_three, wrap, {{0, 0}});
            }),
            DeviceError::Kind::refused);
}

TEST_F(BackEndTextures, TheFormatSaysWhetherBytesAreIntegersOrFractions) {
  const auto bytes = buffer_of<std::uint8_t>({255, 51, 0, 102});
  const auto read_as = [&](Scalar scalar, const std::string& entry) {
    const auto array = device->create_array({ImageType::d2, {1, 1, 1}, {scalar, 4}});
    device->copy_to_array({bytes.get()}, *array, 0);
    return fetch_texels(entry, *device->array_texture(*array, {}), {{0.5, 0.5}})[0];
  };
  EXPECT_THAT(read_as(Scalar::u8, "fetch_unsigned"), ElementsAre(255, 51, 0, 102));
  EXPECT_THAT(read_as(Scalar::unorm8, "fetch_2d"),
              testing::Pointwise(testing::FloatNear(1e-6), Float4{1, 0.2, 0, 0.4}));
}

TEST_F(BackEndTextures, ALinearTextureReadsItsBufferInPlace) {
  const auto texels = buffer_of<Float4>({{1}, {2}, {3}});
  const auto texture = device->linear_texture({texels.get()}, f32x4, 3);
  device->write(*texels, 0, Bytes(4));
  EXPECT_THAT(fetch("fetch_linear", *texture, {{0}, {2}}), ElementsAre(0, 3));
}

TEST_F(BackEndTextures, ALinearTextureStartsAtItsOffset) {
  if (lacks(Feature::texture_offset)) GTEST_SKIP();
  const Source source = padded_source({7, 1, 1});
  EXPECT_THAT(fetch("fetch_linear", *device->linear_texture(source.view, f32x4, 7), {{0}, {6}}),
              ElementsAre(0, 6));
}

TEST_F(BackEndTextures, APitchedTextureFollowsItsPitch) {
  if (lacks(Feature::pitch2d)) GTEST_SKIP();
  const Source source = padded_source({5, 3, 1});
  std::unique_ptr<Array> copy;
  if (lacks(Feature::chosen_pitch))
    copy = numbered_array({.box = {5, 3, 1}, .format = f32x4, .linear_tiling = true});
  const auto texture =
      copy ? device->array_texture(*copy, {.linear = true})
           : device->pitched_texture(source.view, f32x4, {5, 3, 1}, {.linear = true});
  EXPECT_THAT(fetch("fetch_2d", *texture, {{4.5, 2.5}, {1, 1}}), ElementsAre(24, 5.5));
}

TEST_F(BackEndTextures, BorderColourAndAModeForEachAxis) {
  if (lacks(Feature::border_colour) || lacks(Feature::address_per_axis)) GTEST_SKIP();
  const TextureState state{.address = {Address::wrap, Address::border, Address::clamp},
                           .normalized = true,
                           .border = {7}};
  EXPECT_THAT(sample(four_by_three, state, {{1.375, 0.5}, {0.5, 1.5}}), ElementsAre(11, 7));
}

TEST_F(BackEndTextures, EveryMipLevelIsUploadedAndReachable) {
  const ArrayShape shape{ImageType::d2, {8, 4, 1}, f32x4, 4, true};
  if (lacks(Feature::mipmaps)) {
    EXPECT_EQ(error_kind_of([&] { device->create_array(shape); }), DeviceError::Kind::refused);
    return;
  }
  TextureState state{.mip_linear = true, .normalized = true, .max_lod = 3};
  EXPECT_THAT(
      sample(shape, state,
             {{0.95, 0.9, 0, 0}, {0.95, 0.9, 0, 1}, {0.95, 0.9, 0, 3}, {0.01, 0.01, 0, 1.5}},
             "fetch_level"),
      ElementsAre(37, 1013, 3000, 1500));
  state.lod_bias = 1;
  state.max_lod = 2;
  EXPECT_THAT(sample(shape, state, {{0, 0, 0, 0}, {0, 0, 0, 3}}, "fetch_level"),
              ElementsAre(1000, 2000));
}

// Reported of one GPU and in no manual, so on real ones this is a probe's question.
TEST_F(BackEndTextures, OnTheStandInAPlainFetchObeysTheLevelClampsButNotTheBias) {
  if (device->info().name.find("stand-in") == std::string::npos) GTEST_SKIP();
  const ArrayShape shape{ImageType::d2, {8, 4, 1}, f32x4, 4, true};
  TextureState state{.normalized = true, .lod_bias = 2, .max_lod = 3};
  EXPECT_THAT(sample(shape, state, {{0, 0}}), ElementsAre(0));
  state.min_lod = 1;
  EXPECT_THAT(sample(shape, state, {{0, 0}}), ElementsAre(1000));
}

TEST_F(BackEndTextures, CubeFacesRunPlusXMinusXAndSoOn) {
  if (lacks(Feature::cubemaps)) GTEST_SKIP();
  EXPECT_THAT(sample({ImageType::cube, {3, 3, 6}, f32x4}, {.normalized = true},
                     {{1, 0, 0}, {0, -1, 0}, {0.9, 0.9, 1}}),
              ElementsAre(11, 311, 402));
  EXPECT_THAT(
      sample({ImageType::cube_array, {3, 3, 12}, f32x4}, {.normalized = true}, {{-1, 0, 0, 1}}),
      ElementsAre(711));
}

TEST_F(BackEndTextures, GatherRunsAnticlockwiseFromTheLowerLeft) {
  if (lacks(Feature::gather)) GTEST_SKIP();
  const ArrayShape shape{.box = {4, 3, 1}, .format = f32x4, .gather = true};
  const auto array = numbered_array(shape);
  std::vector<Float4> at{{2, 1}};
  EXPECT_THAT(fetch_texels("fetch_gather", *texture_over(*array, shape, {}, at), at)[0],
              ElementsAre(11, 12, 2, 1));
}

TEST_F(BackEndTextures, ASurfaceReadsRawTexels) {
  if (lacks(Feature::surfaces)) GTEST_SKIP();
  const auto array = numbered_array({.box = {4, 3, 1}, .format = f32x4, .surface = true});
  EXPECT_THAT(fetch("fetch_surface", *device->surface(*array), {{3, 2}}), ElementsAre(23));
}

}  // namespace
}  // namespace textune
