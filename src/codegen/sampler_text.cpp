#include "codegen/sampler_text.hpp"

#include <fmt/ranges.h>

#include "codegen/texel_defines.hpp"
#include "space/launch_plan.hpp"
#include "space/placed_stage.hpp"

namespace textune {
namespace {

bool has_split_levels(const Input& input, const StoragePlan& plan) {
  return input.image.levels > 1 && plan.reads_buffer() && !plan.copy;
}

bool reads_blocks(const StoragePlan& plan) {
  return plan.reads_buffer() && traits(plan.memory().texel.piece.scalar).is_compressed();
}

// Whether the texture unit takes the coordinate as it comes, and does all the rest.
bool takes_one_fetch(const Input& input, const StoragePlan& plan) {
  if (plan.method.fetch != Fetch::hardware || input.image.levels > 1 || is_cube(input.image.type))
    return false;
  const TexturePlan& texture = *plan.texture;
  const Filter blend = texture.state.linear ? Filter::linear : Filter::point;
  const int axes = dimensions(input.image.type);
  const auto filters = effective_filters(input, plan.access);
  return std::count(filters.begin(), filters.begin() + axes, blend) == axes &&
         !texture.depth_in_layers && texture.emulated == std::array<bool, 3>{} &&
         input.sampler.centre == 0.5 && input.sampler.normalized == texture.state.normalized;
}

std::string braced_floats(std::span<const float> values) {
  std::vector<std::string> literals;
  for (const float value : values) literals.push_back(float_literal(value));
  return fmt::format("{{{}}}", fmt::join(literals, ", "));
}

void define_image(Defines& defines, const Input& input, const StoragePlan& plan, bool fixed_sizes) {
  const ImageType type = input.image.type;
  defines.set("DIMENSIONS", dimensions(type));
  defines.set("LAYERED", has_layers(type));
  defines.set("CUBE", is_cube(type));
  defines.set("MIPMAPS", input.image.levels > 1);
  defines.set("FIXED_SIZES", fixed_sizes);
  if (!fixed_sizes) return;
  const host::textune_stage stage = placed_stage(input, plan);
  const host::Level level = host::textune_sampled_level(&stage, 0);
  defines.set("FIXED_LEVEL",
              fmt::format("{{{}, {{{}}}, {}, {{{}}}, 0, {}, {}, {}, 0}}", level.offset,
                          fmt::join(level.stride, ", "), level.piece_stride,
                          fmt::join(level.size, ", "), braced_floats(level.to_texels),
                          braced_floats(level.inverse_size), braced_floats(level.inverse_period)));
}

void define_axes(Defines& defines, const Input& input, const StoragePlan& plan) {
  const auto filters = effective_filters(input, plan.access);
  std::array modes{Address::clamp, Address::clamp, Address::clamp};
  std::copy_n(input.sampler.address.begin(), dimensions(input.image.type), modes.begin());
  for (int axis = 0; axis < 3; ++axis) {
    defines.set("ADDRESS", axis, in_capitals(name_of(modes[axis])));
    defines.set("FILTER", axis, in_capitals(name_of(filters[axis])));
    defines.set("TAPS", axis, tap_count(filters[axis]));
  }
  const auto borders = std::ranges::count(modes, Address::border);
  defines.set("ANY_BORDER", borders > 0);
  defines.set("ANY_PERIODIC", borders + std::ranges::count(modes, Address::clamp) < 3);
  defines.set("ANY_CUBIC", std::ranges::max(filters) > Filter::linear);
}

void define_sampler(Defines& defines, const Input& input, const StoragePlan& plan) {
  const Sampler& sampler = input.sampler;
  const bool cube = is_cube(input.image.type);  // Its face coordinates are always 0 to 1.
  define_axes(defines, input, plan);
  defines.set("NORMALIZED", cube || sampler.normalized);
  defines.set("CENTRED", cube || sampler.centre == 0.5);
  defines.set("CENTRE_SHIFT", float_literal(cube ? 0 : 0.5 - sampler.centre));
  defines.set("SEAMLESS", cube && sampler.seamless && plan.access != Access::texels);
  defines.set("SKIP_ZERO_WEIGHTS", sampler.skip_zero_weights);
  defines.set("MIP_FILTER", in_capitals(name_of(sampler.mip_filter)));
  defines.set("ANISOTROPY", sampler.anisotropy);
  defines.set("LOD_BIAS", float_literal(sampler.lod_bias));
  defines.set("MIN_LOD", float_literal(sampler.min_lod));
  defines.set("MAX_LOD", float_literal(sampler.max_lod));
  std::vector<std::string> colour;
  for (const double value : sampler.border)
    colour.push_back(float_literal(value, plan.double_precision));
  defines.set("BORDER_COLOUR", fmt::format("{{{}}}", fmt::join(colour, ", ")));
}

void define_method(Defines& defines, const Input& input, const StoragePlan& plan,
                   const Dialect& dialect) {
  const Fetch fetch = plan.method.fetch;
  const TexturePlan texture = plan.texture.value_or(TexturePlan{});
  const bool decodes = plan.reads_buffer() || !texture.returns_floats;
  defines.set("TEXEL_RANGE", decodes ? decoded_range(plan.texel.piece.scalar) : 1);
  defines.set("RANGED", plan.ranged());
  defines.set("READS_BUFFER", plan.reads_buffer());
  defines.set("READS_BLOCKS", reads_blocks(plan));
  defines.set("READ_ONLY", fetch == Fetch::readonly || fetch == Fetch::hybrid);
  defines.set("SPLIT_LEVELS", has_split_levels(input, plan));
  defines.set("CONSTANT_POINTER",
              plan.method.storage == Storage::constant && !dialect.has_constant_symbols);
  defines.set("CONSTANT_SYMBOL", is_constant_symbol(plan, dialect));
  defines.set("CONSTANT_UNITS", round_up(plan.memory().size_bytes, 16) / plan.memory().unit_bytes);
  defines.set("SHAKEN", plan.shaken);
  defines.set("TILE", fetch == Fetch::tile);
  defines.set("GATHERS", fetch == Fetch::gather);
  defines.set("HYBRID", fetch == Fetch::hybrid);
  defines.set("TEXTURE_QUARTERS", plan.method.texture_quarters);
  defines.set("HARDWARE_FILTER", filters_in_hardware(fetch));
  defines.set("ONE_FETCH", takes_one_fetch(input, plan));
  defines.set("HARDWARE_CUBE", texture.hardware_cube);
  defines.set("HARDWARE_LEVELS", texture.hardware_levels);
  defines.set("HARDWARE_GRADIENTS", texture.hardware_gradients);
}

void define_texture(Defines& defines, const Input& input, const StoragePlan& plan) {
  const TexturePlan& texture = *plan.texture;
  defines.set("TEXTURE_TYPE", "TYPE_" + in_capitals(name_of(texture.shape.type)));
  defines.set("SURFACE", texture.shape.surface);
  defines.set("FLOAT_LANES", texture.returns_floats);
  defines.set("SIGNED_LANES", !texture.returns_floats && traits(texture.shape.format.scalar).kind ==
                                                             ChannelKind::signed_integer);
  defines.set("PLANE_CHANNELS", plan.texel.piece.channels);
  defines.set("SLICE_AXIS", texture.slice_axis);
  defines.set("DEPTH_IN_LAYERS", texture.depth_in_layers);
  defines.set("HARDWARE_NORMALIZED", texture.state.normalized);
  defines.set("HARDWARE_BLEND", texture.state.linear ? "LINEAR" : "POINT");
  const double scale =
      texture.returns_floats ? texture.scale : 1.0 / decoded_range(plan.texel.piece.scalar);
  defines.set("HARDWARE_SCALE", float_literal(scale));
  defines.set("HARDWARE_BIAS", float_literal(texture.bias));
  const auto filters = effective_filters(input, plan.access);
  bool emulated_border = false;
  for (int axis = 0; axis < 3; ++axis) {
    const Address mode = input.sampler.address[axis];
    emulated_border |= texture.emulated[axis] && mode == Address::border;
    defines.set("EMULATED", axis,
                texture.emulated[axis] ? in_capitals(name_of(mode)) : "BY_HARDWARE");
    defines.set("FETCHES", axis,
                filters[axis] == Filter::cubic         ? 2
                : filters[axis] == Filter::catmull_rom ? 3
                                                       : 1);
  }
  defines.set("EMULATED_BORDER", emulated_border);
  std::vector<std::string> planes;
  for (int plane = 0; plane < plan.texel.pieces; ++plane)
    planes.push_back(fmt::format("DO({0}, plane{0})", plane));
  defines.set("EACH_PLANE(DO)", fmt::format("{}", fmt::join(planes, "; ")));
}

void define_parameters(KernelText& text, const Input& input, const StoragePlan& plan,
                       const Dialect& dialect) {
  std::vector<std::string> declarations;
  std::vector<std::string> arguments;
  for (const SourceParameter& parameter : source_parameters(input, plan, dialect)) {
    text.parameter_names.insert(parameter.name);
    declarations.push_back(parameter.declaration);
    const bool is_plane = parameter.kind == SourceParameter::Kind::texture;
    arguments.push_back(is_plane ? fmt::format("PASS_TEXTURE({})", parameter.name)
                                 : parameter.name);
  }
  if (plan.shaken) {
    text.parameter_names.insert("shake");
    declarations.emplace_back("const Shake shake");
    arguments.emplace_back("shake");
  }
  std::string of_kernel = fmt::format("{}", fmt::join(declarations, ", "));
  if (plan.method.fetch == Fetch::tile) {  // The kernel makes the tile, and hands it on.
    of_kernel += ", TileMap tile_map";
    declarations.emplace_back(
        "Tile tile, SHARED_ARRAY_PARAMETER(Value, tile_values, TILE_X * TILE_Y * TILE_Z)");
    arguments.emplace_back("tile, tile_values");
  }
  text.defines.set("KERNEL_PARAMETERS", of_kernel);
  text.defines.set("PARAMETERS", fmt::format("{}", fmt::join(declarations, ", ")));
  text.defines.set("ARGUMENTS", fmt::format("{}", fmt::join(arguments, ", ")));
}

std::vector<std::string> sampler_files(const Input& input, const StoragePlan& plan,
                                       const Dialect& dialect) {
  const Fetch fetch = plan.method.fetch;
  const bool has_texture = plan.texture.has_value();
  const std::string intrinsics = fmt::format("texture_{}", dialect.name);
  std::vector<std::string> files;
  if (traits(input.image.format.scalar).is_encoded()) {
    for (const char* name : {"block", "bc1_to_5", "bc6h", "bc7", "packed_floats"})
      files.push_back(fmt::format("formats/{}.h", name));
  }
  for (const auto& [name, wanted] : {std::pair<std::string_view, bool>{"value", true},
                                     {"descriptor", true},
                                     {"tile", fetch == Fetch::tile},
                                     {intrinsics, has_texture},
                                     {"source", true},
                                     {"shake", plan.shaken},
                                     {"decode", true},
                                     {"memory", true},
                                     {"blocks", reads_blocks(plan)},
                                     {"texture", has_texture},
                                     {"taps", true},
                                     {"software_filter", true},
                                     {"hardware_filter", filters_in_hardware(fetch)},
                                     {"gather", fetch == Fetch::gather},
                                     {"cube", is_cube(input.image.type)},
                                     {"anisotropy", true},
                                     {"sampler", true}}) {
    if (name == "descriptor") files.emplace_back("host/descriptor.h");
    if (wanted) files.push_back(fmt::format("sampling/{}.h", name));
  }
  return files;
}

}  // namespace

bool is_constant_symbol(const StoragePlan& plan, const Dialect& dialect) {
  return plan.method.storage == Storage::constant && dialect.has_constant_symbols;
}

std::vector<SourceParameter> source_parameters(const Input& input, const StoragePlan& plan,
                                               const Dialect& dialect) {
  using Kind = SourceParameter::Kind;
  std::vector<SourceParameter> parameters;
  const auto add = [&](Kind kind, const std::string& type, const std::string& name) {
    parameters.push_back({kind, name, type + " " + name});
  };
  // `restrict` alone would turn plain loads into read-only ones.
  const std::string pointer = fmt::format(
      "{} const Unit*{}", plan.method.storage == Storage::constant ? "IN_CONSTANT" : "GLOBAL",
      plan.method.fetch == Fetch::load ? "" : " RESTRICT");
  add(Kind::descriptor, "const Descriptor", "descriptor");
  if (plan.reads_buffer() && !is_constant_symbol(plan, dialect))
    add(Kind::memory, pointer, "memory");
  if (has_split_levels(input, plan)) add(Kind::upper_levels, pointer, "upper_levels");
  if (input.image.levels > 1) add(Kind::level_table, "GLOBAL const Level*", "level_table");
  const int textures = !plan.texture                            ? 0
                       : plan.method.storage == Storage::linear ? 1
                                                                : plan.texel.pieces;
  for (int plane = 0; plane < textures; ++plane) {
    parameters.push_back(
        {Kind::texture, fmt::format("plane{}", plane), fmt::format("TEXTURE(plane{})", plane)});
  }
  return parameters;
}

KernelText sampler_text(const Input& input, const StoragePlan& plan, const Dialect& dialect,
                        bool fixed_sizes, std::int64_t most_units) {
  KernelText text{.files = sampler_files(input, plan, dialect)};
  const MemoryPlan& memory = plan.memory();
  const bool indexed = plan.reads_buffer() || plan.method.storage == Storage::linear;
  define_values(text.defines, input.image.format, plan.double_precision,
                std::max(most_units, indexed ? memory.size_bytes / memory.unit_bytes : 0));
  define_reading(text.defines, indexed ? memory : copy_plan(input.image, plan.texel, {}));
  define_image(text.defines, input, plan, fixed_sizes);
  define_sampler(text.defines, input, plan);
  define_method(text.defines, input, plan, dialect);
  if (plan.texture) define_texture(text.defines, input, plan);
  define_parameters(text, input, plan, dialect);
  return text;
}

}  // namespace textune
