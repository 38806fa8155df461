#include "run/lanes.hpp"

#include <gmock/gmock.h>

#include <map>

namespace textune {
namespace {

TEST(Lanes, EachModelMeasuresEveryProblemOnceAcrossTheShards) {
  const std::vector<DeviceInfo> devices{{"cuda:0", "A"}, {"cuda:1", "B"}, {"cuda:2", "A"}};
  for (const std::size_t problems : {1, 5, 23}) {
    std::map<std::string, std::vector<int>> visits{{"A", std::vector<int>(problems)},
                                                   {"B", std::vector<int>(problems)}};
    for (int shard = 0; shard < 3; ++shard) {
      for (const Lane& lane : deal_lanes(devices, {shard, 3})) {
        for (std::size_t i = 0; i < lane.count(problems); ++i) {
          const std::size_t position = lane.first + i * lane.stride;
          EXPECT_EQ(position % 3, shard);
          ++visits[lane.device.name].at(position);
        }
      }
    }
    EXPECT_THAT(visits["A"], testing::Each(1));
    EXPECT_THAT(visits["B"], testing::Each(1));
  }
}

}  // namespace
}  // namespace textune
