#include "measure/palette_probe.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "measure/input_bench.hpp"
#include "reference/decoding_error.hpp"

namespace textune {
namespace {

/// The image has a block for each pair of this many endpoints. Those are all that a colour has.
constexpr int probed_ends = 64;

/// In both kinds of half block, the first eight texels have every index.
std::uint64_t colour_half(std::uint64_t first, std::uint64_t second) {
  const auto colour = [](std::uint64_t end) { return end / 2 << 11 | end << 5 | (31 - end / 2); };
  return colour(first) | colour(second) << 16 | 0xe4e4'e4e4ULL << 32;
}

std::uint64_t ramp_half(std::uint64_t first, std::uint64_t second) {
  const auto code = [](std::uint64_t end) { return 4 * end + (end > 32 ? 3 : 0); };
  return code(first) | code(second) << 8 | 076543210ULL << 16;
}

HostImage every_palette(const Image& image) {
  const ScalarTraits& type = traits(image.format.scalar);
  HostImage host{image, {Bytes(dense_bytes(image.format, image.extent))}};
  for (int n = 0; n < probed_ends * probed_ends; ++n) {
    const std::uint64_t colours = colour_half(n % probed_ends, n / probed_ends);
    const std::uint64_t ramp = ramp_half(n % probed_ends, n / probed_ends);
    const std::array halves{type.encoding == Encoding::bc1 ? colours : ramp,
                            type.encoding == Encoding::bc5 ? ramp : colours};
    std::memcpy(&host.levels[0][std::size_t{1} * n * type.bytes], halves.data(), type.bytes);
  }
  return host;
}

}  // namespace

double palette_error(Device& device, KernelPool& kernels, Format format) {
  constexpr std::int64_t side = std::int64_t{4} * probed_ends;
  Problem problem;
  problem.inputs[0].image = {.extent = {side, side, 1}, .format = format};
  problem.inputs[0].sampler.filter.fill(Filter::point);
  HostImage image = every_palette(problem.inputs[0].image);
  std::vector<Coordinate> centres;
  std::vector<std::int64_t> numbers;
  for (std::int64_t n = 0; n < side * side; ++n) {
    const std::int64_t row = n / side;
    if (row % 4 >= 2) continue;
    centres.push_back(
        {.at = {static_cast<float>(n % side) + 0.5F, static_cast<float>(row) + 0.5F}});
    numbers.push_back(n);
  }
  InputBench bench(device, kernels, problem.inputs[0], image);
  const Method method{.storage = Storage::array, .fetch = Fetch::point};
  const StoragePlan plan = plan_storage(problem, 0, method, device.info(), Access::base_level);
  const std::vector<Texel> values = bench.sample(*bench.stage(plan), centres);
  double worst = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Texel exact = image.texel(0, numbers[i]);
    for (int c = 0; c < format.channels; ++c)
      worst = std::max(worst, std::abs(values[i][c] - exact[c]));
  }
  // The margin is for the endpoints of a ramp that lie between those that were tried.
  constexpr double margin = 1.25;
  return std::min(margin * worst, most_palette_error(format.scalar));
}

}  // namespace textune
