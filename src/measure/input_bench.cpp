#include "measure/input_bench.hpp"

#include <algorithm>

#include "measure/probe.hpp"
#include "measure/stopwatch.hpp"
#include "reference/mip_chain.hpp"
#include "tuner/statistics.hpp"

namespace textune {
namespace {

template <class Time>
double median_of_rounds(const Time& time_ms) {
  // Five rounds, or three where they are slow.
  std::vector<double> times_ms;
  const Stopwatch clock;
  while (times_ms.size() < (clock.elapsed_s() > 0.05 ? 3 : 5)) times_ms.push_back(time_ms());
  return tuner::median(times_ms);
}

}  // namespace

InputBench::InputBench(Device& device, KernelPool& kernels, const Input& input, HostImage& image)
    : kernels_(kernels), source_(device, kernels, input, image), image_(image) {}

const HostImage& InputBench::image() {
  if (std::ssize(image_.levels) < image_.image.levels) {
    source_.read_built_levels(image_);
    wrong_levels_ = judge_levels(image_);
  }
  return image_;
}

InputBench::Known& InputBench::known(const Method& method) {
  const auto found = std::ranges::find(known_, method, &Known::method);
  return found != known_.end() ? *found : known_.emplace_back(Known{method});
}

const NarrowedRange& InputBench::range_of(const StoragePlan& plan) {
  const Narrowing narrow = plan.method.narrow;
  if (!ranges_.contains(narrow)) {
    ranges_[narrow] = narrow == Narrowing::none ? NarrowedRange{}
                                                : narrowed_range(image(), plan.texel.piece.scalar);
  }
  return ranges_[narrow];
}

const std::vector<KernelSource>& InputBench::kernels_for(const StoragePlan& plan,
                                                         LevelFrom level_from) {
  std::vector<KernelSource>& kernels = known(plan.method).kernels;
  if (!kernels.empty()) return kernels;
  const DeviceInfo& info = source_.device().info();
  const Input& input = source_.input();
  kernels.push_back(probe_kernel(input, plan, level_from, info.backend));
  for (const auto& steps : {mip_steps(input, info), copy_steps(input, plan, info.backend)}) {
    // Only the first step reads the source's own layout. The rest share a kernel.
    for (std::size_t k = 0; k < steps.size() && k < 2; ++k) kernels.push_back(steps[k].kernel());
  }
  return kernels;
}

std::shared_ptr<StagedInput> InputBench::stage(const StoragePlan& plan) {
  std::int64_t kept_bytes = plan.extra_bytes;
  for (const auto& staged : kept_) {
    const StoragePlan& other = staged->plan();
    if (other.method == plan.method && other.access == plan.access &&
        other.double_precision == plan.double_precision)
      return staged;
    kept_bytes += other.extra_bytes;
  }
  constexpr std::int64_t most_kept_bytes = std::int64_t{1} << 30;
  const std::int64_t room_bytes =
      std::min(most_kept_bytes, source_.device().info().limits.memory_bytes / 4);
  for (; !kept_.empty() && kept_bytes > room_bytes; kept_.pop_front())
    kept_bytes -= kept_.front()->plan().extra_bytes;
  auto staged = std::make_shared<StagedInput>(source_, plan, range_of(plan));
  staged->update();
  source_.device().finish();
  return kept_.emplace_back(std::move(staged));
}

SetupCost InputBench::setup_cost(StagedInput& staged, Source where) {
  std::optional<SetupCost>& known_cost = known(staged.plan().method).cost;
  if (known_cost) return *known_cost;
  Device& device = source_.device();
  SetupCost cost;
  if (staged.owns_objects()) {
    const auto create_and_destroy = [&] {
      const Stopwatch clock;
      { const StagedInput twin(source_, staged.plan(), {}); }
      return 1e3 * clock.elapsed_s();
    };
    try {
      cost.create_ms = median_of_rounds(create_and_destroy);
    } catch (const DeviceError& error) {
      // There is room for the storage, but not for a twin beside it: take the time of creation
      // alone.
      if (error.kind != DeviceError::Kind::out_of_memory) throw;
      cost.create_ms = staged.creation_ms();
    }
  }
  if (staged.needs_updates())
    cost.update_ms = median_of_rounds([&] { return device.time_ms([&] { staged.update(); }); });
  if (where == Source::host) {
    if (!upload_ms_) upload_ms_ = source_.time_upload_ms(image_);
    cost.update_ms += *upload_ms_;
  }
  return known_cost.emplace(cost);
}

Arithmetic InputBench::arithmetic(const StoragePlan& plan) {
  const NarrowedRange& range = range_of(plan);
  Arithmetic arithmetic{.double_precision = plan.double_precision,
                        .stored = plan.texel.piece.scalar,
                        .scale = range.scale,
                        .bias = range.bias,
                        .storage_error = range.error};
  if (!plan.texture) return arithmetic;
  const TexturePlan& texture = *plan.texture;
  arithmetic.hardware_filter = filters_in_hardware(plan.method.fetch);
  if (arithmetic.hardware_filter) arithmetic.weight_bits = source_.device().info().weight_bits;
  arithmetic.hardware_decode = texture.shape.format.scalar == Scalar::srgb8;
  arithmetic.hardware_levels = texture.hardware_levels;
  arithmetic.hardware_gradients = texture.hardware_gradients;
  arithmetic.trilinear_optimisation = texture.state.trilinear_optimisation;
  if (texture.scale != 1) {
    arithmetic.stored = texture.shape.format.scalar;
    arithmetic.scale = texture.scale;
    arithmetic.bias = texture.bias;
  }
  return arithmetic;
}

void InputBench::make_reference(Access access, LevelFrom level_from,
                                const std::vector<Coordinate>& own) {
  Sampler sampler = source_.input().sampler;
  sampler.filter = effective_filters(source_.input(), access);
  sampler.seamless &= access != Access::texels;
  reference_.coordinates = edge_coordinates(image().image, sampler, level_from, 1);
  reference_.edges = reference_.coordinates.size();
  reference_.at_edges = std::make_unique<ExpectedFetches>(image(), sampler, reference_.coordinates);
  reference_.coordinates.insert(reference_.coordinates.end(), own.begin(), own.end());
  if (!own.empty()) reference_.at_own = std::make_unique<ExpectedFetches>(image(), sampler, own);
}

const Accuracy& InputBench::accuracy(const StagedInput& staged, LevelFrom level_from,
                                     const std::vector<Coordinate>& own) {
  std::optional<Accuracy>& accuracy = known(staged.plan().method).accuracy;
  if (accuracy) return *accuracy;
  if (!reference_.at_edges) make_reference(staged.plan().access, level_from, own);
  const Arithmetic how = arithmetic(staged.plan());
  const std::vector<Texel> values = sample(staged, reference_.coordinates);
  const auto at_edges = std::span(values).first(reference_.edges);
  const auto measured = reference_.at_own ? std::span(values).subspan(reference_.edges) : at_edges;
  ExpectedFetches& expected = reference_.at_own ? *reference_.at_own : *reference_.at_edges;
  Accuracy result{expected.judge(how, measured)};
  if (!result.judgement.wrong && reference_.at_own)
    result.judgement.wrong = reference_.at_edges->judge(how, at_edges).wrong;
  if (wrong_levels_) result.judgement.wrong = wrong_levels_;
  result.judgement.max_error = std::max(result.judgement.max_error, how.storage_error);
  if (level_from == LevelFrom::gradients)
    result.supersampled_error = expected.supersampled_error(measured);
  return accuracy.emplace(result);
}

std::vector<Texel> InputBench::sample(const StagedInput& staged,
                                      std::span<const Coordinate> coordinates) {
  return probe_sampler(source_, kernels_, staged, coordinates);
}

}  // namespace textune
