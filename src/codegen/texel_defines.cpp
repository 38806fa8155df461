#include "codegen/texel_defines.hpp"

#include <limits>

namespace textune {
namespace {

const char* kind_name(Scalar scalar) {
  const ScalarTraits& t = traits(scalar);
  if (is_srgb(scalar)) return "SRGB";
  if (t.kind == ChannelKind::floating) return "FLOATING";
  if (t.kind == ChannelKind::signed_integer) return t.normalized ? "SNORM" : "SIGNED";
  return t.normalized ? "UNORM" : "UNSIGNED";
}

const char* unit_type(int bytes) {
  return bytes == 1   ? "u8"
         : bytes == 2 ? "u16"
         : bytes == 4 ? "u32"
         : bytes == 8 ? "uint2"
                      : "uint4";
}

void define_side(Defines& defines, const std::string& side, const MemoryPlan& memory) {
  const Scalar scalar = memory.texel.piece.scalar;
  const int piece_bytes = block_bytes(memory.texel.piece);
  defines.set(side + "_KIND", kind_name(scalar));
  defines.set(side + "_ENCODING", in_capitals(name_of(traits(scalar).encoding)));
  defines.set(side + "_BITS", traits(scalar).bits[0]);
  defines.set(side + "_WORDS", ceil_div(std::int64_t{piece_bytes} * memory.texel.pieces, 4));
  defines.set(side + "_SLICES", memory.texel.slices);
  defines.set(side + "_PIECES", memory.texel.pieces);
  defines.set(side + "_PIECE_UNITS", piece_bytes / memory.unit_bytes);
  defines.set(side + "_UNIT_BYTES", memory.unit_bytes);
  defines.set(side + "_MORTON", memory.arrangement.morton);
  for (int axis = 0; axis < 3; ++axis) {
    const AxisStride& stride = memory.levels[0].axes[axis];
    defines.set(side + "_GROUP", axis, stride.group);
    defines.set(side + "_INNER", axis,
                stride.group == 0 ? 0 : stride.stride_bytes / memory.unit_bytes);
  }
}

}  // namespace

void define_values(Defines& defines, Format format, bool double_precision,
                   std::int64_t most_units) {
  defines.set("CHANNELS", format.channels);
  defines.set("COLOUR_CHANNELS", format.channels == 2 ? 1 : 3);  // Those that sRGB applies to.
  defines.set("DOUBLE_PRECISION", double_precision);
  defines.alias("Index", most_units > std::numeric_limits<std::int32_t>::max() ? "i64" : "int");
}

std::int64_t compiled_stride_x_bytes(const MemoryPlan& memory) {
  const AxisStride& x = memory.levels[0].axes[0];
  const std::int64_t bytes = x.group == 0 ? x.stride_bytes : x.group_stride_bytes;
  const std::int64_t piece_bytes = block_bytes(memory.texel.piece);
  const bool adjacent = bytes == piece_bytes || bytes == piece_bytes * memory.texel.pieces;
  return memory.arrangement.order[0] == 0 && (adjacent || memory.arrangement.block[0] > 1) ? bytes
                                                                                           : 0;
}

void define_reading(Defines& defines, const MemoryPlan& memory) {
  define_side(defines, "IN", memory);
  defines.alias("Unit", unit_type(memory.unit_bytes));
  defines.set("IN_STRIDE_X", compiled_stride_x_bytes(memory) / memory.unit_bytes);
  const Scalar scalar = memory.texel.piece.scalar;
  defines.set("SIGNED_BLOCKS", has_sign(scalar));
  defines.set("PALETTE_STEPS", traits(scalar).palette_steps);
  if (!is_srgb(scalar)) return;
  std::string table;
  for (int code = 0; code < 256; ++code) {
    table += fmt::format("{}{},", code % 8 == 0 ? " \\\n  " : " ",
                         float_literal(srgb_to_linear(code / 255.0)));
  }
  defines.set("SRGB_TABLE", "{" + table + "}");
}

void define_writing(Defines& defines, const MemoryPlan& memory) {
  define_side(defines, "OUT", memory);
  defines.alias("OutUnit", unit_type(memory.unit_bytes));
}

int decoded_range(Scalar scalar) {
  return traits(scalar).normalized && !is_srgb(scalar)
             ? static_cast<int>(traits(scalar).max_code()) * traits(scalar).palette_steps
             : 1;
}

}  // namespace textune
