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
  /// The storage is filled straight from the host, so the source needs no buffer on the device.
  bool skips_source_buffer = false;
};

/// How well one method samples.
struct Accuracy {
  Judgement judgement;
  std::optional<double> supersampled_error;
  /// Describes a fetch that took in a NaN of weight 0, though the sampler says to skip those.
  std::optional<std::string> nan_leak;
};

/// Some of the fetches that a kernel makes.
struct OwnFetches {
  std::span<const Coordinate> coordinates;
  bool regular = false;  ///< The kernel's other fetches fall between texels as these do.
};

/// Sets up one input on the device under any method, and times and judges that. The work doesn't
/// depend on the launch shape, so it is done once for each method.
class InputBench {
 public:
  /// `input` and `image` must outlive this. `image` gains the levels that the device builds.
  InputBench(Device& device, KernelPool& kernels, const Input& input, HostImage& image);

  /// The host's copy of the image, with all its mip levels. The first call may build them.
  const HostImage& image();

  /// The kernels that set up and probe a method, so that they can be compiled in a batch.
  const std::vector<KernelSource>& kernels_for(const StoragePlan& plan, LevelFrom level_from);

  /// Returns the input in the plan's storage, ready to be read. The last few are kept for the next
  /// variant that needs them.
  std::shared_ptr<StagedInput> stage(const StoragePlan& plan);
  void release_staged() { kept_.clear(); }

  SetupCost setup_cost(StagedInput& staged, Source where);
  Arithmetic arithmetic(const StoragePlan& plan);

  /// Checks the method's fetches at the image's edges, layers and levels. The error is measured at
  /// the kernel's own fetches, or at the edges if none are known, and wherever the data is hardest
  /// to filter.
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
    Sampler sampler;  ///< The input's sampler, less any filtering that the kernel doesn't use.
    CheckedFetches edges;
    CheckedFetches own;
    CheckedFetches steepest;
    std::vector<Coordinate> beside_holes;
    double gain = 1;  ///< The largest sum of the absolute values of one fetch's weights.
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
  std::optional<double> palette_error_;
  std::map<Narrowing, NarrowedRange> ranges_;
  std::deque<Known> known_;
  std::deque<std::shared_ptr<StagedInput>> kept_;
  Reference reference_;
};

}  // namespace textune
