#include "measure/input_bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "codegen/setup_kernels.hpp"
#include "data/problem_data.hpp"
#include "measure/palette_probe.hpp"
#include "measure/probe.hpp"
#include "reference/decoding_error.hpp"
#include "reference/hard_fetches.hpp"
#include "reference/mip_chain.hpp"
#include "setup/stopwatch.hpp"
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

bool is_coarse(const Arithmetic& how) {
  return how.hardware_levels ||
         (how.hardware_filter && (how.weight_bits < 23 || how.result_bits < 16));
}

/// The error of any fetch of the data, from the largest that the hardest fetches showed.
double error_of_any_fetch(double found, const Arithmetic& how, double gain) {
  // Coarse weights err most at particular fractions, which a search comes near and may not hit.
  constexpr double search_margin = 1.25;
  const double storage = how.storage_error * gain;
  return is_coarse(how) ? std::max(search_margin * found, found + storage)
                        : std::max(found, storage);
}

}  // namespace

InputBench::InputBench(Device& device, KernelPool& kernels, const Input& input, HostImage& image)
    : kernels_(kernels), source_(device, kernels, input, image), image_(image) {}

const HostImage& InputBench::image() {
  if (std::ssize(image_.levels) < image_.image.levels) {
    const MemoryPlan source = source_plan(image_.image);
    StagedInput in_place(source_, {.texel = source.texel, .source = source});
    in_place.update();
    in_place.read_upper_levels(image_);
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
  kernels.push_back(probe_kernel(input, plan, level_from, source_.device().dialect()));
  const SetupSteps steps = setup_steps(input, plan, data_check(input, plan, info), info);
  for (const auto* list : {&steps.downsample, &steps.survey, &steps.convert}) {
    for (const SetupStep& step : *list) kernels.push_back(step.kernel());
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
  auto staged = std::make_shared<StagedInput>(source_, plan);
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
    try {
      cost.create_ms = median_of_rounds([&] { return staged.time_twin_ms(); });
    } catch (const DeviceError& error) {
      // There is room for the storage, but not for a twin beside it: take the time of creation
      // alone.
      if (error.kind != DeviceError::Kind::out_of_memory) throw;
      cost.create_ms = staged.creation_ms();
    }
  }
  if (const Bytes bytes =
          where == Source::host && staged.plan().in_array() ? source_bytes(image_) : Bytes();
      !bytes.empty() && staged.update_from_host(bytes)) {
    cost.skips_source_buffer = true;
    cost.update_ms = median_of_rounds([&] {
      const Stopwatch clock;
      staged.update_from_host(bytes);
      return 1e3 * clock.elapsed_s();
    });
    return known_cost.emplace(cost);
  }
  if (staged.needs_updates())
    cost.update_ms = median_of_rounds([&] { return device.time_ms([&] { staged.update(); }); });
  cost.update_ms += median_of_rounds([&] { return staged.time_exchanges_ms(); });
  if (where == Source::host) {
    if (!upload_ms_) upload_ms_ = source_.time_upload_ms(image_);
    cost.update_ms += *upload_ms_;
  }
  return known_cost.emplace(cost);
}

Arithmetic InputBench::arithmetic(const StoragePlan& plan) {
  const NarrowedRange& range = range_of(plan);
  Arithmetic arithmetic{.double_precision = plan.double_precision,
                        .stored = decoded_scalar(plan.texel.piece.scalar),
                        .scale = range.scale,
                        .bias = range.bias,
                        .storage_error = range.error};
  const Format format = image_.image.format;
  if (plan.method.packing == Packing::decoded)
    arithmetic.storage_error = decoded_copy_error(format.scalar);
  if (!plan.texture) return arithmetic;
  const TexturePlan& texture = *plan.texture;
  const Scalar filtered = filtered_scalar(texture.shape.format.scalar);
  if (traits(texture.shape.format.scalar).is_encoded()) arithmetic.stored = filtered;
  if (most_palette_error(texture.shape.format.scalar) > 0) {
    if (!palette_error_) palette_error_ = palette_error(source_.device(), kernels_, format);
    arithmetic.storage_error = *palette_error_;
  }
  arithmetic.hardware_filter = filters_in_hardware(plan.method.fetch);
  const DeviceInfo& device = source_.device().info();
  if (arithmetic.hardware_filter) arithmetic.weight_bits = device.weight_bits;
  if (texture.state.linear) arithmetic.result_bits = device.result_bits_of(filtered);
  arithmetic.hardware_decode = filtered == Scalar::srgb8;
  arithmetic.hardware_levels = texture.hardware_levels;
  arithmetic.hardware_gradients = texture.hardware_gradients;
  arithmetic.level_bits = device.level_bits;
  arithmetic.rough_gradients = device.rough_gradients;
  arithmetic.srgb_error = device.srgb_error;
  arithmetic.trilinear_optimisation = texture.state.trilinear_optimisation;
  if (texture.scale != 1) {
    arithmetic.stored = texture.shape.format.scalar;
    arithmetic.scale = texture.scale;
    arithmetic.bias = texture.bias;
  }
  return arithmetic;
}

InputBench::CheckedFetches InputBench::checked(std::vector<Coordinate> coordinates) {
  auto expected = std::make_unique<ExpectedFetches>(image(), reference_.sampler, coordinates);
  return {std::move(coordinates), std::move(expected)};
}

void InputBench::make_reference(Access access, LevelFrom level_from, const OwnFetches& own) {
  const Input& input = source_.input();
  Sampler sampler = input.sampler;
  sampler.filter = effective_filters(input, access);
  sampler.seamless &= access != Access::texels;
  reference_.sampler = sampler;
  reference_.edges = checked(edge_coordinates(image().image, sampler, level_from, 1));
  reference_.own = checked({own.coordinates.begin(), own.coordinates.end()});
  const bool blends = std::ranges::max(sampler.filter) != Filter::point ||
                      (level_from != LevelFrom::base && input.image.levels > 1);
  const SteepSearch search{
      .models = own.coordinates.empty() ? reference_.edges.coordinates : own.coordinates,
      .anywhere = !own.regular,
      .uniform = input.data.empty()};
  reference_.steepest =
      checked(blends ? steepest_fetches(image(), sampler, search) : std::vector<Coordinate>());
  if (blends && sampler.skip_zero_weights)
    reference_.beside_holes = fetches_beside_holes(image(), sampler, level_from);
  reference_.gain = std::pow(1.25, std::ranges::count(sampler.filter, Filter::catmull_rom));
}

std::optional<std::string> InputBench::leak_of_holes(const StagedInput& staged) {
  const std::vector<Texel> values = sample(staged, reference_.beside_holes);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::ranges::all_of(values[i], [](double value) { return std::isfinite(value); })) continue;
    return fmt::format(
        "the {} takes in a NaN or infinity of weight 0, which sampler.skip_zero_weights forbids",
        describe_fetch(image_.image, reference_.beside_holes[i]));
  }
  return {};
}

const Accuracy& InputBench::accuracy(const StagedInput& staged, LevelFrom level_from,
                                     const OwnFetches& own) {
  std::optional<Accuracy>& accuracy = known(staged.plan().method).accuracy;
  if (accuracy) return *accuracy;
  if (!reference_.edges.expected) make_reference(staged.plan().access, level_from, own);
  const Arithmetic how = arithmetic(staged.plan());
  const CheckedFetches* typical = own.coordinates.empty() ? &reference_.edges : &reference_.own;
  Accuracy result;
  result.nan_leak = leak_of_holes(staged);
  Judgement& all = result.judgement;
  all.wrong = wrong_levels_;
  const auto take_in = [&](const CheckedFetches& fetches, bool counts_as_error) {
    std::vector<Texel> values = sample(staged, fetches.coordinates);
    const Judgement part = fetches.expected->judge(how, values);
    if (!all.wrong) all.wrong = part.wrong;
    if (counts_as_error) {
      all.max_error = std::max(all.max_error, part.max_error);
      all.error_beyond_rounding = std::max(all.error_beyond_rounding, part.error_beyond_rounding);
    }
    return values;
  };
  for (const CheckedFetches* fetches : {&reference_.own, &reference_.edges}) {
    const std::vector<Texel> values = take_in(*fetches, fetches == typical);
    if (fetches == typical && level_from == LevelFrom::gradients)
      result.supersampled_error = fetches->expected->supersampled_error(values);
  }
  const std::vector<Texel> steepest = take_in(reference_.steepest, true);
  // Few fetches come near the worst where one texel stands out, or where several fetches add up.
  const bool is_cubic = std::ranges::max(reference_.sampler.filter) > Filter::linear;
  if (is_coarse(how) && (is_cubic || !source_.input().data.empty())) {
    constexpr std::size_t centres = 32;
    const auto worst = reference_.steepest.expected->worst(how, steepest, centres);
    take_in(checked(fetches_around(image().image, reference_.sampler, worst, !own.regular)), true);
  }
  all.error_beyond_rounding = std::max(all.error_beyond_rounding, how.storage_error);
  all.max_error = error_of_any_fetch(all.max_error, how, reference_.gain);
  return accuracy.emplace(result);
}

std::vector<Texel> InputBench::sample(const StagedInput& staged,
                                      std::span<const Coordinate> coordinates) {
  return probe_sampler(source_, kernels_, staged, coordinates);
}

}  // namespace textune
