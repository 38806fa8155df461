#include "run/job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/timed_kernel.hpp"
#include "measure/hole_probe.hpp"
#include "model/array_shape.hpp"
#include "run/fitted_problem.hpp"
#include "space/legality.hpp"
#include "space/variants.hpp"

namespace textune {
namespace {

Variant plain_variant(const Problem& problem, const Variant& tuned, const DeviceInfo& device) {
  Variant plain =
      problem.kernel ? exact_twin(problem, tuned, device) : complete_variant(problem, {}, device);
  if (const auto refusal = refusal_of(problem, plain, device))
    throw InputError(fmt::format("{} can't run this data: {}", device.id, refusal->message()));
  return plain;
}

void check_output(const OutputArray& wanted, const Call& call) {
  const auto given = call.outputs.find(wanted.name);
  if (given == call.outputs.end()) throw ArgumentTypeError(wanted.name + ": no array is given");
  const ArraySides& shape = given->second.shape;
  if (shape == wanted.shape || squeezed(shape) == squeezed(wanted.shape)) return;
  const std::int64_t elements = dense_host_view(nullptr, wanted.type, wanted.shape).elements();
  if (elements == given->second.elements() && (shape.size() == 1 || wanted.shape.size() == 1))
    return;
  throw InputError(fmt::format("{}: has shape {}; give {}, or another extent for the output",
                               wanted.name, numpy_shape(shape), numpy_shape(wanted.shape)));
}

}  // namespace

Job::Job(Device& device, KernelPool& kernels, const Tuned& tuned, const Call& call)
    : device_(device),
      kernels_(kernels),
      tuned_(tuned),
      problem_(fitted_problem(tuned.problem, call)),
      objection_(objection_to_winner()) {
  // Data that nothing can run is refused before any memory is set aside for it.
  if (!objection_.empty()) plain_variant(problem_, tuned.variant, device.info());
  outputs_ = problem_.kernel
                 ? kernel_.emplace(device, kernels, tuned.problem, problem_, call).outputs()
                 : pattern_.emplace(device, kernels, tuned.problem, problem_, call).outputs();
  if (!problem_.kernel || problem_.kernel->reads_inputs()) feeds_.resize(problem_.inputs.size());
}

std::string Job::objection_to_winner() const {
  const DeviceInfo& info = device_.info();
  if (const auto refusal = refusal_of(problem_, tuned_.variant, info)) return refusal->message();
  const std::vector<StoragePlan> plans = plan_storages(problem_, tuned_.variant, info);
  for (std::size_t i = 0; i < plans.size() && info.name != tuned_.measured_on.name; ++i) {
    if (problem_.inputs[i].sampler.skip_zero_weights && plans[i].texture &&
        plans[i].texture->state.linear && !filter_skips_zero_weights(device_, kernels_))
      return "this device's filter takes in a NaN of weight 0";
  }
  return {};
}

std::int64_t Job::size_bytes() const {
  std::int64_t bytes = output_bytes(problem_);
  for (const StoragePlan& plan : plan_storages(problem_, tuned_.variant, device_.info()))
    bytes += plan.source.size_bytes + plan.extra_bytes;
  return bytes;
}

void Job::feed(std::size_t input, const Call& call, const KeptImages& kept) {
  const Input& described = problem_.inputs[input];
  Feed& feed = feeds_[input];
  const auto found = kept.find(described.name);
  const bool is_kept = found != kept.end();
  if (is_kept && found->second->version == feed.kept_version) return;

  const int levels = described.builds_levels() ? 1 : described.image.levels;
  std::vector<const Buffer*> buffers;
  for (int level = 0; level < levels; ++level) {
    const std::string name = level_name(described.name, level);
    if (is_kept) {
      buffers.push_back(kept.at(name)->buffer.get());
      continue;
    }
    if (level == std::ssize(feed.levels)) feed.levels.emplace_back(device_);
    PlacedArray& placed = feed.levels[level];
    const ArrayView& array = call.arrays.at(name);
    buffers.push_back(level == 0 ? &placed.for_image(array) : &placed.for_reading(array));
    if (level == 0 && placed.has_moved()) ++feed.moves;
  }
  ++feed.changes;
  if (is_kept) ++feed.moves;
  feed.kept_version = is_kept ? found->second->version : 0;
  if (feed.source) return feed.source->move_to(*buffers[0], std::span(buffers).subspan(1));
  feed.source.emplace(device_, kernels_, described, *buffers[0],
                      std::vector(buffers.begin() + 1, buffers.end()));
}

Job::Staged Job::stage(const Variant& variant) {
  static const PatternModel no_model;
  const std::vector<StoragePlan> plans = plan_storages(problem_, variant, device_.info());
  Staged staged;
  staged.variant = variant;
  staged.kernel = timed_kernel(problem_, variant, plans, pattern_ ? pattern_->model() : no_model,
                               device_.dialect());
  for (std::size_t i = 0; i < feeds_.size(); ++i) {
    const auto& [max_error, filter_share, familiar_bound] = tuned_.limits[i];
    staged.inputs.push_back(std::make_unique<StagedInput>(
        *feeds_[i].source, plans[i], host::textune_limit{max_error, filter_share, familiar_bound}));
    staged.seen.emplace_back(0, feeds_[i].moves);
  }
  return staged;
}

bool Job::launch(Staged& staged, const Call& call) {
  for (std::size_t i = 0; i < feeds_.size(); ++i) {
    auto& [changes, moves] = staged.seen[i];
    if (moves != feeds_[i].moves) staged.inputs[i]->follow_source();
    moves = feeds_[i].moves;
    if (changes != feeds_[i].changes) staged.inputs[i]->update();
    changes = feeds_[i].changes;
    if (staged.inputs[i]->falls_back()) return false;
  }
  pattern_ ? pattern_->run(staged, call) : kernel_->run(staged, call);
  return true;
}

std::string Job::run(const Call& call, const KeptImages& kept) {
  for (const OutputArray& wanted : outputs_) check_output(wanted, call);
  for (std::size_t i = 0; i < feeds_.size(); ++i) feed(i, call, kept);
  if (objection_.empty()) {
    try {
      if (!winner_) winner_ = stage(tuned_.variant);
      if (launch(*winner_, call)) return {};
    } catch (const DeviceError& error) {
      if (error.kind == DeviceError::Kind::fault) throw;
      // The driver has the last word on a texture, and memory may be short for one.
      objection_ = error.what();
      winner_.reset();
    }
  }
  if (!fallback_) fallback_ = stage(plain_variant(problem_, tuned_.variant, device_.info()));
  launch(*fallback_, call);
  return objection_.empty() ? "this data would take its error past max_error" : objection_;
}

}  // namespace textune
