#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "measure/staged_input.hpp"
#include "reference/judge.hpp"

namespace textune {

struct SetupCost {
  double create_ms = 0;
  double update_ms = 0;
};

/// How well one method samples.
struct Accuracy {
  Judgement judgement;
  std::optional<double> supersampled_error;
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

  /// Error is measured at `own`, the fetches that the kernel makes. The image's edges, layers and
  /// levels are checked too, and serve for both where `own` is empty.
  const Accuracy& accuracy(const StagedInput& staged, LevelFrom level_from,
                           const std::vector<Coordinate>& own);

  std::vector<Texel> sample(const StagedInput& staged, std::span<const Coordinate> coordinates);

 private:
  struct Known {
    Method method;
    std::vector<KernelSource> kernels;
    std::optional<SetupCost> cost;
    std::optional<Accuracy> accuracy;
  };
  struct Reference {
    std::vector<Coordinate> coordinates;  ///< The edges, then the kernel's own.
    std::size_t edges = 0;
    std::unique_ptr<ExpectedFetches> at_edges;
    std::unique_ptr<ExpectedFetches> at_own;
  };
  Known& known(const Method& method);
  const NarrowedRange& range_of(const StoragePlan& plan);
  void make_reference(Access access, LevelFrom level_from, const std::vector<Coordinate>& own);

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
