#include "run/kernel_job.hpp"

#include <algorithm>

#include "data/kernel_buffers.hpp"
#include "run/fitted_arguments.hpp"
#include "run/fitted_problem.hpp"
#include "run/placed_array.hpp"
#include "space/kernel_launch.hpp"

namespace textune {
namespace {

const ArrayView* array_named(const Call& call, const std::string& name) {
  for (const NamedArrays* arrays : {&call.arrays, &call.outputs}) {
    if (const auto found = arrays->find(name); found != arrays->end()) return &found->second;
  }
  return nullptr;
}

}  // namespace

KernelJob::KernelJob(Device& device, KernelPool& kernels, const Problem& tuned,
                     const Problem& problem, const Call& call)
    : device_(device),
      kernels_(kernels),
      tuned_(tuned),
      problem_(with_given_scalars(problem, call)) {
  for (const KernelArgument* argument : problem_.kernel.value().leaves()) {
    if (!argument->has_contents()) continue;
    const std::int64_t elements = buffer_elements(problem_, *argument);
    Slot& slot = slots_.emplace_back();
    slot.argument = argument;
    slot.size_bytes = elements * block_bytes(argument->format);
    if (argument->kind == ArgumentKind::surface)
      slot.surface = make_surface(surface_shape(problem_, *argument));
    if (call.arrays.contains(argument->name)) continue;
    if (argument->starts_filled())
      slot.initial = upload(device, initial_contents(problem_, *argument));
    if (!argument->is_written()) continue;
    outputs_.push_back(
        {argument->name, element_type_of(argument->format), shape_of(*argument, elements)});
  }
}

ArraySides KernelJob::shape_of(const KernelArgument& argument, std::int64_t elements) const {
  ArraySides shape{elements};
  if (argument.kind == ArgumentKind::surface) {
    const ArrayShape surface = surface_shape(problem_, argument);
    shape = {surface.box[0]};
    if (dimensions(surface.type) > 1) shape.insert(shape.begin(), surface.box[1]);
    if (has_slices(surface.type)) shape.insert(shape.begin(), surface.box[2]);
  } else if (elements == volume(problem_.output.box)) {
    return output_shape(tuned_, problem_.output.box, argument.format);
  }
  if (stored_words(argument.format) > 1) shape.push_back(stored_words(argument.format));
  return shape;
}

KernelJob::Surface KernelJob::make_surface(const ArrayShape& shape) const {
  Surface surface{device_.create_array(shape)};
  surface.view = device_.surface(*surface.array);
  return surface;
}

void KernelJob::guard(Slot& slot, const Variant& variant) const {
  if (slot.guarded) return;
  // The zones hold what a kernel would reach with no bounds check, with sizes that are fixed as
  // they were tuned, or with a buffer that failed to grow with the image.
  const auto texels = [](const Extent& box) { return static_cast<double>(volume(box)); };
  const double shrunk = texels(tuned_.output.box) / texels(problem_.output.box);
  double grown = 1 / shrunk;
  for (std::size_t i = 0; i < problem_.inputs.size(); ++i) {
    grown = std::max(grown, texels(level_box(problem_.inputs[i].image)) /
                                texels(level_box(tuned_.inputs[i].image)));
  }
  const auto size = static_cast<double>(slot.size_bytes);
  const bool has_grown = size >= texels(problem_.output.box);
  double reach_bytes = size * std::max({1.0, shrunk, has_grown ? 1 : grown});
  // No element of an output has more than some 64 bytes in one buffer.
  reach_bytes = std::clamp(64 * std::max(texels(tuned_.output.box), texels(problem_.output.box)),
                           size, reach_bytes);
  for (const double share : overshoot(variant)) reach_bytes *= share;
  slot.guarded.emplace(device_, slot.size_bytes, std::llround(reach_bytes - size));
}

void KernelJob::load(Slot& slot, const Call& call) const {
  const KernelArgument& argument = *slot.argument;
  if (slot.initial && !slot.holds_initial) {
    device_.copy(*slot.initial, slot.buffer(), 0, slot.size_bytes);
    slot.holds_initial = !argument.is_written();
  } else if (!slot.initial && !slot.borrowed && argument.starts_filled()) {
    copy_in(device_, call.arrays.at(argument.name), slot.buffer());
  }
  if (slot.surface.array && argument.starts_filled())
    device_.copy_to_array({&slot.buffer()}, *slot.surface.array, 0);
}

void KernelJob::launch(const Staging& staging, const Call& call) {
  KernelBindings bindings;
  for (const auto& input : staging.inputs) bindings.inputs.push_back(input.get());
  bindings.memory_of = [&](const KernelArgument& argument) {
    const Slot& slot = *std::ranges::find(slots_, &argument, &Slot::argument);
    return ArgumentMemory{&slot.buffer(), slot.size_bytes, slot.surface.view.get()};
  };
  bindings.place_struct = [&](const KernelArgument& argument, const Bytes& bytes) {
    auto& [held, buffer] = structs_[argument.name];
    if (!buffer) buffer = device_.allocate(std::ssize(bytes));
    if (held != bytes) device_.write(*buffer, 0, bytes);
    held = bytes;
    return buffer.get();
  };
  Variant variant = staging.variant;
  take_scalars(problem_, call, variant);
  device_.launch(
      kernel_call(device_, kernels_, staging.kernel, problem_, variant, bindings).launch);
}

void KernelJob::run(const Staging& staging, const Call& call) {
  const bool is_first = !is_tried_;
  if (is_first) try_out(staging, call);
  is_tried_ = true;
  for (Slot& slot : slots_) {
    // The host's arrays are copied between guard zones, since a stray read would end the process.
    const ArrayView* array = array_named(call, slot.argument->name);
    const bool lends = array != nullptr && array->on_device() && is_aligned_for_loads(*array);
    slot.borrowed = lends ? device_.borrow(array->memory(), true) : nullptr;
    if (!slot.borrowed) guard(slot, staging.variant);
    if (slot.borrowed && is_first) slot.guarded.reset();
    load(slot, call);
  }
  launch(staging, call);
  for (const Slot& slot : slots_) {
    if (slot.surface.array) device_.copy_from_array(*slot.surface.array, slot.buffer());
    if (slot.argument->is_written() && !slot.borrowed)
      copy_out(device_, slot.buffer(), *array_named(call, slot.argument->name));
  }
}

}  // namespace textune
