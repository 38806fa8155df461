#include "data/texels.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "data/problem_data.hpp"
#include "model/error.hpp"

namespace textune {
namespace {

TEST(RandomTexels, AreFiniteVariedAndNeverZero) {
  constexpr int count = 3000;
  for (const Scalar scalar : all_of<Scalar>()) {
    if (traits(scalar).is_encoded()) continue;
    const Format format{scalar, 4};
    const Bytes texels = random_texels(format, count, 7);
    ASSERT_EQ(std::ssize(texels), count * block_bytes(format));
    std::set<double> seen;
    for (std::size_t at = 0; at < texels.size(); at += block_bytes(format)) {
      const Texel texel = decode(format, &texels[at]);
      seen.insert(texel.begin(), texel.begin() + 4);
    }
    SCOPED_TRACE(name_of(scalar));
    EXPECT_GT(seen.size(), 250U);
    EXPECT_FALSE(seen.contains(0));
    EXPECT_TRUE(std::isfinite(*seen.begin() + *seen.rbegin()));
    EXPECT_EQ(*seen.begin() < 0, traits(scalar).kind == ChannelKind::signed_integer);
  }
}

/// The low bytes of many seeded blocks, with `mask` applied.
std::set<int> first_bytes(Scalar scalar, int (*mask)(int)) {
  const Bytes blocks = random_texels(format_of(scalar, 1), 500, 7);
  std::set<int> seen;
  for (std::size_t at = 0; at < blocks.size(); at += 16)
    seen.insert(mask(static_cast<int>(blocks[at])));
  return seen;
}

TEST(RandomBlocks, HaveEveryModeAndNoReservedOne) {
  EXPECT_THAT(first_bytes(Scalar::bc7, [](int byte) { return byte & -byte; }),
              testing::ElementsAre(1, 2, 4, 8, 16, 32, 64, 128));
  for (const Scalar scalar : {Scalar::bc6h, Scalar::bc6h_signed}) {
    EXPECT_THAT(first_bytes(scalar, [](int byte) { return byte & ((byte & 2) == 0 ? 3 : 31); }),
                testing::ElementsAre(0, 1, 2, 3, 6, 7, 10, 11, 14, 15, 18, 22, 26, 30));
  }
}

TEST(RandomTexels, FollowTheSeedAndDifferBetweenInputs) {
  const Input input{.image = {.extent = {8, 8, 1}}};
  const ProblemData data = load_problem_data({.inputs = {input, input}, .seed = 5});
  EXPECT_EQ(data.inputs[0].levels, load_input(input, 5).levels);
  EXPECT_NE(data.inputs[0].levels, load_input(input, 6).levels);
  EXPECT_NE(data.inputs[0].levels, data.inputs[1].levels);
}

TEST(RandomTexels, AnImageBeyondMemoryIsRefusedBeforeItIsAllocated) {
  const Input input{.image = {.type = ImageType::d3, .extent = {65536, 65536, 65536}}};
  EXPECT_THAT([&] { load_input(input, 1); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("over the limit")));
}

TEST(SourceBytes, PutTexelsWhereTheLayoutSaysAndJunkBetween) {
  const auto bytes = [](std::initializer_list<int> codes) {
    Bytes all;
    for (const int code : codes) all.push_back(static_cast<std::byte>(code));
    return all;
  };
  HostImage host{{.extent = {2, 2, 1}, .format = {Scalar::u8, 2}, .row_pitch = 5, .offset = 1},
                 {bytes({1, 2, 3, 4, 5, 6, 7, 8})}};
  EXPECT_EQ(source_bytes(host), bytes({255, 1, 2, 3, 4, 255, 5, 6, 7, 8, 255}));
  host.image.row_pitch = 0;
  host.image.layout = "['c' 0 to 1]['y' 1 to 0]['x' 0 to 1]";
  EXPECT_EQ(source_bytes(host), bytes({255, 5, 7, 1, 3, 6, 8, 2, 4}));
}

}  // namespace
}  // namespace textune
