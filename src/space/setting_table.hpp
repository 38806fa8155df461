#pragma once

#include <cstdint>
#include <tuple>

#include "space/setting_row.hpp"

// Every key of a spec is one row here. To add a setting, give Image, Sampler or Problem a member
// with a default, add a `member_row` at the end, and update the schema as spec-tests then says.
namespace textune {

constexpr std::int64_t max_side = 2'147'483'647;  ///< Kernels index an axis with an int.

inline bool has_mip_levels(const Problem& /*problem*/, const Input& input) {
  return input.image.levels > 1;
}
inline bool has_footprints(const Problem& problem, const Input& input) {
  return input.image.levels > 1 || pattern_level_from(problem) == LevelFrom::gradients;
}
inline bool has_faces(const Problem& /*problem*/, const Input& input) {
  return is_cube(input.image.type);
}

/// The first key varies slowest in a sweep. Data and image come first, so that neighbouring
/// problems share their texels. A new key goes last, since a spec's hash holds the rows' positions,
/// and a journal is resumed by that hash.
// clang-format off
inline constexpr std::tuple setting_table{
    plain_row<std::string>("inputs.name", {}),
    special_row("data", {.schema = "texts",
        .help = ".npy, PNG, JPEG, PGM/PPM, TIFF or raw bytes, relative to the spec; a list or a "
                "pattern gives one file a slice or a mip level"}),

    special_row("image.type", {.aliases = "image_type", .schema = "type",
        .flag = "--type", .help = "Image type: 1d, 2d, 3d, 2d_array, cube..."}),
    special_row("image.extent", {.schema = "extent",
        .flag = "--extent", .help = "Image size in texels, such as 1024x768"}),
    plain_row<int>("image.width", {.aliases = "image_width", .lowest = 1}),
    plain_row<int>("image.height", {.aliases = "image_height", .lowest = 1}),
    plain_row<int>("image.depth", {.aliases = "image_depth", .lowest = 1}),
    plain_row<int>("image.layers", {.aliases = "array_size image_array_size", .lowest = 1,
        .flag = "--layers", .help = "Layers of an array type"}),
    special_row("image.levels", {.aliases = "mip_levels num_mip_levels", .schema = "levels",
        .flag = "--levels", .help = "Mip levels: a count, or full"}),
    special_row("image.format", {.aliases = "channel_format", .schema = "format",
        .flag = "--format", .help = "Channel format, such as f32 or unorm8x4"}),
    member_row("image.row_pitch", &Image::row_pitch, {.aliases = "image_row_pitch", .lowest = 0,
        .help = "Bytes from one row to the next; 0 is dense"}),
    member_row("image.slice_pitch", &Image::slice_pitch, {.aliases = "image_slice_pitch",
        .lowest = 0, .help = "Bytes from one slice to the next; 0 is dense"}),
    member_row("image.offset", &Image::offset, {.lowest = 0,
        .help = "Bytes before the first texel"}),
    special_row("image.strides", {.schema = "numbers",
        .help = "NumPy's strides, in bytes, slowest axis first"}),
    special_row("image.layout", {.schema = "nd_layout", .help = "A FreeForm ND array descriptor"}),

    special_row("sampler.read_as_integer", {.aliases = "read_mode", .schema = "boolean",
        .help = "Reads 8 and 16 bits as integers, or else as normalised floats"}),
    plain_row<bool>("sampler.srgb", {.help = "Reads 8 bits as sRGB"}),
    member_row("sampler.address", &Sampler::address, {.aliases = "address_mode addressing_mode",
        .shown_by = "warp", .schema = "addresses",
        .flag = "--address", .help = "wrap, clamp, mirror, border or mirror101; one, or X,Y,Z"}),
    member_row("sampler.filter", &Sampler::filter, {.aliases = "filter_mode",
        .shown_by = "warp", .schema = "filters", .flag = "--filter", .flag_leads = true,
        .help = "point, linear, cubic or catmull_rom; one, or X,Y,Z"}),
    member_row("sampler.mip_filter", &Sampler::mip_filter, {
        .aliases = "mipmap_filter mipmap_filter_mode", .matters = has_mip_levels,
        .schema = "mip_filter"}),
    member_row("sampler.normalized", &Sampler::normalized, {
        .aliases = "normalised normalized_coords normalized_coordinates",
        .flag = "--normalized", .help = "Coordinates run from 0 to 1"}),
    member_row("sampler.centre", &Sampler::centre, {.aliases = "center", .schema = "centre",
        .help = "Texel i is centred at i plus this"}),
    member_row("sampler.anisotropy", &Sampler::anisotropy, {.aliases = "max_anisotropy",
        .lowest = 1, .highest = 16, .out_of_range = OutOfRange::clamped_with_warning,
        .matters = has_footprints, .shown_by = "footprint",
        .flag = "--anisotropy", .help = "Most taps of a gradient fetch, 1 to 16"}),
    member_row("sampler.lod_bias", &Sampler::lod_bias, {.aliases = "mipmap_level_bias",
        .lowest = -1000, .highest = 1000, .matters = has_mip_levels}),
    member_row("sampler.min_lod", &Sampler::min_lod, {.aliases = "min_mipmap_level_clamp",
        .lowest = -1000, .highest = 1000, .out_of_range = OutOfRange::clamped,
        .matters = has_mip_levels}),
    member_row("sampler.max_lod", &Sampler::max_lod, {.aliases = "max_mipmap_level_clamp",
        .lowest = -1000, .highest = 1000, .out_of_range = OutOfRange::clamped,
        .matters = has_mip_levels}),
    member_row("sampler.border", &Sampler::border, {.aliases = "border_color border_colour",
        .schema = "border", .help = "The border colour, in sampled units"}),
    member_row("sampler.seamless", &Sampler::seamless, {.aliases = "seamless_cubemap",
        .matters = has_faces, .shown_by = "warp", .help = "Blends across a cube's edges"}),
    plain_row<bool>("sampler.trilinear_optimisation", {.aliases = "trilinear_optimization",
        .help = "Pins the variant's setting of that name"}),

    special_row("kernel", {.schema = "kernel", .help = "Your own kernel, in place of a pattern"}),
    special_row("pattern.name", {.schema = "pattern_name",
        .flag = "--pattern", .help = "Access pattern, such as warp"}),
    special_row("pattern.*", {}),  // This row stands for every parameter of every pattern.
    special_row("output.extent", {.schema = "extent"}),
    special_row("output.format", {.schema = "format",
        .flag = "--output-format", .help = "Format of the output, such as unorm8x4 (default: floats)"}),

    member_row("max_error", &Problem::max_error, {.lowest = 0,
        .flag = "--max-error", .help = "Largest error allowed in one fetch, in sampled units"}),
    member_row("reuse", &Problem::reuse, {.lowest = 1,
        .flag = "--reuse", .help = "Launches that share one set-up"}),
    member_row("max_extra_bytes", &Problem::max_extra_bytes, {.lowest = 0, .in_constraints = false,
        .help = "The most device memory that a variant may add"}),
    member_row("baseline", &Problem::baseline, {.schema = "baseline",
        .help = "The variant that you ship today"}),
    member_row("source", &Problem::source, {.help = "Where the source starts out"}),
    member_row("cache", &Problem::cache, {
        .flag = "--cache", .help = "warm, or cold to flush the cache before each launch"}),
    member_row("fixed_sizes", &Problem::fixed_sizes, {
        .flag = "--fixed-sizes", .help = "Let kernels compile the sizes in"}),
    member_row("seed", &Problem::seed, {.lowest = 0,
        .flag = "--seed", .help = "Seed of the random data"}),
    special_row("variant", {.schema = "variant", .help = "Pins or sweeps methods"}),
    special_row("constraints", {.aliases = "constraint", .schema = "texts",
        .help = "Expressions that a problem must satisfy"}),

    plain_row<bool>("sampler.skip_zero_weights", {
        .help = "Ignores taps of weight 0. Default: on where the data or the border holds NaN or "
                "an infinity"}),
    plain_row<bool>("image.has_holes", {
        .help = "In results: the data holds NaN or an infinity. A spec's data is looked at "
                "afresh"}),
    special_row("image.channel_axis", {.schema = "channel_axis", .flag = "--channel-axis",
        .help = "The data's axis that counts channels: a number, first, last or none"}),
    plain_row<FilePer>("image.file_per", {.help = "What each of several data files holds"}),
};
// clang-format on

}  // namespace textune
