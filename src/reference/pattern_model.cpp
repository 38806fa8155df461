#include "reference/pattern_model.hpp"

#include "model/pattern_shapes.hpp"
#include "reference/patterns/pattern_parts.hpp"

namespace textune {
namespace {

using PatternMacros = std::map<std::string, std::int64_t>;

/// Whether that many of the problem's fetches are little enough code to unroll.
bool unrolls(const Problem& problem, std::int64_t fetches) {
  const Input& input = problem.inputs.front();
  std::int64_t texels = fetches;
  for (int axis = 0; !pattern_reads_texels(problem) && axis < dimensions(input.image.type);
       ++axis) {
    const Filter filter = input.sampler.filter[axis];
    if (filter != Filter::point) texels *= filter == Filter::linear ? 2 : 4;
  }
  return texels <= 400;
}

PatternMacros stencil_macros(const Problem& problem) {
  const Pattern& pattern = problem.pattern;
  return {{"RADIUS", pattern.integer("radius")},
          {"DILATION", pattern.integer("dilation")},
          {"STAR", pattern.text("shape") == "star"},
          {"TAPS", stencil_taps(problem)},
          {"SHIFTED", !pattern_reads_texels(problem)},
          {"UNROLLED", unrolls(problem, stencil_taps(problem))}};
}

PatternMacros warp_macros(const Problem& problem) {
  return {{"PROJECTIVE", warp_transform(problem).is_projective()}};
}

PatternMacros remap_macros(const Problem& problem) {
  const Pattern& pattern = problem.pattern;
  return {{"OFFSETS", pattern.text("mode") == "offsets"},
          {"INTERLEAVED", !pattern.text("map").empty()},
          {"GRID", pattern.parameters.contains("units") && pattern.text("units") != "sampler"}};
}

PatternMacros lookup_macros(const Problem& problem) {
  const Pattern& pattern = problem.pattern;
  return {{"FETCHES", pattern.integer("fetches")},
          {"CLUSTERED", pattern.text("access") == "clustered"},
          {"WALK", pattern.text("access") == "walk"},
          {"DEPENDENT", pattern.text("reads") == "dependent"},
          {"UNROLLED", unrolls(problem, pattern.integer("fetches"))}};
}

PatternMacros backproject_macros(const Problem& problem) {
  const Pattern& pattern = problem.pattern;
  return {{"PROJECTIVE", pattern.text("beam") == "cone" || !pattern.text("projections").empty()},
          {"VIEW_AXIS", view_axis(problem)}};
}

PatternMacros patch_macros(const Problem& problem) {
  const int radius = problem.pattern.integer("radius");
  return {{"RADIUS", radius}, {"UNROLLED", unrolls(problem, 2 * radius + 1)}};
}

PatternMacros trace_macros(const Problem& problem) {
  return {{"COLUMNS", std::ssize(trace_columns(problem))},
          {"LAYER_COLUMN", has_layers(problem.inputs.front().image.type)}};
}

struct PatternHost {
  PatternModel (*model)(const Problem&, const ProblemData&);
  PatternMacros (*macros)(const Problem&) = nullptr;
};

const PatternHost& host_of(const Pattern& pattern) {
  static const std::map<std::string, PatternHost> hosts{
      {"stream", {stream_model}},
      {"stencil", {stencil_model, stencil_macros}},
      {"warp", {warp_model, warp_macros}},
      {"remap", {remap_model, remap_macros}},
      {"lookup", {lookup_model, lookup_macros}},
      {"backproject", {backproject_model, backproject_macros}},
      {"raymarch", {raymarch_model}},
      {"patch", {patch_model, patch_macros}},
      {"footprint", {footprint_model}},
      {"trace", {trace_model, trace_macros}},
  };
  return hosts.at(pattern.name);
}

}  // namespace

PatternModel pattern_model(const Problem& problem, const ProblemData& data) {
  // A file may have changed since the spec was read, and a results file is read without its files.
  TableShapes shapes;
  for (const auto& [key, table] : data.tables) shapes[key] = table.shape;
  check_pattern(problem, shapes);
  return host_of(problem.pattern).model(problem, data);
}

std::map<std::string, std::string> pattern_defines(const Problem& problem) {
  const ImageType type = problem.inputs.front().image.type;
  PatternMacros macros{{"AXES", dimensions(type)},
                       {"CUBE", is_cube(type)},
                       {"LAYERED", has_layers(type) || is_cube(type)},
                       {"LOD", pattern_level_from(problem) == LevelFrom::lod},
                       {"GRADIENTS", pattern_level_from(problem) == LevelFrom::gradients}};
  if (const auto own = host_of(problem.pattern).macros) macros.merge(own(problem));
  std::map<std::string, std::string> defines;
  for (const auto& [name, value] : macros) defines["PATTERN_" + name] = std::to_string(value);
  return defines;
}

}  // namespace textune
