#include "model/pattern.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "model/error.hpp"
#include "model/pattern_geometry.hpp"
#include "model/problem.hpp"

namespace textune {
namespace {

const PatternKind& kind_of_pattern(const Pattern& pattern) {
  if (const PatternKind* kind = find_pattern(pattern.name)) return *kind;
  throw InputError(fmt::format("pattern.name: there is no pattern \"{}\"", pattern.name));
}

const PatternValue& parameter_value(const Pattern& pattern, const std::string& key) {
  if (const auto given = pattern.parameters.find(key); given != pattern.parameters.end()) {
    return given->second;
  }
  for (const PatternParameter& parameter : kind_of_pattern(pattern).parameters) {
    if (parameter.name == key) return parameter.fallback;
  }
  throw std::logic_error(fmt::format("pattern {} has no parameter {}", pattern.name, key));
}

}  // namespace

double Pattern::number(const std::string& key) const {
  return std::get<double>(parameter_value(*this, key));
}

int Pattern::integer(const std::string& key) const { return static_cast<int>(number(key)); }

const std::string& Pattern::text(const std::string& key) const {
  return std::get<std::string>(parameter_value(*this, key));
}

std::vector<double> Pattern::numbers(const std::string& key) const {
  const PatternValue& value = parameter_value(*this, key);
  if (const auto* single = std::get_if<double>(&value)) return {*single};
  return std::get<std::vector<double>>(value);
}

Extent default_output_box(const Problem& problem, const TableShapes& tables) {
  const auto output_box = problem.kernel ? nullptr : kind_of_pattern(problem.pattern).output_box;
  return output_box ? output_box(problem, tables) : level_box(problem.inputs.front().image);
}

void check_pattern(const Problem& problem, const TableShapes& tables) {
  if (problem.kernel) return;
  const PatternKind& kind = kind_of_pattern(problem.pattern);
  if (problem.inputs.size() > 1) {
    throw InputError(fmt::format(
        "inputs: the pattern {} reads one input, not {}; keep one, or give a kernel of your own",
        kind.name, problem.inputs.size()));
  }
  const ImageType type = problem.inputs.front().image.type;
  if (std::ranges::find(kind.image_types, type) == kind.image_types.end()) {
    std::vector<std::string_view> names;
    for (const ImageType readable : kind.image_types) names.push_back(name_of(readable));
    throw InputError(fmt::format(
        "image.type: the pattern {} can't read a {} image; use {}, or the pattern warp, which "
        "reads every type",
        kind.name, name_of(type), fmt::join(names, ", ")));
  }
  if (kind.check) kind.check(problem, tables);
}

LevelFrom pattern_level_from(const Problem& problem) {
  const Pattern& pattern = problem.pattern;
  if (problem.kernel) {
    const bool chooses = std::ranges::any_of(problem.inputs, [](const Input& input) {
      return input.image.levels > 1 || input.sampler.anisotropy > 1;
    });
    return chooses ? LevelFrom::gradients : LevelFrom::base;
  }
  if (pattern.name == "footprint") {
    return pattern.number("lod") < 0 ? LevelFrom::gradients : LevelFrom::lod;
  }
  if (pattern.name == "warp" && problem.inputs.front().image.levels > 1) {
    // A rotation shrinks alike everywhere and in every direction, so the host knows the level.
    return pattern.numbers("matrix").empty() ? LevelFrom::lod : LevelFrom::gradients;
  }
  if (pattern.name == "trace" && pattern.text("level_from") != "base") {
    return pattern.text("level_from") == "lod" ? LevelFrom::lod : LevelFrom::gradients;
  }
  return LevelFrom::base;
}

bool pattern_reads_texels(const Problem& problem) {
  if (problem.kernel) return false;
  if (problem.pattern.name == "stream") return true;
  return problem.pattern.name == "stencil" && shift_of(problem) == Point{};
}

std::optional<Reach> reach_of(const Problem& problem) {
  const Pattern& pattern = problem.pattern;
  const ImageType type = problem.inputs.front().image.type;
  if (problem.kernel || is_cube(type) || pattern_level_from(problem) != LevelFrom::base) return {};

  Transform transform;
  double margin = 0;
  if (pattern.name == "stencil") {
    transform = translation(shift_of(problem));
    margin = pattern.number("radius") * pattern.number("dilation");
  } else if (pattern.name == "warp") {
    transform = warp_transform(problem);
  } else if (pattern.name == "remap" && pattern.text("map").empty() &&
             pattern.text("map_x").empty()) {
    transform = resizing(problem);
    margin = pattern.number("amplitude") + pattern.number("jitter");
  } else if (pattern.name != "stream") {
    return {};
  }
  if (transform.is_projective()) return {};

  Reach reach;
  std::copy_n(transform.rows.begin(), 3, reach.matrix.begin());
  std::fill_n(reach.margin.begin(), dimensions(type), margin);
  // Whatever the output's height, a row of texels has only one y.
  if (dimensions(type) == 1) reach.matrix[1] = {0, 0, 0, 0.5};
  return reach;
}

}  // namespace textune
