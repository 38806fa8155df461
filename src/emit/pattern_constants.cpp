// What an emitted header's host code needs to work out a pattern's fields and table at any size.

#include <fmt/ranges.h>

#include <numbers>

#include "emit/emission.hpp"
#include "model/pattern_geometry.hpp"
#include "model/pattern_shapes.hpp"

namespace textune {
namespace {

template <class Numbers>
std::string braced_doubles(const Numbers& numbers) {
  std::vector<std::string> literals;
  for (const double number : numbers) literals.push_back(float_literal(number, true));
  return fmt::format("{{{}}}", fmt::join(literals, ", "));
}

// The part of the pattern's map that no size enters: the turn about the centres, or the user's
// matrix.
std::string sizeless_matrix(Problem problem) {
  const Pattern& pattern = problem.pattern;
  problem.inputs[0].sampler = {};
  const bool has_own = pattern.name == "warp" && !pattern.numbers("matrix").empty();
  if (!has_own) problem.inputs[0].image.extent = problem.output.box = {0, 0, 0};
  const double scale = pattern.number("scale");
  const Transform transform =
      pattern.name == "warp"
          ? warp_transform(problem)
          : centred(problem, rotation({0, 0, 1}, pattern.number("angle")) *
                                 scaling({scale * pattern.number("ratio"), scale, 1}));
  std::vector<std::string> rows;
  for (const auto& row : transform.rows) rows.push_back(braced_doubles(row));
  return fmt::format("{{{}}}", fmt::join(rows, ", "));
}

// The table of a cube of one texel a face, turned as the pattern turns it.
std::string unit_faces(Problem problem) {
  if (problem.pattern.name != "warp") problem.pattern = {"warp", {{"angle", 0.0}}};
  problem.pattern.parameters.erase("scale");
  problem.pattern.parameters.erase("shift");
  problem.inputs[0].image = {.type = ImageType::cube, .extent = {1, 1, 1}};
  problem.output.box = {1, 1, 6};
  const std::vector<float> table = pattern_model(problem, {}).table;
  std::vector<std::string> rows;
  for (std::size_t k = 0; k < table.size(); k += 3)
    rows.push_back(braced_doubles(std::span(table).subspan(k, 3)));
  return fmt::format("{{{}}}", fmt::join(rows, ", "));
}

bool has_moving_tile(const Emission& emission) {
  return emission.problem().pattern.name == "warp" && reach_of(emission.problem()) &&
         std::ranges::any_of(emission.variants, [](const EmittedVariant& variant) {
           return variant.plans[0].method.fetch == Fetch::tile;
         });
}

class HostConstants {
 public:
  void whole(const std::string& name, std::int64_t value) { text(name, std::to_string(value)); }
  void real(const std::string& name, double value) { text(name, float_literal(value, true)); }
  void text(const std::string& name, std::string value) {
    all["TEXTUNE_" + name] = std::move(value);
  }
  Renaming all;
};

void add_map_constants(HostConstants& constants, const Problem& problem,
                       const PatternModel& model) {
  const Pattern& pattern = problem.pattern;
  constants.whole("MAP_GRID", pattern.text("units") != "sampler");
  constants.whole("MAP_ALIGNED", pattern.text("units") == "grid_sample_aligned");
  if (pattern.name == "remap") {
    constants.whole("MAP_OFFSETS", pattern.text("mode") == "offsets");
    constants.whole("NUMBERS_PER_OUTPUT", dimensions(problem.inputs[0].image.type));
    return;
  }
  const auto columns = std::ssize(trace_columns(problem));
  constants.whole("TRACE_COLUMNS", columns);
  constants.whole("TRACE_GRADIENTS", pattern_level_from(problem) == LevelFrom::gradients);
  constants.whole("NUMBERS_PER_OUTPUT", columns * static_cast<int>(model.fetches_per_output));
}

}  // namespace

std::string pattern_struct(const Emission& emission) {
  std::string text = fmt::format(
      "\n// The fields of the {} pattern, as its kernel above uses them.\ntypedef struct {{\n",
      emission.problem().pattern.name);
  for (const PatternField& field : emission.results[0].model.fields) {
    text += fmt::format("  {} {};\n", std::holds_alternative<float>(field.value) ? "float" : "int",
                        field.name);
  }
  return text + "} textune_pattern;\n";
}

Renaming pattern_constants(const Emission& emission) {
  const Problem& problem = emission.problem();
  const Pattern& pattern = problem.pattern;
  const Input& input = problem.inputs[0];
  const ImageType type = input.image.type;
  const PatternModel& model = emission.results[0].model;
  HostConstants constants;
  constants.whole("AXES", dimensions(type));
  constants.whole("CUBE", is_cube(type));
  constants.whole("LAYERED", has_layers(type));
  constants.whole("NORMALIZED", input.sampler.normalized);
  constants.real("CENTRE", input.sampler.centre);
  constants.real("DEGREE", std::numbers::pi / 180);
  for (const PatternParameter& parameter : find_pattern(pattern.name)->parameters) {
    if (std::holds_alternative<double>(parameter.fallback) &&
        parameter.kind != PatternParameter::Kind::numbers)
      constants.real("PATTERN_" + in_capitals(parameter.name), pattern.number(parameter.name));
  }

  const bool has_matrix = pattern.name == "warp" || pattern.name == "footprint";
  const bool has_pitches = pattern.name == "remap" || pattern.name == "trace";
  const bool reads_table =
      pattern.name == "lookup" ? pattern.text("reads") == "dependent" : !model.table.empty();
  constants.whole("HAS_MATRIX", has_matrix);
  constants.whole("HAS_FACES", has_matrix && is_cube(type));
  constants.whole("HAS_PITCHES", has_pitches);
  constants.whole("READS_TABLE", reads_table);
  // A map and a patch's homographies are the user's own data, and are read as they come.
  constants.whole("MAKES_TABLE", reads_table && pattern.name != "remap" && pattern.name != "patch");
  constants.whole("MOVES_TILE", has_moving_tile(emission));
  if (has_matrix) constants.text("MATRIX", sizeless_matrix(problem));
  if (has_matrix && is_cube(type)) constants.text("FACES", unit_faces(problem));
  if (has_pitches) add_map_constants(constants, problem, model);
  if (pattern.name == "warp") constants.whole("OWN_MATRIX", !pattern.numbers("matrix").empty());
  if (pattern.name == "stencil") constants.text("SHIFT", braced_doubles(shift_of(problem)));
  if (pattern.name == "backproject") {
    constants.whole("VIEW_AXIS", view_axis(problem));
    constants.whole("CONE_BEAM", pattern.text("beam") == "cone");
    constants.whole("OWN_VIEWS", !pattern.text("projections").empty());
    constants.whole("FLAT_VIEWS", type == ImageType::d2);
  }
  return constants.all;
}

}  // namespace textune
