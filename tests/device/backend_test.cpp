#include <algorithm>
#include <numeric>
#include <regex>
#include <thread>

#include "device/backend_fixture.hpp"

namespace textune {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Before CUDA 12.4 a driver doesn't, and reads past the end of too few arguments.
bool tells_parameters(const DeviceInfo& info) {
  return !std::regex_search(info.driver, std::regex(R"(^CUDA 12\.[0-3]\b)"));
}

TEST_F(BackEnd, DescribesItself) {
  const DeviceInfo& info = device->info();
  EXPECT_THAT(info.id, testing::StartsWith(info.backend));
  EXPECT_FALSE(info.name.empty() || info.driver.empty() || info.compiler.empty());
  EXPECT_GT(info.compute_units, 0);
  EXPECT_GE(info.limits.memory_bytes, info.limits.max_allocation_bytes);
  EXPECT_GE(info.limits.max_box.at("3d")[2], 2048);
}

TEST_F(BackEnd, FillsCopiesAndWritesOnlyTheBytesAskedFor) {
  const auto from = buffer_of<std::uint8_t>({1, 2, 3, 4, 5, 6, 7});
  const auto to = device->allocate(7);
  device->fill(*to, 7, 9);
  device->fill(*from, 3, 0);
  device->copy(*from, *to, 0, 5);
  device->write(*to, 1, Bytes{std::byte{8}});
  EXPECT_THAT(download<std::uint8_t>(*to, 7), ElementsAre(0, 8, 0, 4, 5, 9, 9));
  Bytes one(1);
  device->read(*to, 4, one);
  EXPECT_EQ(one[0], std::byte{5});
}

TEST_F(BackEnd, RefusesACopyPastTheEnd) {
  const auto buffer = device->allocate(8);
  EXPECT_EQ(error_kind_of([&] { device->write(*buffer, 4, Bytes(8)); }),
            DeviceError::Kind::refused);
}

TEST_F(BackEnd, AKernelSeesAPartOfABufferFromItsOffset) {
  std::vector<int> values(2048);
  values[1024] = 7;
  const auto whole = buffer_of(values);
  const auto part = device->part_of(*whole, 4096, 32);
  device->launch(in_one_block("reverse_block", 8, {part.get()}));
  EXPECT_EQ(download<int>(*whole, 2048)[1031], 7);
}

TEST_F(BackEnd, LaunchesAGridOfBlocksInThreeDimensions) {
  const auto out = device->allocate(sizeof(int) * 4 * 6 * 2);
  device->launch({program.get(),
                  "number_threads",
                  {2, 2, 2},
                  {2, 3, 1},
                  {out.get(), by_value(4), by_value(6)}});
  const auto numbers = download<int>(*out, 48);
  for (int i = 0; i < 48; ++i) EXPECT_EQ(numbers[i], 100 * (i / 24) + 10 * (i / 4 % 6) + i % 4);
}

// Vulkan promises only 65,535 blocks along an axis, and 128 MiB of a buffer behind a descriptor.
TEST_F(BackEnd, ALongGridReachesFarIntoALargeBuffer) {
  constexpr int width = 70'000;
  constexpr std::int64_t offset_bytes = 129 << 20;
  const auto whole = device->allocate(offset_bytes + sizeof(int) * width);
  const auto out = device->part_of(*whole, offset_bytes, sizeof(int) * width);
  device->launch({program.get(),
                  "number_threads",
                  {width, 1, 1},
                  {1, 1, 1},
                  {out.get(), by_value(width), by_value(1)}});
  std::vector<int> expected(width);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(download<int>(*out, width), expected);
}

TEST_F(BackEnd, ALongLoopRunsToItsEndOrIsRefused) {
  constexpr int rounds = 100'000;
  const auto state = buffer_of<unsigned>({1});
  device->launch(in_one_block("spin", 1, {state.get(), by_value(rounds)}));
  if (lacks(Feature::long_loops)) {
    EXPECT_EQ(error_kind_of([] { device->finish(); }), DeviceError::Kind::refused);
    return;
  }
  unsigned value = 1;
  for (int i = 0; i < rounds; ++i) value = (value ^ (value >> 7)) * 1664525U + 1013904223U;
  EXPECT_THAT(download<unsigned>(*state, 1), ElementsAre(value));
}

TEST_F(BackEnd, ThreadsOfABlockShareMemoryAcrossABarrier) {
  const auto values = buffer_of<int>({0, 1, 2, 3, 4, 5, 6, 7});
  device->launch(in_one_block("reverse_block", 8, {values.get()}));
  EXPECT_THAT(download<int>(*values, 8), ElementsAre(7, 6, 5, 4, 3, 2, 1, 0));
}

TEST_F(BackEnd, ConstantMemoryFollowsItsBufferInPlainAndTimedLaunches) {
  const auto out = device->allocate(16);
  const auto first = buffer_of<int>({1, 2, 3, 4});
  const auto second = buffer_of<int>({5, 6, 7, 8});
  device->launch(
      in_one_block("copy_table", 4, {out.get(), ConstantArgument{"table", first.get(), 16}}));
  EXPECT_THAT(download<int>(*out, 4), ElementsAre(1, 2, 3, 4));
  device->time(
      in_one_block("copy_table", 4, {out.get(), ConstantArgument{"table", second.get(), 16}}));
  EXPECT_THAT(download<int>(*out, 4), ElementsAre(5, 6, 7, 8));
}

TEST_F(BackEnd, TimeGrowsWithTheWork) {
  const auto state = buffer_of(std::vector(256, 1));
  const auto least_ms = [&](int rounds) {
    const Launch spin{
        program.get(), "spin", {256, 1, 1}, {1, 1, 1}, {state.get(), by_value(rounds)}};
    device->launch(spin);
    return std::min(
        {device->time(spin).time_ms, device->time(spin).time_ms, device->time(spin).time_ms});
  };
  const double short_ms = least_ms(10);
  EXPECT_GT(short_ms, 0);
  EXPECT_GT(least_ms(60000), 5 * short_ms);
}

// The stand-in's queue waits for the host by itself, so only a real driver can fail this.
TEST_F(BackEnd, TheHostsDelayWhileQueueingIsNotTimed) {
  const auto buffer = device->allocate(16);
  const auto fill_after_a_pause = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    device->fill(*buffer, 16, 0);
  };
  EXPECT_LT(std::min({device->time_ms(fill_after_a_pause), device->time_ms(fill_after_a_pause),
                      device->time_ms(fill_after_a_pause)}),
            29);
}

TEST_F(BackEnd, TimesQueuedCopiesAndSurvivesAFailureAmongThem) {
  const auto buffer = device->allocate(1 << 20);
  EXPECT_GT(device->time_ms([&] { device->fill(*buffer, 1 << 20, 3); }), 0);
  EXPECT_THROW(device->time_ms([] { throw std::logic_error("from the caller"); }),
               std::logic_error);
  device->flush_cache();
  EXPECT_THAT(download<std::uint8_t>(*buffer, 1), ElementsAre(3));
}

TEST_F(BackEnd, ACompileErrorCarriesTheLogWithFileAndLine) {
  const std::string source = "#line 7 \"mine.cu\"\n#error no good\n";
  std::thread([&] { device->compile_ahead(source, {}); }).join();
  EXPECT_THAT([&] { device->build(source, {}); },
              testing::ThrowsMessage<CompileError>(
                  testing::AllOf(HasSubstr("no good"), HasSubstr("mine.cu"), HasSubstr("7"))));
}

TEST_F(BackEnd, OptionsReachTheCompilerAndTheCacheKey) {
  const std::string source = "#if CHOICE != 1\n#error wrong choice\n#endif\n" +
                             std::string(backend_test_kernels().at("backend_kernels.h"));
  EXPECT_NE(device->build(source, {"-DCHOICE=1"}), nullptr);
  EXPECT_THROW(device->build(source, {"-DCHOICE=2"}), CompileError);
}

TEST_F(BackEnd, ABadLaunchIsRefusedAndTheDeviceGoesOn) {
  const auto values = buffer_of<int>({0, 1, 2, 3, 4, 5, 6, 7});
  const int too_many = 2 * device->info().limits.max_threads;
  std::vector<Launch> launches{in_one_block("no_such_kernel", 8, {values.get()}),
                               in_one_block("reverse_block", too_many, {values.get()})};
  if (tells_parameters(device->info())) {
    launches.push_back(in_one_block("spin", 1, {values.get()}));
    launches.push_back(in_one_block("spin", 1, {values.get(), by_value(1.0)}));
  }
  for (const Launch& bad : launches) {
    EXPECT_EQ(error_kind_of([&] { device->launch(bad); }), DeviceError::Kind::refused) << bad.entry;
    EXPECT_EQ(error_kind_of([&] { device->time(bad); }), DeviceError::Kind::refused) << bad.entry;
  }
  device->launch(in_one_block("reverse_block", 8, {values.get()}));
  EXPECT_THAT(download<int>(*values, 1), ElementsAre(7));
}

TEST_F(BackEnd, AnAllocationPastTheMemoryIsOutOfMemory) {
  EXPECT_EQ(error_kind_of([] { device->allocate(2 * device->info().limits.memory_bytes); }),
            DeviceError::Kind::out_of_memory);
}

}  // namespace
}  // namespace textune
