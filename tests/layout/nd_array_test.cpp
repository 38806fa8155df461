#include "model/nd_array.hpp"

#include <gmock/gmock.h>

#include "model/error.hpp"

namespace textune {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::optional<NdAddress> address_of(const NdArray& array, const std::vector<std::int64_t>& labels) {
  return nd_address(array, labels);
}

// The expected values of the next five tests come from running FreeForm's own ndarray.c.

TEST(NdArray, DenseImage) {
  const NdArray array = parse_nd_array(R"(["y" 0 to 479]["x" 0 to 639] 4)");
  const NdSizes sizes = nd_sizes(array);
  EXPECT_THAT(sizes.stride_bytes, ElementsAre(2560, 4));
  EXPECT_EQ(address_of(array, {2, 3}), (NdAddress{0, 5132}));
  EXPECT_EQ(address_of(array, {479, 639}), (NdAddress{0, 1228796}));
  EXPECT_EQ(sizes.total_bytes, 1228800);
  EXPECT_EQ(sizes.contig_bytes, 1228800);
}

TEST(NdArray, GranularityRelabelsAndSeparationPads) {
  const NdArray array = parse_nd_array(R"(["lat" -90 to 90 by 2 sb 4] 4)");
  const NdSizes sizes = nd_sizes(array);
  EXPECT_THAT(sizes.stride_bytes, ElementsAre(8));
  EXPECT_EQ(address_of(array, {0}), (NdAddress{0, 360}));
  EXPECT_EQ(address_of(array, {90}), (NdAddress{0, 720}));
  EXPECT_FALSE(address_of(array, {1}));
  EXPECT_FALSE(address_of(array, {92}));
  EXPECT_EQ(sizes.total_bytes, 728);
  EXPECT_EQ(sizes.contig_bytes, 364);
}

TEST(NdArray, LabelsDescendWhileAddressesAscend) {
  const NdArray array = parse_nd_array(R"(["lat" 90 to -90 by 30]["lon" -180 to 175 by 5] 2)");
  const NdSizes sizes = nd_sizes(array);
  EXPECT_THAT(sizes.stride_bytes, ElementsAre(144, 2));
  EXPECT_EQ(address_of(array, {90, -180}), (NdAddress{0, 0}));
  EXPECT_EQ(address_of(array, {30, 0}), (NdAddress{0, 360}));
  EXPECT_EQ(address_of(array, {-90, 175}), (NdAddress{0, 1006}));
  EXPECT_EQ(sizes.total_bytes, 1008);
  EXPECT_EQ(sizes.contig_bytes, 1008);
}

TEST(NdArray, OneChannelOfAPitchedImage) {
  const NdArray array = parse_nd_array(R"(["y" 1 to 100 sb 68]["x" 1 to 101 sb 8] 4)");
  const NdSizes sizes = nd_sizes(array);
  EXPECT_THAT(sizes.stride_bytes, ElementsAre(1280, 12));
  EXPECT_EQ(address_of(array, {3, 5}), (NdAddress{0, 2608}));
  EXPECT_EQ(address_of(array, {100, 101}), (NdAddress{0, 127920}));
  EXPECT_EQ(sizes.total_bytes, 128000);
  EXPECT_EQ(sizes.contig_bytes, 40400);
}

TEST(NdArray, GroupsAreRankedInRowMajorOrder) {
  const NdArray array =
      parse_nd_array(R"(["z" 0 to 3 gb 1]["y" 7 to 0 gb 4 sb 16]["x" 0 to 18 by 2] 2)");
  const NdSizes sizes = nd_sizes(array);
  EXPECT_THAT(sizes.stride_bytes, ElementsAre(144, 36, 2));
  EXPECT_EQ(address_of(array, {2, 1, 6}), (NdAddress{5, 78}));
  EXPECT_EQ(address_of(array, {3, 0, 18}), (NdAddress{7, 126}));
  EXPECT_EQ(sizes.groups, 8);
  EXPECT_EQ(sizes.group_bytes, 144);
  EXPECT_EQ(sizes.total_elements, 320);
  EXPECT_EQ(sizes.total_bytes, 1152);
  EXPECT_EQ(sizes.contig_bytes, 640);
}

TEST(NdArray, SeparationFollowsEveryPositionOfAGroup) {
  EXPECT_EQ(nd_sizes(parse_nd_array(R"(["lat" 1 to 90 gb 10 sb 4] 4)")).total_bytes, 720);
}

TEST(NdArray, SpellingsMeanTheSame) {
  for (const char* text : {R"(ARRAY["t" 0 TO 10 GROUPING 2 Separation 4 BY -3] OF float32)",
                           R"( [ 't' +0 to 10.0 groupedby 2 sb4 by3 ]  4 )"}) {
    EXPECT_EQ(to_string(parse_nd_array(text)), R"(["t" 0 to 10 by 3 sb 4 gb 2] 4)");
  }
}

TEST(NdArray, RefusalsNameTheirCause) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "expected \"[\""},
           {"[x 0 to 3]", "a name in quotes"},
           {"['x 0 to 3]", "a closing quote"},
           {"['x' 0 to 3", "found the end"},
           {"['x' 0 to 3 stride 2]", "found 'stride'"},
           {"['x' 0 to 9 by 2.5]", "a whole number"},
           {"['x' 0 to 9 by 0]", "by 0"},
           {"['x' 0 to 9 sb 1 sb 2]", "only once"},
           {"['x' 0 to 9 sb -1]", "sb -1"},
           {"['x' 0 to 9 gb 3]", "gb 3 does not divide its 10"},
           {"['y' 0 to 5]['x' 0 to 9 gb 5]", "add gb 6 to \"y\""},
           {"['x' 0 to 1]['x' 0 to 1]", "two dimensions"},
           {"['x' 0 to 1] 0", "element size"},
           {"['x' 0 to 99999999999999999999]", "64 bits"},
           {"['y' 1 to 4294967296]['x' 1 to 4294967296] 4", "overflows"}}) {
    const std::string& descriptor = text;
    EXPECT_THAT([&] { nd_sizes(parse_nd_array(descriptor)); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace textune
