#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reference/judge.hpp"
#include "reference/narrowing.hpp"
#include "setup/staged_input.hpp"

namespace textune {

struct SetupCost {
  double create_ms = 0;
  double update_ms = 0;
};

/// How well one method samples.
struct Accuracy {
  Judgement judgement;
  std::optional<double> supersampled_error;
  /// A fetch that took in a NaN of weight 0, though the sampler says to skip those.
  std::optional<std::string> leaks_holes;
};

/// Some of the fetches that a kernel makes.
struct OwnFetches {
  std::span<const Coordinate> coordinates;
  bool regular = false;  ///< Its other fetches lie between texels as these do.
};

/// One input on the device, under any method. What doesn't depend on the launch shape is set up,
/// timed and judged once for each method.
class InputBench {
 public:
  /// `input` and `image` must outlive this. `image` gains the levels that the device builds.
  InputBench(Device& device, KernelPool& kernels, const Input& input, HostImage& image);

  /// With all its levels.
  const HostImage& image();

  /// Those that set up and probe a method, so that they can be compiled in a batch.
  const std::vector<KernelSource>& kernels_for(const StoragePlan& plan, LevelFrom level_from);

  /// Set up and up to date. The last few are kept for the next variant that needs them.
  std::shared_ptr<StagedInput> stage(const StoragePlan& plan);
  void release_staged() { kept_.clear(); }

  SetupCost setup_cost(StagedInput& staged, Source where);
  Arithmetic arithmetic(const StoragePlan& plan);

  /// The image's edges, layers and levels are checked. Error is measured at the kernel's own
  /// fetches, or at those edges where none are known, and wherever the data is hardest to filter.
  const Accuracy& accuracy(const StagedInput& staged, LevelFrom level_from, const OwnFetches& own);

  std::vector<Texel> sample(const StagedInput& staged, std::span<const Coordinate> coordinates);

 private:
  struct Known {
    Method method;
    std::vector<KernelSource> kernels;
    std::optional<SetupCost> cost;
    std::optional<Accuracy> accuracy;
  };
  struct CheckedFetches {
    std::vector<Coordinate> coordinates;
    std::unique_ptr<ExpectedFetches> expected;
  };
  struct Reference {
    Sampler sampler;  ///< As the kernel's access uses it.
    CheckedFetches edges;
    CheckedFetches own;
    CheckedFetches steepest;
    std::vector<Coordinate> beside_holes;
    double gain = 1;  ///< The largest sum of the sizes of a fetch's weights.
  };
  Known& known(const Method& method);
  const NarrowedRange& range_of(const StoragePlan& plan);
  CheckedFetches checked(std::vector<Coordinate> coordinates);
  void make_reference(Access access, LevelFrom level_from, const OwnFetches& own);
  std::optional<std::string> leak_of_holes(const StagedInput& staged);

  KernelPool& kernels_;
  DeviceSource source_;
  HostImage& image_;
  std::optional<std::string> wrong_levels_;
  std::optional<double> upload_ms_;
  std::map<Narrowing, NarrowedRange> ranges_;
  std::deque<Known> known_;
  std::deque<std::shared_ptr<StagedInput>> kept_;
  Reference reference_;
};

}  // namespace textune
