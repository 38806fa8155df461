#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "model/names.hpp"
#include "model/parameter_value.hpp"

namespace textune {

TEXTUNE_NAMED_ENUM(Storage, global, linear, pitch2d, array, layered, mipmapped, surface, constant);
constexpr bool is_texture(Storage storage) {
  return storage != Storage::global && storage != Storage::constant;
}

/// Only `hardware`, and `hybrid` for part of its work, let the texture unit blend.
TEXTUNE_NAMED_ENUM(Fetch, load, readonly, tile, hardware, point, gather, hybrid);

/// The order of the texels in a buffer. `source` reads the user's memory in place where it can.
/// `yxz` and `zxy` name the axes from fastest to slowest.
TEXTUNE_NAMED_ENUM(Layout, source, row_major, pitched, tiled, morton, planar, yxz, zxy);

/// How channels map to stored texels. `padded` rounds up to whole four-channel texels, `planes`
/// gives each channel a texture, and `slices` puts neighbouring layers in one texel's channels.
/// `decoded` turns compressed blocks or packed floats into plain texels.
TEXTUNE_NAMED_ENUM(Packing, given, padded, planes, slices, decoded);

/// A smaller type to store the texels in, at some loss of precision. The unorm choices span the
/// data's range with a scale and an offset.
TEXTUNE_NAMED_ENUM(Narrowing, none, f32, f16, unorm16, unorm8);

/// Whether the texture unit or the kernel turns gradients into a mip level and anisotropic taps. It
/// matters only for a hardware fetch.
TEXTUNE_NAMED_ENUM(LevelChoice, hardware, software);

/// How one input is stored and read.
struct Method {
  Storage storage = Storage::global;
  Fetch fetch = Fetch::load;
  Layout layout = Layout::source;
  Packing packing = Packing::given;
  Narrowing narrow = Narrowing::none;
  LevelChoice level_choice = LevelChoice::hardware;
  bool trilinear_optimisation = false;
  /// A `hybrid` fetch sends this many of every four warps to the texture, and the rest to loads.
  int texture_quarters = 2;
  /// The user's kernel makes its own texture calls, on a texture that is just as the spec
  /// describes.
  bool untouched = false;
  bool operator==(const Method&) const = default;
};

/// A variant is one way to compute a Problem. The tuner chooses among a problem's variants.
struct Variant {
  std::vector<Method> methods{Method{}};  ///< Each input has its own method.
  std::array<int, 3> block{16, 16, 1};
  int outputs_per_thread = 1;
  /// These are the values of a user kernel's parameters.
  ParameterValues parameters;
  bool operator==(const Variant&) const = default;

  /// Whether this is the user's kernel as it is. All of its inputs are then untouched.
  [[nodiscard]] bool is_untouched() const { return methods[0].untouched; }
};

}  // namespace textune
