#include <fmt/format.h>

#include <algorithm>

#include "reference/expected_values.hpp"
#include "reference/filter_ladder.hpp"
#include "reference/float32.hpp"
#include "reference/judge.hpp"
#include "reference/seeded_draws.hpp"

namespace textune {
namespace {

/// How many outputs to check: as many as a fixed budget of texel reads pays for. A larger budget
/// applies where that is needed to visit every row position and every slice.
std::int64_t outputs_to_judge(const Problem& problem, const PatternModel& pattern) {
  constexpr double read_budget = 1 << 19;
  constexpr double most_reads = 1 << 22;
  constexpr double reads_to_place_a_tap = 4;
  const Input& input = problem.inputs.front();
  double reads = input.image.levels > 1 ? 2 : 1;
  for (const Filter filter : filters_in_use(input.image, input.sampler)) {
    reads *= pattern_reads_texels(problem) ? 1 : axis_weights(filter, 0).count;
  }
  reads = (reads + reads_to_place_a_tap) * input.sampler.anisotropy *
          std::max(pattern.fetches_per_output, 1.0);
  const Extent& box = problem.output.box;
  const auto wanted = std::clamp<std::int64_t>(std::max(box[0], box[1] * box[2]), 2048, 8192);
  const auto affordable = [&](double budget) { return static_cast<std::int64_t>(budget / reads); };
  return std::max({std::min(wanted, affordable(read_budget)),
                   std::min(std::max(box[1], box[2]), affordable(most_reads)), std::int64_t{32}});
}

/// The n-th of `count` positions that cover 0 to `size`: every one, or one from each equal part.
std::int64_t stratum(std::int64_t n, std::int64_t count, std::int64_t size, SeededDraws& draws) {
  if (size <= count) return n % size;
  const std::int64_t first = n * size / count;
  return first + draws.below((n + 1) * size / count - first);
}

/// Every output, or a Latin hypercube that takes in each row, column and slice that `count` allows.
std::vector<Extent> even_positions(const Extent& box, std::int64_t count, SeededDraws& draws) {
  std::vector<Extent> positions(std::min(count, volume(box)));
  if (volume(box) <= count) {
    for (std::int64_t n = 0; n < volume(box); ++n) {
      positions[n] = {n % box[0], n / box[0] % box[1], n / box[0] / box[1]};
    }
    return positions;
  }
  const bool every_row = box[1] * box[2] <= count;
  for (int axis = 0; axis < 3; ++axis) {
    for (std::int64_t n = 0; n < count; ++n) {
      const std::int64_t turn = axis == 2 && every_row ? n / box[1] : n;
      positions[n][axis] = stratum(turn, count, box[axis], draws);
      if (axis > 0 && every_row) continue;
      std::swap(positions[n][axis], positions[draws.below(n + 1)][axis]);
    }
  }
  return positions;
}

/// The corners, and `count` outputs on and next to the faces of the box.
void add_edge_positions(const Extent& box, std::int64_t count, SeededDraws& draws,
                        std::vector<Extent>& positions) {
  for (int corner = 0; corner < (box[2] > 1 ? 8 : 4); ++corner) {
    const auto end = [&](int axis) { return (corner >> axis & 1) * (box[axis] - 1); };
    positions.push_back({end(0), end(1), end(2)});
  }
  for (std::int64_t n = 0; n < count; ++n) {
    Extent position{draws.below(box[0]), draws.below(box[1]), draws.below(box[2])};
    const std::int64_t axis = n % (box[2] > 1 ? 3 : 2);
    const std::int64_t inset =
        n / 12 % 2 == 0 ? 0 : draws.below(std::min<std::int64_t>(box[axis], 4));
    position[axis] = n / 6 % 2 == 0 ? inset : box[axis] - 1 - inset;
    positions.push_back(position);
  }
}

struct OutputSample {
  std::vector<Extent> positions;
  /// The first `even` positions sample the whole output. The rest are edges.
  std::size_t even = 0;
};

OutputSample sample_outputs(const Problem& problem, const PatternModel& pattern) {
  const Extent& box = problem.output.box;
  const std::int64_t count = outputs_to_judge(problem, pattern);
  SeededDraws draws(problem.seed);
  OutputSample sample{even_positions(box, count, draws)};
  sample.even = sample.positions.size();
  if (count < volume(box)) {
    add_edge_positions(box, std::max<std::int64_t>(count / 4, 24), draws, sample.positions);
  }
  return sample;
}

std::vector<std::vector<Tap>> taps_at(const std::vector<Extent>& positions,
                                      const PatternModel& pattern) {
  std::vector<std::vector<Tap>> sums;
  sums.reserve(positions.size());
  for (const Extent& position : positions) sums.push_back(pattern.taps(position));
  return sums;
}

/// A seeded choice from each sum, since a fixed stride could keep hitting the same kind of tap.
std::vector<Coordinate> typical_fetches(std::span<const std::vector<Tap>> sums,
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
        sample(sample_outputs(problem, pattern)),
        values(image, problem.inputs.front().sampler, taps_at(sample.positions, pattern),
               output.format, pattern_reads_texels(problem)),
        coordinates(typical_fetches(std::span(values.sums()).first(sample.even), problem.seed)),
        outside_share(share_outside(problem.inputs.front(), coordinates)) {}

  Output output;
  OutputSample sample;
  ExpectedValues values;
  std::vector<Coordinate> coordinates;
  double outside_share;
};

ExpectedOutput::ExpectedOutput(const Problem& problem, const HostImage& image,
                               const PatternModel& pattern)
    : state_(std::make_unique<State>(problem, image, pattern)) {}

ExpectedOutput::~ExpectedOutput() = default;

OutputJudgement ExpectedOutput::judge(const Arithmetic& arithmetic,
                                      std::span<const std::byte> output) {
  const Extent& box = state_->output.box;
  const Format format = state_->output.format;
  std::vector<Texel> values;
  values.reserve(state_->sample.positions.size());
  for (const Extent& at : state_->sample.positions) {
    const std::int64_t index = (at[2] * box[1] + at[1]) * box[0] + at[0];
    values.push_back(decode(format, output.data() + index * block_bytes(format)));
  }
  OutputJudgement judgement{.checked = std::ssize(values) * format.channels,
                            .unjudged = state_->values.unjudged(arithmetic, values)};
  if (const auto mismatch = state_->values.mismatch(arithmetic, values)) {
    const Extent& at = state_->sample.positions[mismatch->index];
    judgement.wrong = fmt::format("output ({}, {}, {}), {}", at[0], at[1], at[2], mismatch->what);
  }
  return judgement;
}

const std::vector<Coordinate>& ExpectedOutput::coordinates() const { return state_->coordinates; }

double ExpectedOutput::outside_share() const { return state_->outside_share; }

}  // namespace textune
