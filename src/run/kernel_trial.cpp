// Tuning shows that a kernel keeps to its buffers at one size. Many have no bounds check, or sizes
// of their own, so each new size is tried on copies between guard zones before the caller's arrays.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "data/user_source.hpp"
#include "run/kernel_job.hpp"
#include "space/kernel_launch.hpp"

namespace textune {
namespace {

constexpr std::uint8_t written_zone_byte = 0xa5;
constexpr std::array<std::uint8_t, 2> trial_poisons{0xff, 0x5a};

/// What a read past the buffer gets in the second trial, where it got 0 in the first. It must be
/// harmless as an index, and no byte is so in a wide integer.
std::uint8_t stray_read_byte(const KernelArgument& argument) {
  const ScalarTraits& type = traits(argument.format.scalar);
  return type.kind == ChannelKind::floating ? 0x3f : type.bytes <= 2 ? 1 : 0;
}

bool is_all(std::span<const std::byte> bytes, std::uint8_t value) {
  return std::ranges::count(bytes, std::byte{value}) == std::ssize(bytes);
}

bool has_unwritten_channel(const KernelArgument& argument, const Bytes& first,
                           const Bytes& second) {
  const std::size_t size = traits(argument.format.scalar).bytes;
  for (std::size_t at = 0; !argument.starts_filled() && at < first.size(); at += size) {
    if (is_all({&first[at], size}, trial_poisons[0]) &&
        is_all({&second[at], size}, trial_poisons[1]))
      return true;
  }
  return false;
}

/// A kernel that asks a surface for its size fills a larger one too.
bool asks_for_size(const UserKernel& kernel, const KernelArgument& surface) {
  std::string text = load_user_source(kernel).text;
  std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return std::ranges::any_of(std::array{"width", "dim"}, [&](const char* query) {
    return text.find(fmt::format("get_image_{}({})", query, surface.name)) != std::string::npos;
  });
}

}  // namespace

std::array<double, 3> KernelJob::overshoot(const Variant& variant) const {
  const Extent grid = kernel_grid(problem_, variant);
  std::array<double, 3> shares{};
  for (int axis = 0; axis < 3; ++axis) {
    const double asked =
        evaluate_for_launch(problem_.kernel.value().threads[axis], problem_, &variant);
    shares[axis] = static_cast<double>(grid[axis] * variant.block[axis]) / std::ceil(asked);
  }
  return shares;
}

void KernelJob::refuse_sizes(const Variant& variant, const std::string& misdeed) const {
  const std::string advice =
      std::ranges::max(overshoot(variant)) > 1
          ? fmt::format("give it a bounds check, or use sizes that fill whole blocks of {}",
                        fmt::join(variant.block, "x"))
          : "check the sizes of its arrays, and that kernel.threads and its scalars follow the "
            "data";
  throw InputError(fmt::format("for an output of {}, the kernel {} {}; {}",
                               fmt::join(problem_.output.box, "x"), problem_.kernel.value().entry,
                               misdeed, advice));
}

void KernelJob::prepare_trial(const Variant& variant, const Call& call, bool second) {
  for (Slot& slot : slots_) {
    const KernelArgument& argument = *slot.argument;
    guard(slot, variant);
    slot.guarded->fill(argument.is_written() ? written_zone_byte
                       : second              ? stray_read_byte(argument)
                                             : 0);
    slot.holds_initial = false;
    load(slot, call);
    if (argument.starts_filled()) continue;
    device_.fill(slot.buffer(), slot.size_bytes, trial_poisons[second]);
    if (slot.surface.array) device_.copy_to_array({&slot.buffer()}, *slot.surface.array, 0);
  }
}

std::vector<Bytes> KernelJob::trial_outputs(const Staging& staging, const Call& call, bool second) {
  prepare_trial(staging.variant, call, second);
  launch(staging, call);
  std::vector<Bytes> outputs(slots_.size());
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const Slot& slot = slots_[i];
    if (slot.guarded->out_of_bounds_offset())
      refuse_sizes(staging.variant, "writes outside " + slot.argument->name);
    if (slot.surface.array) device_.copy_from_array(*slot.surface.array, slot.buffer());
    if (slot.argument->is_written()) outputs[i] = slot.guarded->read();
  }
  return outputs;
}

/// A write outside a surface ends a CUDA context, so every surface is first given a margin.
void KernelJob::try_surfaces(const Staging& staging, const Call& call) {
  struct Enlarged {
    Slot& slot;
    ArrayShape shape;
    Surface other;
  };
  prepare_trial(staging.variant, call, false);
  const std::array<double, 3> shares = overshoot(staging.variant);
  std::vector<Enlarged> enlarged;
  for (Slot& slot : slots_) {
    if (!slot.surface.array) continue;
    const ArrayShape exact = surface_shape(problem_, *slot.argument);
    ArrayShape shape = exact;
    const Extent as_tuned = surface_box(tuned_, *slot.argument);
    for (int axis = 0; axis < 3; ++axis) {
      if (axis >= dimensions(shape.type) && !(axis == 2 && has_slices(shape.type))) continue;
      const double reached = std::ceil(static_cast<double>(shape.box[axis]) * shares[axis]);
      shape.box[axis] = std::max(static_cast<std::int64_t>(reached), as_tuned[axis]);
    }
    if (shape.box == exact.box || asks_for_size(problem_.kernel.value(), *slot.argument)) continue;
    Surface larger = make_surface(shape);
    const Bytes blank(dense_bytes(shape.format, shape.box), std::byte{written_zone_byte});
    device_.copy_to_array({upload(device_, blank).get()}, *larger.array, 0);
    enlarged.push_back({slot, shape, std::move(larger)});
  }
  if (enlarged.empty()) return;
  const auto exchange = [&] {
    for (Enlarged& each : enlarged) std::swap(each.slot.surface, each.other);
  };
  exchange();
  try {
    launch(staging, call);
  } catch (...) {
    exchange();
    throw;
  }
  exchange();
  for (const auto& [slot, shape, larger] : enlarged) {
    Bytes texels(dense_bytes(shape.format, shape.box));
    const auto buffer = device_.allocate(std::ssize(texels));
    device_.copy_from_array(*larger.array, *buffer);
    device_.read(*buffer, 0, texels);
    const Extent box = surface_box(problem_, *slot.argument);
    const std::int64_t row_bytes = dense_bytes(shape.format, {shape.box[0], 1, 1});
    for (std::int64_t row = 0; row < shape.box[1] * shape.box[2]; ++row) {
      const bool is_inside = row % shape.box[1] < box[1] && row / shape.box[1] < box[2];
      const std::int64_t own_bytes = is_inside ? dense_bytes(shape.format, {box[0], 1, 1}) : 0;
      const auto margin = std::span(texels).subspan(row * row_bytes, row_bytes).subspan(own_bytes);
      if (!is_all(margin, written_zone_byte))
        refuse_sizes(staging.variant, "writes outside " + slot.argument->name);
    }
  }
}

void KernelJob::try_out(const Staging& staging, const Call& call) {
  try_surfaces(staging, call);
  const std::vector<Bytes> first = trial_outputs(staging, call, false);
  const std::vector<Bytes> second = trial_outputs(staging, call, true);
  std::vector<std::string> read;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const KernelArgument& argument = *slots_[i].argument;
    if (!argument.is_written()) read.push_back(argument.name);
    if (has_unwritten_channel(argument, first[i], second[i]))
      refuse_sizes(staging.variant, fmt::format("leaves part of {} unwritten", argument.name));
  }
  // Atomics may give another result each time, which then shows nothing.
  if (first == second || read.empty() || trial_outputs(staging, call, false) != first ||
      trial_outputs(staging, call, true) != second)
    return;
  refuse_sizes(staging.variant, fmt::format("reads outside {}", fmt::join(read, " or ")));
}

}  // namespace textune
