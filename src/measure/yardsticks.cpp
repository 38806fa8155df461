#include "measure/yardsticks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <random>

#include "setup/trace_range.hpp"

namespace textune {

const std::map<std::string, std::string_view>& yardstick_files();

namespace {

constexpr std::int64_t mebibyte = 1 << 20;

/// Without defines, the program holds the kernels that read no texture.
std::unique_ptr<Program> build_yardstick(Device& device, std::string_view defines = "") {
  return device.build(fmt::format("{}\n{}", defines, yardstick_files().at("yardsticks.h")), {});
}

Launch launch_of(const Device& device, const Program& program, std::string entry,
                 std::int64_t threads, std::vector<Argument> arguments) {
  const int block = std::min(256, device.info().limits.max_threads);
  return {&program, std::move(entry), {threads / block, 1, 1}, {block, 1, 1}, std::move(arguments)};
}

/// Floats in [0, 1). Constant data would let a device that compresses memory beat its own bus.
std::unique_ptr<Buffer> noise_buffer(Device& device, std::int64_t size_bytes) {
  const std::int64_t chunk_bytes = std::min(size_bytes, mebibyte);
  std::vector<float> chunk(static_cast<std::size_t>(chunk_bytes) / sizeof(float));
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same data in every run.
  for (float& value : chunk) value = static_cast<float>(random() >> 7) * 0x1p-24F;
  auto buffer = device.allocate(size_bytes);
  for (std::int64_t offset = 0; offset < size_bytes; offset += chunk_bytes) {
    device.write(*buffer, offset, std::as_bytes(std::span(chunk)));
  }
  return buffer;
}

/// A ceiling is the best that the device does, and noise only ever adds time.
double shortest_ms(const Device& device, const BatchTimer::TimeBatch& time_batch) {
  BatchTimer timer(device);
  const int tries = device.info().kind == DeviceKind::gpu ? 8 : 3;
  double shortest = std::numeric_limits<double>::infinity();
  for (int i = 0; i < tries; ++i)
    shortest = std::min(shortest, timer.sample(time_batch).timing.time_ms);
  return shortest;
}

double shortest_launch_ms(Device& device, const Launch& launch) {
  device.launch(launch);
  device.finish();
  device.wake([&] { device.launch(launch); });
  return shortest_ms(device, [&](int count) { return device.time_together(launch, count); });
}

/// The better of the driver's copy and a kernel's: a CPU runtime copies on one core.
double copy_gb_per_s(Device& device) {
  const DeviceInfo& info = device.info();
  const bool gpu = info.kind == DeviceKind::gpu;
  const std::int64_t past_cache = std::max((gpu ? 8 : 2) * info.l2_bytes, mebibyte);
  const std::int64_t size_bytes =
      round_up(std::min({past_cache, 1024 * mebibyte, info.limits.memory_bytes / 8,
                         info.limits.max_allocation_bytes / 2}),
               mebibyte);
  const auto from = noise_buffer(device, size_bytes);
  const auto to = device.allocate(size_bytes);
  const auto program = build_yardstick(device);
  const double kernel_ms = shortest_launch_ms(
      device, launch_of(device, *program, "copy_words", size_bytes / 16, {from.get(), to.get()}));
  const double driver_ms = shortest_ms(device, [&](int count) {
    return mean_of_timings(count, [&] {
      return Timing{device.time_ms([&] { device.copy(*from, *to, 0, size_bytes); })};
    });
  });
  return 2e-6 * static_cast<double>(size_bytes) / std::min(kernel_ms, driver_ms);
}

double cached_gtexels_per_s(Device& device) {
  constexpr std::int64_t side = 64;
  constexpr int taps = 128;
  constexpr std::int64_t most_threads = 1 << 24;
  const auto texels = noise_buffer(device, side * side);
  const auto array = device.create_array({.box = {side, side, 1}, .format = {Scalar::unorm8, 1}});
  device.copy_to_array({texels.get(), 0, side, side * side}, *array, 0);
  const auto texture = device.array_texture(*array, {.linear = true});
  const auto program =
      build_yardstick(device, fmt::format("#define TEXEL_RATE\n#define TAPS {}", taps));
  // Grow the grid until the launch's own cost no longer shows.
  for (std::int64_t threads = 256LL * std::max(device.info().compute_units, 1);; threads *= 4) {
    const auto sums = device.allocate(threads * 4);
    const double time_ms = shortest_launch_ms(
        device, launch_of(device, *program, "texel_rate", threads, {texture.get(), sums.get()}));
    if (time_ms >= 1 || threads >= most_threads) {
      return 1e-6 * static_cast<double>(threads * taps) / time_ms;
    }
  }
}

std::optional<double> if_possible(double (*ceiling)(Device&), Device& device) {
  try {
    const double rate = ceiling(device);
    if (std::isfinite(rate)) return rate;
  } catch (const CompileError&) {
    return std::nullopt;
  } catch (const DeviceError& error) {
    if (error.kind == DeviceError::Kind::fault) throw;
  }
  return std::nullopt;
}

}  // namespace

Calibration::Calibration(Device& device)
    : device_(device),
      program_(build_yardstick(device)),
      image_(noise_buffer(device, std::int64_t{256} * 256 * 4)),
      timer_(device) {
  const std::int64_t threads = 8192LL * std::max(device.info().compute_units, 1);
  sums_ = device.allocate(threads * 4);
  launch_ = launch_of(device, *program_, "calibration", threads, {image_.get(), sums_.get()});
  device.launch(launch_);
  device.finish();
}

double Calibration::time_ms() {
  // The first launch brings the image back into the cache, whatever the cases did to it.
  device_.launch(launch_);
  const auto time_batch = [&](int count) { return device_.time_together(launch_, count); };
  return timer_.sample(time_batch).timing.time_ms;
}

DeviceRecord measure_ceilings(Device& device) {
  const TraceRange range("ceilings");
  DeviceRecord record{.info = device.info(), .copy_gb_per_s = if_possible(copy_gb_per_s, device)};
  if (!record.info.lacks.contains(Feature::textures) &&
      !record.info.lacks_formats.contains("unorm8")) {
    record.cached_gtexels_per_s = if_possible(cached_gtexels_per_s, device);
  }
  return record;
}

}  // namespace textune
