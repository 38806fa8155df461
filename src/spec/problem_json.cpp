#include "spec/problem_json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "data/json_text.hpp"
#include "model/pattern_shapes.hpp"
#include "space/problem_meaning.hpp"
#include "spec/kernel_spec.hpp"
#include "spec/plan.hpp"
#include "spec/problem_check.hpp"
#include "spec/problem_outline.hpp"

namespace textune {
namespace {

std::string pin_json(const std::string& value) {
  if (value == "true" || value == "false") return value;
  if (value.find_first_not_of("-0123456789") == std::string::npos) return value;
  if (value.find_first_not_of("x0123456789") != std::string::npos) return json_quoted(value);
  std::string sides = value;
  std::ranges::replace(sides, 'x', ',');
  return "[" + sides + "]";
}

std::string pins_json(const Pins& pins) {
  JsonMembers json;
  std::map<std::string, JsonMembers> groups;
  for (const auto& [key, value] : pins) {
    const auto dot = key.find('.');
    JsonMembers& group = dot == std::string::npos ? json : groups[key.substr(0, dot)];
    group.raw(key.substr(dot + 1), pin_json(value));
  }
  JsonMembers inputs;
  for (const auto& [name, group] : groups) {
    (name == "parameters" ? json : inputs).raw(name, group.object());
  }
  if (!inputs.members.empty()) json.raw("inputs", inputs.object());
  return json.object();
}

/// The result is one name where the axes that are used agree.
template <class Enum>
std::string axis_modes_json(const std::array<Enum, 3>& modes, int axes) {
  std::vector<std::string> names(axes);
  for (int axis = 0; axis < axes; ++axis) names[axis] = json_quoted(name_of(modes[axis]));
  if (std::ranges::count(names, names.front()) == axes) return names.front();
  return fmt::format("[{}]", fmt::join(names, ","));
}

/// JSON has no numbers for NaN and infinity, so they become texts.
std::string channel_json(double value) {
  return std::isfinite(value) ? fmt::to_string(value) : json_quoted(fmt::to_string(value));
}

template <class Value>
void add_setting(JsonMembers& json, std::string_view name, const Value& value, const Image& image) {
  if constexpr (std::is_enum_v<Value>) {
    json.text(name, name_of(value));
  } else if constexpr (std::is_same_v<Value, std::string>) {
    json.text(name, value);
  } else if constexpr (is_axis_modes<Value>) {
    json.raw(name, axis_modes_json(value, dimensions(image.type)));
  } else if constexpr (std::is_same_v<Value, BorderColour>) {
    std::array<std::string, 4> channels;
    std::ranges::transform(value, channels.begin(), channel_json);
    json.list(name, channels);
  } else if constexpr (std::is_same_v<Value, std::optional<Pins>>) {
    if (value) json.raw(name, pins_json(*value));
  } else {
    json.plain(name, value);
  }
}

/// A key that version 0.1 lacks is left out where it has its default.
template <class Owner>
void add_settings(JsonMembers& json, const Owner& owner, const Image& image) {
  constexpr Key last_key_of_version_0_1 = "constraints";
  for_each_member<Owner>([&](Key key, auto member) {
    if (key > last_key_of_version_0_1 && owner.*member == defaults_of<Owner>().*member) return;
    add_setting(json, key.row().name, owner.*member, image);
  });
}

std::string image_json(const Input& input) {
  const Image& image = input.image;
  JsonMembers json;
  json.text("type", name_of(image.type))
      .list("extent", std::span(image.extent).first(dimensions(image.type)))
      .plain("layers", image.layers)
      .plain("levels", image.levels)
      .text("format", to_string(image.format));
  add_settings(json, image, image);
  if (!image.strides.empty()) json.list("strides", image.strides);
  if (!image.layout.empty()) json.text("layout", image.layout);
  if (input.channel_axis) json.plain("channel_axis", *input.channel_axis);
  if (input.file_per != FilePer::level) json.text("file_per", name_of(input.file_per));
  if (input.has_holes) json.plain("has_holes", true);
  return json.object();
}

std::string sampler_json(const Input& input) {
  const Sampler& sampler = input.sampler;
  JsonMembers json;
  add_settings(json, sampler, input.image);
  if (sampler.skip_zero_weights || can_read_non_finite(input))
    json.plain("skip_zero_weights", sampler.skip_zero_weights);
  return json.object();
}

JsonMembers& add_input_members(JsonMembers& json, const Input& input) {
  json.raw("image", image_json(input)).raw("sampler", sampler_json(input));
  std::vector<std::string> files(input.data.size());
  std::ranges::transform(input.data, files.begin(), json_quoted);
  if (files.size() == 1) json.raw("data", files.front());
  if (files.size() > 1) json.list("data", files);
  return json;
}

std::string pattern_json(const Pattern& pattern) {
  JsonMembers json;
  json.text("name", pattern.name);
  for (const auto& [name, value] : pattern.parameters) {
    if (name == "units" && !uses_grid_sample_units(pattern)) continue;
    if (const auto* number = std::get_if<double>(&value)) json.plain(name, *number);
    if (const auto* text = std::get_if<std::string>(&value)) json.text(name, *text);
    if (const auto* numbers = std::get_if<std::vector<double>>(&value)) json.list(name, *numbers);
  }
  return json.object();
}

std::string output_json(const Output& output, ImageType type) {
  // With fewer than three sides, an output would keep the image's layers.
  const bool sliced = output.box[2] > 1 || has_layers(type) || is_cube(type);
  const int sides = sliced ? 3 : std::max(dimensions(type), output.box[1] > 1 ? 2 : 1);
  return JsonMembers()
      .list("extent", std::span(output.box).first(sides))
      .text("format", to_string(output.format))
      .object();
}

}  // namespace

std::string to_json_text(const Problem& problem) {
  JsonMembers json;
  const Input& first = problem.inputs.front();
  if (problem.inputs.size() == 1 && first.name == Input().name) {
    add_input_members(json, first);
  } else {
    std::vector<std::string> inputs;
    for (const Input& input : problem.inputs) {
      inputs.push_back(add_input_members(JsonMembers().text("name", input.name), input).object());
    }
    json.list("inputs", inputs);
  }
  if (problem.kernel) json.raw("kernel", to_json_text(*problem.kernel));
  if (!problem.kernel) json.raw("pattern", pattern_json(problem.pattern));
  json.raw("output", output_json(problem.output, first.image.type));
  add_settings(json, problem, first.image);
  return json.object();
}

Problem parse_problem(std::string_view text) {
  const auto origin =
      std::make_shared<Origin>(Origin{.name = "problem", .files_must_exist = false});
  Field fields = parse_fields(text, origin);
  normalise_keys(fields);
  const Plan plan(std::move(fields));
  Draft draft;
  plan.fill(0, draft);
  Problem problem;
  outline_problem(draft, nullptr, nullptr, problem);
  ProblemCheck(origin->name, nullptr, nullptr).complete(draft, problem);
  // A pattern is checked once its tables are loaded, but a warp's lists are indexed before that.
  if (problem.pattern.name == "warp") check_warp(problem, {});
  return problem;
}

}  // namespace textune
