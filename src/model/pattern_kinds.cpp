#include <algorithm>

#include "model/pattern.hpp"
#include "model/pattern_shapes.hpp"

namespace textune {
namespace {

using ParameterKind = PatternParameter::Kind;

PatternParameter number_parameter(const char* name, double fallback, double lowest, double highest,
                                  const char* help) {
  return {name, ParameterKind::number, fallback, help, lowest, highest};
}

PatternParameter integer_parameter(const char* name, double fallback, double lowest, double highest,
                                   const char* help) {
  return {name, ParameterKind::integer, fallback, help, lowest, highest};
}

/// The first choice is the default.
PatternParameter choice_parameter(const char* name, const std::vector<std::string>& choices,
                                  const char* help) {
  return {.name = name,
          .kind = ParameterKind::choice,
          .fallback = choices.front(),
          .help = help,
          .choices = choices};
}

PatternParameter list_parameter(const char* name, const std::vector<double>& fallback,
                                const char* help) {
  return {name, ParameterKind::numbers, fallback, help};
}

PatternParameter file_parameter(const char* name, const char* help) {
  return {name, ParameterKind::file, std::string(), help};
}

std::vector<PatternKind> built_in_patterns() {
  using enum ImageType;
  const std::vector flat{d2, d1, d1_buffer, d1_array, d2_array, d3};
  const std::vector every{d2, d1, d1_buffer, d1_array, d2_array, d3, cube, cube_array};
  const PatternParameter units = choice_parameter(
      "units", {"sampler", "grid_sample", "grid_sample_aligned"},
      "of your coordinates: the sampler's, or -1 to 1 without or with align_corners");
  return {
      {.name = "stream",
       .summary = "reads each texel once, in order, unfiltered",
       .image_types = every,
       .check = check_stream},
      {.name = "stencil",
       .summary = "averages a neighbourhood",
       .image_types = flat,
       .parameters = {integer_parameter("radius", 1, 0, 64, "taps on each side of the centre"),
                      choice_parameter("shape", {"box", "star"},
                                       "every tap in reach, or those on the axes"),
                      integer_parameter("dilation", 1, 1, 4096, "texels between taps"),
                      list_parameter("shift", {},
                                     "texels added to each tap; a fraction makes taps filter")},
       .typical_fetches = 9,
       .check = check_stencil},
      {.name = "warp",
       .summary = "rotates and scales, or applies your matrix",
       .image_types = every,
       .parameters = {number_parameter("angle", 30, -1e6, 1e6,
                                       "degrees of rotation about the centre"),
                      number_parameter("scale", 1, 1e-3, 1e3, "source texels for each output"),
                      list_parameter("shift", {}, "texels added after the rotation"),
                      list_parameter("axis", {1, 1, 1}, "what a volume or a cube rotates about"),
                      list_parameter("matrix", {},
                                     "from output to source, by rows; replaces the others")},
       .check = check_warp},
      {.name = "remap",
       .summary = "reads each output's coordinate from a map",
       .image_types = flat,
       .parameters =
           {file_parameter("map", "your map: the output's shape, then an axis of x, y, z"),
            file_parameter("map_x", "your map's x alone, in the output's shape"),
            file_parameter("map_y", "your map's y alone"),
            file_parameter("map_z", "your map's z alone"),
            choice_parameter("mode", {"absolute", "offsets"}, "what the map holds"), units,
            number_parameter("amplitude", 8, 0, 1e6, "of the built-in map's waves, in texels"),
            number_parameter("wavelength", 128, 1, 1e9, "of those waves, in texels"),
            number_parameter("jitter", 0.5, 0, 1e6, "random texels added to the built-in map")},
       .output_box = remap_output_box,
       .check = check_remap},
      {.name = "lookup",
       .summary = "reads a table at scattered places",
       .image_types = {d1, d1_buffer, d1_array, d2, d2_array, d3},
       .parameters = {integer_parameter("fetches", 16, 1, 4096, "for each output"),
                      choice_parameter(
                          "access", {"uniform", "clustered", "walk"},
                          "anywhere, near the other 31 threads, or near the last fetch"),
                      number_parameter("sigma", 0.02, 0, 0.5,
                                       "a cluster's or step's reach, over the size"),
                      choice_parameter("reads", {"independent", "dependent"},
                                       "whether each fetch waits for the one before")},
       .typical_fetches = 16,
       .default_box = Extent{4096, 1, 1},
       .output_box = lookup_output_box},
      {.name = "backproject",
       .summary = "back-projects CT views into a volume",
       .image_types = {d2_array, d3, d2},
       .parameters =
           {file_parameter("projections", "your matrices, from voxel to detector: views x 3 x 4"),
            choice_parameter("beam", {"cone", "parallel"}, "the built-in geometry"),
            number_parameter("arc", 360, -1e6, 1e6, "degrees that the views span"),
            number_parameter("source_distance", 2, 1, 1e6, "from the axis, in volume widths"),
            choice_parameter("view_axis", {"z", "y"}, "the axis of a 3D image that counts views")},
       .typical_fetches = 32,
       .default_box = Extent{64, 32, 32},
       .output_box = backproject_output_box,
       .check = check_backproject},
      {.name = "raymarch",
       .summary = "integrates a volume along rays",
       .image_types = {d3},
       .parameters =
           {choice_parameter("view", {"diagonal", "x", "y", "z"}, "the direction of the rays"),
            number_parameter("fov", 30, 0, 120, "degrees of view; 0 makes the rays parallel"),
            number_parameter("step", 1, 0.05, 64, "texels between fetches"),
            integer_parameter("max_steps", 0, 0, 1e6, "a ray exits early after these; 0: never")},
       .output_box = raymarch_output_box,
       .check = check_one_slice},
      {.name = "patch",
       .summary = "averages a patch through a homography into every layer, as stereo matching does",
       .image_types = {d2_array, d2},
       .parameters = {integer_parameter("radius", 5, 0, 16, "taps on each side of the centre"),
                      number_parameter("step", 1, 0.01, 64, "texels between taps"),
                      number_parameter("jitter", 2, 0, 1e4,
                                       "texels by which neighbours' patches differ")},
       .typical_fetches = 121,
       .default_box = Extent{80, 56, 10},
       .output_box = patch_output_box,
       .check = check_one_slice},
      {.name = "footprint",
       .summary = "minifies through mip levels, with a stretched footprint",
       .image_types = {d2, d1, d1_array, d2_array, d3, cube, cube_array},
       .parameters = {number_parameter("scale", 1.5, 1e-3, 1e5,
                                       "the footprint's short side, in texels"),
                      number_parameter("ratio", 4, 1, 1024, "its long side over its short side"),
                      number_parameter("angle", 30, -1e6, 1e6, "degrees from x to its long side"),
                      number_parameter("lod", -1, -1, 64,
                                       "an explicit level; -1: choose from gradients")},
       .full_levels_by_default = true,
       .typical_fetches = 4},
      {.name = "trace",
       .summary = "replays recorded coordinates",
       .image_types = every,
       .parameters = {file_parameter("coordinates", "your trace: a row a fetch, in thread order"),
                      integer_parameter("fetches", 0, 0, 1e6,
                                        "for each output; 0: by the trace's shape"),
                      choice_parameter("level_from", {"base", "lod", "gradients"},
                                       "what the trace's last columns give"),
                      units},
       .typical_fetches = built_in_trace_fetches,
       .output_box = trace_output_box,
       .check = check_trace},
  };
}

}  // namespace

std::span<const PatternKind> pattern_kinds() {
  static const std::vector<PatternKind> kinds = built_in_patterns();
  return kinds;
}

const PatternKind* find_pattern(std::string_view name) {
  const auto kinds = pattern_kinds();
  const auto found = std::ranges::find(kinds, name, &PatternKind::name);
  return found == kinds.end() ? nullptr : &*found;
}

}  // namespace textune
