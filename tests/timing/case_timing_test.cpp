#include "measure/case_timing.hpp"

#include <gmock/gmock.h>

namespace textune {
namespace {

TEST(CaseTiming, SharesAreRatesOverTheCeilings) {
  // 3 MB and a million fetches in 2 ms: 1.5 GB/s and 0.5 G fetches/s.
  Case measured{.samples_ms = {2},
                .time_ms = 2,
                .fetches = 1e6,
                .source_bytes = 1'000'000,
                .output_bytes = 2'000'000};
  set_ceiling_shares(measured, {.copy_gb_per_s = 6, .cached_gtexels_per_s = 5});
  EXPECT_DOUBLE_EQ(measured.bandwidth_share.value_or(0), 0.25);
  EXPECT_DOUBLE_EQ(measured.texel_rate_share.value_or(0), 0.1);
}

TEST(CaseTiming, PoolingKeepsProcessesApartAndMovesTheShares) {
  Case pooled{.samples_ms = {1},
              .time_ms = 1,
              .process_samples = {1},
              .calibration_ms = {7},
              .bandwidth_share = 0.8};
  pool_process(pooled, {.samples_ms = {2, 4}, .process_samples = {2}, .calibration_ms = {8, 9}});
  EXPECT_THAT(pooled.samples_ms, testing::ElementsAre(1, 2, 4));
  EXPECT_THAT(pooled.process_samples, testing::ElementsAre(1, 2));
  EXPECT_THAT(pooled.calibration_ms, testing::ElementsAre(7, 8, 9));
  EXPECT_EQ(pooled.time_ms, 2);
  EXPECT_DOUBLE_EQ(pooled.bandwidth_share.value_or(0), 0.4);
}

TEST(CaseTiming, CalibrationIsWholeOrAbsent) {
  Case pooled{.samples_ms = {1}, .calibration_ms = {7}};
  pool_process(pooled, {.samples_ms = {2}});
  EXPECT_THAT(pooled.calibration_ms, testing::IsEmpty());
}

TEST(CaseTiming, ALaterProcessCanFailACaseButNotClearIt) {
  Case pooled{.status = Status::over_error};
  pool_process(pooled, {.status = Status::ok});
  EXPECT_EQ(pooled.status, Status::over_error);
  pool_process(pooled, {.status = Status::timeout, .reason = "hung"});
  EXPECT_EQ(pooled.status, Status::timeout);
  EXPECT_EQ(pooled.reason, "hung");
}

}  // namespace
}  // namespace textune
