#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reference/expected_values.hpp"
#include "reference/judge.hpp"
#include "reference/supersample.hpp"

namespace textune {
namespace {

std::vector<std::vector<Tap>> single_taps(std::span<const Coordinate> coordinates) {
  std::vector<std::vector<Tap>> sums;
  sums.reserve(coordinates.size());
  for (const Coordinate& coordinate : coordinates) sums.push_back({Tap{coordinate}});
  return sums;
}

}  // namespace

std::string describe_fetch(const Image& image, const Coordinate& coordinate) {
  const auto listed = [&](const std::array<double, 3>& vector) {
    const int axes = is_cube(image.type) ? 3 : dimensions(image.type);
    return fmt::format("({:.9g})", fmt::join(vector.begin(), vector.begin() + axes, ", "));
  };
  std::string text = "fetch at " + listed(coordinate.at);
  if (has_layers(image.type)) text += fmt::format(", layer {}", coordinate.layer);
  if (coordinate.level_from == LevelFrom::lod) text += fmt::format(", lod {:.9g}", coordinate.lod);
  if (coordinate.level_from == LevelFrom::gradients) {
    text += fmt::format(", gradients {} and {}", listed(coordinate.dx), listed(coordinate.dy));
  }
  return text;
}

struct ExpectedFetches::State {
  const HostImage& image;
  Sampler sampler;
  std::vector<Coordinate> coordinates;
  ExpectedValues values;
  std::optional<std::vector<FootprintMean>> footprints;
};

ExpectedFetches::ExpectedFetches(const HostImage& image, const Sampler& sampler,
                                 std::span<const Coordinate> coordinates)
    : state_(new State{image,
                       sampler,
                       {coordinates.begin(), coordinates.end()},
                       {image, sampler, single_taps(coordinates), std::nullopt}}) {}

ExpectedFetches::~ExpectedFetches() = default;

Judgement ExpectedFetches::judge(const Arithmetic& arithmetic, std::span<const Texel> values) {
  const ExpectedValues::Errors errors = state_->values.errors(arithmetic, values);
  Judgement judgement{.max_error = errors.largest, .error_beyond_rounding = errors.beyond_rounding};
  if (const auto mismatch = state_->values.mismatch(arithmetic, values)) {
    judgement.wrong = describe_fetch(state_->image.image, state_->coordinates[mismatch->index]) +
                      ", " + mismatch->what;
  }
  return judgement;
}

std::vector<Coordinate> ExpectedFetches::worst(const Arithmetic& arithmetic,
                                               std::span<const Texel> values, std::size_t count) {
  const std::vector<double> errors = state_->values.errors(arithmetic, values).of_each;
  std::vector<std::size_t> order(errors.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return errors[i]; });
  order.resize(std::min(count, order.size()));
  std::vector<Coordinate> found;
  found.reserve(order.size());
  for (const std::size_t i : order) found.push_back(state_->coordinates[i]);
  return found;
}

double ExpectedFetches::supersampled_error(std::span<const Texel> values) {
  if (!state_->footprints) {
    state_->footprints = footprint_means(state_->image, state_->sampler, state_->coordinates);
  }
  double squares = 0;
  double count = 0;
  for (const FootprintMean& footprint : *state_->footprints) {
    for (int c = 0; c < state_->image.image.format.channels; ++c) {
      const double error = values[footprint.index][c] - footprint.mean[c];
      if (!std::isfinite(error)) continue;  // Whether a NaN belongs there is for `judge` to say.
      squares += error * error;
      ++count;
    }
  }
  return count == 0 ? 0 : std::sqrt(squares / count);
}

}  // namespace textune
