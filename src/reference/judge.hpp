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
  /// If a fetch is wrong, this says where it is, what was expected and what was returned.
  std::optional<std::string> wrong;
  /// The largest error of one fetch against float64. It is infinite if there is an unexpected NaN.
  double max_error = 0;
  /// The largest error that float32 rounding doesn't explain. A limit of 0 applies to this.
  double error_beyond_rounding = 0;
};

struct OutputJudgement {
  /// If an output is wrong, this says where it is, what was expected and what was written.
  std::optional<std::string> wrong;
  std::int64_t checked = 0;   ///< This many values were looked at, counting each channel.
  std::int64_t unjudged = 0;  ///< For this many of the checked values, any result would pass.
};

/// What single fetches should return. It keeps its float64 work, so that many variants can be
/// judged cheaply.
class ExpectedFetches {
 public:
  /// The coordinates must be exact in float32. `image` must have all its levels, and outlive this.
  ExpectedFetches(const HostImage& image, const Sampler& sampler,
                  std::span<const Coordinate> coordinates);
  ~ExpectedFetches();

  /// `values` has one entry for each coordinate.
  Judgement judge(const Arithmetic& arithmetic, std::span<const Texel> values);
  /// The coordinates of the `count` fetches that are furthest from float64.
  std::vector<Coordinate> worst(const Arithmetic& arithmetic, std::span<const Texel> values,
                                std::size_t count);
  /// The RMS error of the gradient fetches against a dense supersampling of their footprints on
  /// level 0.
  double supersampled_error(std::span<const Texel> values);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Describes a fetch for a message, as in "fetch at (1.5, 2), layer 3".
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
  /// The share of `coordinates()` that fall outside the image.
  [[nodiscard]] double outside_share() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace textune
