#include "space/storage_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "space/as_written.hpp"

namespace textune {
namespace {

bool is_buffer_storage(Storage storage) {
  return storage == Storage::global || storage == Storage::constant;
}

StoredTexel stored_texel(const Image& image, const Method& method, const MemoryPlan& source) {
  const Scalar scalar = stored_scalar(image.format.scalar, method.narrow);
  const int channels = image.format.channels;
  if (method.packing == Packing::decoded) return {decoded_format({scalar, channels})};
  if (traits(scalar).is_packed()) return {image.format};
  if (method.packing == Packing::slices) return {{scalar, 4}, 1, 4};
  if (method.packing == Packing::planes || method.layout == Layout::planar) {
    return {{scalar, 1}, channels};
  }
  const bool padded = method.packing == Packing::padded;
  if (is_buffer_storage(method.storage)) {
    if (padded) return {{scalar, static_cast<int>(round_up(channels, 4))}};
    const bool untouched = method.layout == Layout::source && method.narrow == Narrowing::none;
    return untouched ? source.texel : StoredTexel{{scalar, channels}};
  }
  const int most = scalar == Scalar::f64 ? 2 : 4;  // A texel holds 128 bits.
  const int per_plane = padded ? most : std::min(channels, most);
  return {{scalar, per_plane}, static_cast<int>(ceil_div(channels, per_plane))};
}

const char* pitch_key(const Image& image) {
  if (!image.layout.empty()) return "image.layout";
  if (!image.strides.empty()) return "image.strides";
  if (dimensions(image.type) > 1) return "image.row_pitch";
  // The rows of a 1d_array are its layers, and a lone row has no pitch to set.
  if (image.slice_pitch != 0) return "image.slice_pitch";
  return has_layers(image.type) ? "image.row_pitch" : "image.extent";
}

Refusal scattered_source(const Image& image) {
  return {"plain-rows", pitch_key(image),
          "the source's texels are not whole and adjacent in ascending rows",
          "store the source in row-major order"};
}

std::optional<Refusal> base_is_aligned(std::int64_t offset_bytes, int piece_bytes,
                                       const DeviceInfo& device) {
  const std::int64_t alignment = device.limits.base_alignment_for(piece_bytes);
  if (offset_bytes % alignment != 0) {
    return Refusal{"base-alignment", "image.offset",
                   fmt::format("offset {} is not a multiple of {}", offset_bytes, alignment),
                   fmt::format("start the image at {} bytes", round_up(offset_bytes, alignment))};
  }
  if (offset_bytes != 0 && device.lacks.contains(Feature::texture_offset)) {
    return Refusal{"base-offset", "image.offset",
                   fmt::format("offset {} is not 0, and {}", offset_bytes,
                               device.lacks.at(Feature::texture_offset)),
                   "start the image at its buffer's first byte"};
  }
  return std::nullopt;
}

std::optional<Refusal> pitch_is_aligned(const Image& image, std::int64_t pitch_bytes,
                                        std::int64_t alignment) {
  if (pitch_bytes % alignment == 0) return std::nullopt;
  return Refusal{"pitch-alignment", pitch_key(image),
                 fmt::format("row pitch {} is not a multiple of {}", pitch_bytes, alignment),
                 fmt::format("pad rows to {} bytes", round_up(pitch_bytes, alignment))};
}

bool ascends(const SourceLayout& layout) {
  return layout.channel_stride_bytes >= 0 &&
         std::ranges::all_of(layout.axes, [](const AxisStride& axis) {
           return axis.stride_bytes >= 0 && axis.group_stride_bytes >= 0;
         });
}

// What keeps a texture from being bound to the source's memory, or an array from being filled
// straight from it.
std::vector<Refusal> binding_obstacles(const Image& image, const StoragePlan& plan,
                                       const std::optional<MemoryPlan>& view,
                                       const DeviceInfo& device) {
  const SourceLayout& layout = plan.source.levels[0];
  const bool is_linear = plan.method.storage == Storage::linear;
  // No padding would help here, so the alignments go unmentioned.
  if (!(is_linear ? ascends(layout) : has_plain_rows(plan.source)))
    return {scattered_source(image)};
  const int piece_bytes = block_bytes(plan.texel.piece);
  const std::int64_t row_pitch = layout.axes[plan.texture->slice_axis == 1 ? 2 : 1].stride_bytes;
  std::vector<Refusal> obstacles;
  const auto note = [&](const std::optional<Refusal>& obstacle) {
    if (obstacle) obstacles.push_back(*obstacle);
  };
  if (!plan.in_array()) note(base_is_aligned(layout.offset_bytes, piece_bytes, device));
  if (is_linear) {
    note(pitch_is_aligned(image, row_pitch, piece_bytes));
    if (!view || (obstacles.empty() && view->unit_bytes != piece_bytes)) {
      note(scattered_source(image));
    }
    return obstacles;
  }
  if (!plan.in_array()) {
    note(pitch_is_aligned(image, row_pitch, device.limits.pitch_alignment_for(piece_bytes)));
  }
  const Extent box = box_of_blocks(plan.texel.piece, plan.texture->shape.box);
  const std::int64_t slice_pitch = layout.axes[2].stride_bytes;
  const bool nested =
      row_pitch >= box[0] * piece_bytes &&
      (box[2] == 1 || (slice_pitch % row_pitch == 0 && slice_pitch >= box[1] * row_pitch));
  const bool planes_aligned = plan.in_array() || plan.texel.pieces == 1 ||
                              !base_is_aligned(layout.channel_stride_bytes, piece_bytes, device);
  if (!view || !has_plain_rows(*view) || !nested || !planes_aligned) note(scattered_source(image));
  return obstacles;
}

// Whether the storage can use the source without a converted copy. It may regroup the channels of
// `plan.source` to match.
bool binds_source(const Image& image, StoragePlan& plan, const DeviceInfo& device) {
  const Method& method = plan.method;
  const bool same_codes =
      method.narrow == Narrowing::none && !(plan.texture && plan.texture->bias != 0);
  if (method.layout != Layout::source || method.packing == Packing::decoded) return false;
  if (!plan.texture) {
    if (!same_codes || plan.texel != plan.source.texel) return false;
    // The other levels are dense, and are read by the same code.
    return image.levels == 1 || (method.storage == Storage::global && plan.texel.pieces == 1 &&
                                 has_plain_rows(plan.source));
  }
  const auto view = regrouped(plan.source, plan.texel);
  std::vector<Refusal> obstacles = binding_obstacles(image, plan, view, device);
  // Repacked channels need a copy whatever the layout, so only misalignments are worth reporting.
  const bool repacks = !view && plan.texel.piece != image.format;
  if (repacks) std::erase_if(obstacles, [](const Refusal& r) { return r.rule == "plain-rows"; });
  if (!plan.in_array()) plan.copy_reasons = obstacles;
  const bool levels_fit = image.levels == 1 || (plan.in_array() && plan.texel.pieces == 1);
  if (!same_codes || !view || !obstacles.empty() || !levels_fit) return false;
  if (method.fetch != Fetch::hybrid) plan.source = *view;
  return true;
}

std::int64_t bytes_of_all_levels(const Image& image, const StoredTexel& texel) {
  std::int64_t bytes = 0;
  for (int level = 0; level < image.levels; ++level)
    bytes += dense_bytes(texel.piece, stored_box(image, texel, level));
  return bytes * texel.pieces;
}

/// A float holds 24 bits of an integer. A pattern needs more only where its output keeps them, but
/// a user's kernel may do anything with a sample, and gets the same type from every variant.
bool needs_double(const Problem& problem, Scalar given, Scalar stored) {
  const auto is_wide = [](Scalar s) {
    return s == Scalar::u32 || s == Scalar::i32 || s == Scalar::f64;
  };
  if (problem.kernel) return is_wide(given);
  return stored == Scalar::f64 || (is_wide(stored) && is_wide(problem.output.format.scalar));
}

/// Any variant whose texture is native leaves the fetches to the kernel's own calls.
void make_native(const Problem& problem, std::size_t input, const DeviceInfo& device,
                 StoragePlan& plan) {
  if (!problem.has_kernel_as_written() || native_refusal(problem, input, plan.method)) return;
  const TexturePlan native = native_texture(problem, input, plan.method, device);
  // These two differences change no value that the kernel reads.
  TexturePlan planned = *plan.texture;
  planned.shape.gather = native.shape.gather;
  if (!planned.returns_floats) planned.shape.format = native.shape.format;
  // The sampler asks for a hardware cube only where it is sure of the edges. The kernel has one.
  plan.native = plan.method.untouched || planned == native ||
                (native.hardware_cube && !planned.hardware_cube);
  if (plan.native) plan.texture = native;
}

}  // namespace

Scalar stored_scalar(Scalar given, Narrowing narrow) {
  return narrow == Narrowing::none ? given : *from_name<Scalar>(name_of(narrow));
}

std::int64_t output_bytes(const Problem& problem) {
  return dense_bytes(problem.output.format, problem.output.box);
}

StoragePlan plan_storage(const Problem& problem, std::size_t input, const Method& method,
                         const DeviceInfo& device, Access access) {
  const Image& image = problem.inputs[input].image;
  StoragePlan plan{.method = method, .access = access, .source = source_plan(image)};
  plan.max_error = problem.max_error;
  plan.texel = stored_texel(image, method, plan.source);
  plan.double_precision = needs_double(problem, image.format.scalar, plan.texel.piece.scalar);
  if (!is_buffer_storage(method.storage)) {
    plan.texture = plan_texture(problem.inputs[input], method, plan.texel, access, device);
    make_native(problem, input, device, plan);
  }
  if (!binds_source(image, plan, device)) {
    const int piece_bytes = block_bytes(plan.texel.piece);
    Arrangement arrangement = arrangement_of(method.layout, image.type, piece_bytes);
    if (method.storage == Storage::pitch2d) {
      const auto alignment = static_cast<int>(device.limits.pitch_alignment_for(piece_bytes));
      arrangement.row_multiple = alignment / std::gcd(alignment, piece_bytes);
    }
    plan.copy = copy_plan(image, plan.texel, arrangement);
  }
  plan.stored_bytes = bytes_of_all_levels(image, plan.texel);
  plan.extra_bytes =
      (plan.copy ? plan.copy->size_bytes : 0) + (plan.in_array() ? plan.stored_bytes : 0);
  if (image.levels > 1) plan.extra_bytes += chain_plan(image).size_bytes;
  if (problem.source == Source::host) plan.extra_bytes += plan.source.size_bytes;
  return plan;
}

std::vector<StoragePlan> plan_storages(const Problem& problem, const Variant& variant,
                                       const DeviceInfo& device) {
  std::vector<StoragePlan> plans;
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    plans.push_back(plan_storage(problem, i, variant.methods[i], device, access_of(problem)));
  }
  return plans;
}

}  // namespace textune
