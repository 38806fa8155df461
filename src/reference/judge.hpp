#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/problem.hpp"
#include "model/problem_data.hpp"
#include "reference/arithmetic.hpp"
#include "reference/pattern_model.hpp"

namespace textune {

struct Judgement {
  std::optional<std::string> wrong;  ///< Where, what was expected, and what came.
  /// The largest error of one fetch against float64. Infinite for a NaN that should not be there.
  double max_error = 0;
  /// The part of that which float32 rounding doesn't explain: what a limit of 0 must not exceed.
  double error_beyond_rounding = 0;
};

struct OutputJudgement {
  std::optional<std::string> wrong;  ///< Where, what was expected, and what came.
  std::int64_t checked = 0;          ///< The values that were looked at, counting each channel.
  std::int64_t unjudged = 0;         ///< Those of them for which any value would do.
};

/// What single fetches should return. It keeps its float64 work, so that many variants can be
/// judged cheaply.
class ExpectedFetches {
 public:
  /// The coordinates are exact float32 values. `image` has all its levels, and must outlive this.
  ExpectedFetches(const HostImage& image, const Sampler& sampler,
                  std::span<const Coordinate> coordinates);
  ~ExpectedFetches();

  /// `values` has one entry for each coordinate.
  Judgement judge(const Arithmetic& arithmetic, std::span<const Texel> values);
  /// The coordinates of the `count` fetches that are furthest from float64.
  std::vector<Coordinate> worst(const Arithmetic& arithmetic, std::span<const Texel> values,
                                std::size_t count);
  /// RMS distance of gradient fetches from a densely supersampled footprint on level 0.
  double supersampled_error(std::span<const Texel> values);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Such as "fetch at (1.5, 2), layer 3".
std::string describe_fetch(const Image& image, const Coordinate& coordinate);

/// Seeded float32 coordinates on and around every edge, in every layer, face and level.
std::vector<Coordinate> edge_coordinates(const Image& image, const Sampler& sampler,
                                         LevelFrom level_from, std::uint64_t seed);

/// What a pattern should write at a seeded sample of outputs that takes in every edge and slice.
/// It keeps its float64 work, so that many variants can be judged cheaply.
class ExpectedOutput {
 public:
  /// `image` must outlive this.
  ExpectedOutput(const Problem& problem, const HostImage& image, const PatternModel& pattern);
  ~ExpectedOutput();

  /// `output` is the whole dense output.
  OutputJudgement judge(const Arithmetic& arithmetic, std::span<const std::byte> output);

  /// A few thousand of the pattern's own fetches, rounded to float32, to measure error on.
  [[nodiscard]] const std::vector<Coordinate>& coordinates() const;
  [[nodiscard]] double outside_share() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace textune
