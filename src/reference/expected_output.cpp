#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "reference/expected_values.hpp"
#include "reference/filter_ladder.hpp"
#include "reference/float32.hpp"
#include "reference/judge.hpp"
#include "reference/seeded_draws.hpp"

namespace textune {
namespace {

Sampler sampler_in_use(const Problem& problem) {
  Sampler sampler = problem.inputs.front().sampler;
  if (pattern_reads_texels(problem)) sampler.filter.fill(Filter::point);
  return sampler;
}

/// As many outputs as a fixed number of texel reads pays for, but one for each row of a slice and
/// each slice even where that costs more.
std::int64_t outputs_to_judge(const Problem& problem, const PatternModel& pattern) {
  constexpr double read_budget = 1 << 19;
  constexpr double most_reads = 1 << 22;
  constexpr double reads_to_place_a_tap = 4;
  const Input& input = problem.inputs.front();
  double reads = input.image.levels > 1 ? 2 : 1;
  for (const Filter filter : filters_in_use(input.image, sampler_in_use(problem))) {
    reads *= axis_weights(filter, 0).count;
  }
  reads = (reads + reads_to_place_a_tap) * input.sampler.anisotropy *
          std::max(pattern.fetches_per_output, 1.0);
  const Extent& box = problem.output.box;
  const auto wanted = std::clamp<std::int64_t>(std::max(box[0], box[1] * box[2]), 2048, 8192);
  const auto affordable = [&](double budget) { return static_cast<std::int64_t>(budget / reads); };
  return std::max({std::min(wanted, affordable(read_budget)),
                   std::min(std::max(box[1], box[2]), affordable(most_reads)), std::int64_t{32}});
}

/// The n-th of `count` positions that visit every one of `size`, or as many strata of them.
std::int64_t stratum(std::int64_t n, std::int64_t count, std::int64_t size, SeededDraws& draws) {
  if (size <= count) return n % size;
  const std::int64_t first = n * size / count;
  return first + draws.below((n + 1) * size / count - first);
}

/// A Latin hypercube, which takes in every row, column and slice that `count` allows; then the
/// corners, and a quarter as many again on and next to the faces of the box.
std::vector<Extent> output_positions(const Extent& box, std::int64_t count, std::uint64_t seed) {
  SeededDraws draws(seed);
  std::vector<Extent> positions;
  if (volume(box) <= count) {
    for (std::int64_t n = 0; n < volume(box); ++n) {
      positions.push_back({n % box[0], n / box[0] % box[1], n / box[0] / box[1]});
    }
    return positions;
  }
  positions.resize(count);
  const bool every_row = box[1] * box[2] <= count;
  for (int axis = 0; axis < 3; ++axis) {
    for (std::int64_t n = 0; n < count; ++n) {
      positions[n][axis] =
          stratum(axis == 2 && every_row ? n / box[1] : n, count, box[axis], draws);
      if (axis == 0 || !every_row)
        std::swap(positions[n][axis], positions[draws.below(n + 1)][axis]);
    }
  }
  for (int corner = 0; corner < 8; ++corner) {
    const auto end = [&](int axis) { return (corner >> axis & 1) * (box[axis] - 1); };
    positions.push_back({end(0), end(1), end(2)});
  }
  for (std::int64_t n = 0; n < std::max<std::int64_t>(count / 4, 24); ++n) {
    Extent position{draws.below(box[0]), draws.below(box[1]), draws.below(box[2])};
    const std::int64_t axis = n % (box[2] > 1 ? 3 : 2);
    const std::int64_t inset =
        n / 12 % 2 == 0 ? 0 : draws.below(std::min<std::int64_t>(box[axis], 4));
    position[axis] = n / 6 % 2 == 0 ? inset : box[axis] - 1 - inset;
    positions.push_back(position);
  }
  std::ranges::sort(positions, {}, [](const Extent& p) { return Extent{p[2], p[1], p[0]}; });
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
  return positions;
}

std::vector<std::vector<Tap>> taps_at(const std::vector<Extent>& positions,
                                      const PatternModel& pattern) {
  std::vector<std::vector<Tap>> sums;
  sums.reserve(positions.size());
  for (const Extent& position : positions) sums.push_back(pattern.taps(position));
  return sums;
}

/// A seeded choice from each sum, since a fixed stride could keep hitting the same kind of tap.
std::vector<Coordinate> typical_fetches(const std::vector<std::vector<Tap>>& sums,
                                        std::uint64_t seed) {
  constexpr std::int64_t wanted = 3000;
  std::vector<const Tap*> taps;
  for (const auto& sum : sums) {
    for (const Tap& tap : sum) taps.push_back(&tap);
  }
  SeededDraws draws(seed);
  const std::int64_t count = std::min(wanted, std::ssize(taps));
  std::vector<Coordinate> coordinates;
  for (std::int64_t n = 0; n < count; ++n) {
    const Tap* tap = taps[stratum(n, count, std::ssize(taps), draws)];
    coordinates.push_back(rounded_to_float32(tap->coordinate));
  }
  return coordinates;
}

double share_outside(const Input& input, std::span<const Coordinate> coordinates) {
  const auto outside = [&](const Coordinate& coordinate) {
    const FetchSite site = locate_fetch(input.image, input.sampler, coordinate);
    for (int axis = 0; axis < 3; ++axis) {
      if (site.at[axis] < 0 || site.at[axis] > static_cast<double>(input.image.extent[axis])) {
        return true;
      }
    }
    return false;
  };
  if (coordinates.empty()) return 0;
  return static_cast<double>(std::ranges::count_if(coordinates, outside)) /
         static_cast<double>(coordinates.size());
}

}  // namespace

struct ExpectedOutput::State {
  State(const Problem& problem, const HostImage& image, const PatternModel& pattern)
      : output(problem.output),
        positions(output_positions(output.box, outputs_to_judge(problem, pattern), problem.seed)),
        values(image, sampler_in_use(problem), taps_at(positions, pattern), output.format),
        coordinates(typical_fetches(values.sums(), problem.seed)),
        outside_share(share_outside(problem.inputs.front(), coordinates)) {}

  Output output;
  std::vector<Extent> positions;
  ExpectedValues values;
  std::vector<Coordinate> coordinates;
  double outside_share;
};

ExpectedOutput::ExpectedOutput(const Problem& problem, const HostImage& image,
                               const PatternModel& pattern)
    : state_(std::make_unique<State>(problem, image, pattern)) {}

ExpectedOutput::~ExpectedOutput() = default;

std::optional<std::string> ExpectedOutput::judge(const Arithmetic& arithmetic,
                                                 std::span<const std::byte> output) {
  const Extent& box = state_->output.box;
  const Format format = state_->output.format;
  std::vector<Texel> values;
  values.reserve(state_->positions.size());
  for (const Extent& at : state_->positions) {
    const std::int64_t index = (at[2] * box[1] + at[1]) * box[0] + at[0];
    values.push_back(decode(format, output.data() + index * texel_bytes(format)));
  }
  const auto mismatch = state_->values.mismatch(arithmetic, values);
  if (!mismatch) return std::nullopt;
  const Extent& at = state_->positions[mismatch->index];
  return fmt::format("output ({}, {}, {}), {}", at[0], at[1], at[2], mismatch->what);
}

const std::vector<Coordinate>& ExpectedOutput::coordinates() const { return state_->coordinates; }

double ExpectedOutput::outside_share() const { return state_->outside_share; }

}  // namespace textune
