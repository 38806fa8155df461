#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>

#include "backends/cache_size.hpp"

namespace textune {
namespace {

constexpr std::int64_t mib = 1 << 20;
constexpr std::int64_t gib = 1 << 30;

TEST(OpenclCacheSize, ACpuHasTheLastLevelsOfTheCoresInUse) {
  const auto cpus = std::filesystem::path(testing::TempDir()) / fmt::format("cpus-{}", getpid());
  for (int core = 0; core < 4; ++core) {
    const std::array sizes{"32K", "32K", "1024K", "32768K"};
    for (std::size_t index = 0; index < sizes.size(); ++index) {
      const auto cache = cpus / fmt::format("cpu{}/cache/index{}", core, index);
      create_directories(cache);
      std::ofstream(cache / "size") << sizes[index];
      const std::string pair = core < 2 ? "0-1" : "2-3";
      std::ofstream(cache / "shared_cpu_list") << (index < 3 ? std::to_string(core) : pair);
    }
  }
  EXPECT_EQ(last_cache_bytes_of(std::array{0, 1}, cpus), 32 * mib);
  EXPECT_EQ(last_cache_bytes_of(std::array{0, 1, 2}, cpus), 64 * mib);
  EXPECT_EQ(last_cache_bytes_of(std::array{9}, cpus), 0);
  remove_all(cpus);
}

TEST(OpenclCacheSize, AGpuThatReportsItsFirstLevelGetsABoundOfItsLast) {
  // The memory and the last cache of an RX 6800, an RTX 4060, an RTX 4090, an H100 and an MI300X.
  for (const auto& [memory_gib, cache_mib] :
       {std::pair{16, 128}, {8, 24}, {24, 72}, {80, 50}, {192, 256}}) {
    DeviceInfo gpu;
    gpu.kind = DeviceKind::gpu;
    gpu.limits.memory_bytes = memory_gib * gib - 300 * mib;  // A driver keeps some back.
    EXPECT_GE(last_cache_bytes(gpu, 16 << 10), cache_mib * mib);
    EXPECT_LE(last_cache_bytes(gpu, 16 << 10), 256 * mib);
  }
}

TEST(OpenclAlignment, ItCountsTexelsOfTheFormatInUse) {
  const Limits limits{.base_alignment_bytes = 256,
                      .pitch_alignment_bytes = 32,
                      .base_alignment_texels = 64,
                      .pitch_alignment_texels = 32};
  EXPECT_EQ(limits.pitch_alignment_for(1), 32);
  EXPECT_EQ(limits.pitch_alignment_for(4), 128);
  EXPECT_EQ(limits.pitch_alignment_for(16), 512);
  EXPECT_EQ(limits.base_alignment_for(1), 256);
  EXPECT_EQ(limits.base_alignment_for(16), 1024);
}

}  // namespace
}  // namespace textune
