#include "space/problem_id.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/fingerprint.hpp"
#include "space/problem_defaults.hpp"
#include "space/problem_meaning.hpp"
#include "space/setting_key.hpp"

namespace textune {
namespace {

/// Appends "/PREFIXkey=value" for each setting.
struct IdWriter {
  std::string& id;
  std::string prefix;

  template <class Value>
  void add(std::string_view key, const Value& value) const {
    id += fmt::format("/{}{}={}", prefix, key, value);
  }
  void add_switch(std::string_view key) const { id += fmt::format("/{}{}", prefix, key); }
};

template <class Value>
std::string short_hash(const Value& value) {
  return fmt::format("{:010x}", Fingerprint().add(value).value() >> 24);
}

/// Percent-encodes what would end an id's part, or need quotes in a shell.
std::string escaped_for_id(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    const bool plain =
        code > ' ' && std::string_view("/%,=\"'\\").find(letter) == std::string::npos;
    escaped += plain ? std::string(1, letter) : fmt::format("%{:02X}", code);
  }
  return escaped;
}

std::string file_label(std::string_view path) {
  const auto mark = path.find(shown_path_mark);
  return escaped_for_id(
      path.substr(mark != std::string::npos ? mark + shown_path_mark.size() : path.rfind('/') + 1));
}

template <class Enum>
std::string axis_names(const std::array<Enum, 3>& modes, int axes) {
  if (modes[0] == modes[1] && modes[1] == modes[2]) return std::string(name_of(modes[0]));
  std::vector<std::string_view> names(axes);
  std::transform(modes.begin(), modes.begin() + axes, names.begin(), name_of<Enum>);
  return fmt::format("{}", fmt::join(names, ","));
}

std::string extent_label(const Extent& extent, int axes) {
  return fmt::format("{}", fmt::join(extent.begin(), extent.begin() + axes, "x"));
}

template <class Value>
std::string setting_label(const Value& value, const Image& image) {
  if constexpr (is_optional<Value>) {
    return setting_label(*value, image);
  } else if constexpr (std::is_enum_v<Value>) {
    return std::string(name_of(value));
  } else if constexpr (std::is_same_v<Value, std::string>) {
    return escaped_for_id(value);
  } else if constexpr (is_axis_modes<Value>) {
    return axis_names(value, dimensions(image.type));
  } else if constexpr (std::is_same_v<Value, BorderColour>) {
    const auto used = std::span(value).first(std::min(image.format.channels, 4));
    return fmt::format("{}", fmt::join(used, ","));
  } else if constexpr (std::is_same_v<Value, Pins>) {
    return short_hash(value);
  } else {
    return fmt::format("{}", value);
  }
}

/// A boolean that is switched on shows as its name alone.
template <class Owner>
void write_settings(const IdWriter& writer, const Owner& owner, const Image& image) {
  for_each_changed(owner, [&](Key key, const auto& value) {
    const std::string label = setting_label(value, image);
    if (key.row().kind == ValueKind::boolean && label == "true") {
      writer.add_switch(key.row().name);
    } else {
      writer.add(key.row().name, label);
    }
  });
}

void write_image(const IdWriter& writer, const Input& input, int default_levels) {
  const Image& image = input.image;
  if (has_layers(image.type)) writer.add("layers", image.layers);
  if (image.levels != default_levels) writer.add("levels", image.levels);
  write_settings(writer, image, image);
  if (!image.strides.empty())
    writer.add("strides", fmt::format("{}", fmt::join(image.strides, ",")));
  if (!image.layout.empty()) writer.add("nd", short_hash(image.layout));
  std::vector<std::string> files(input.data.size());
  std::ranges::transform(input.data, files.begin(), file_label);
  if (files.size() == 1) writer.add("data", files.front());
  if (files.size() > 1) writer.add("data", files.front() + "," + short_hash(files));
  if (input.channel_axis) writer.add("channel_axis", *input.channel_axis);
}

void write_inputs(std::string& id, const Problem& problem, const PatternKind* pattern) {
  for (const Input& input : problem.inputs) {
    const Image& image = input.image;
    const bool first = &input == &problem.inputs.front();
    const std::string name = first && input.name == Input().name ? "" : input.name + ":";
    id += fmt::format("/{}{}/{}/{}", name, name_of(image.type),
                      extent_label(image.extent, dimensions(image.type)), to_string(image.format));
    const bool full = first && pattern != nullptr && pattern->full_levels_by_default;
    const IdWriter writer{id, first ? "" : input.name + "."};
    write_image(writer, input, full ? full_levels(image.extent) : 1);
    write_settings(writer, effective_sampler(problem, input), image);
    if (input.sampler.skip_zero_weights != can_read_non_finite(input)) {
      writer.add("skip_zero_weights", input.sampler.skip_zero_weights);
    }
  }
}

std::string parameter_label(const PatternParameter& parameter, const PatternValue& value) {
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
  if (const auto* text = std::get_if<std::string>(&value)) {
    return parameter.kind == PatternParameter::Kind::file ? file_label(*text) : *text;
  }
  const auto& numbers = std::get<std::vector<double>>(value);
  return numbers.size() <= 4 ? fmt::format("{}", fmt::join(numbers, ",")) : short_hash(numbers);
}

void write_output(const IdWriter& writer, const Problem& problem) {
  const Image& image = problem.inputs.front().image;
  const Extent& box = problem.output.box;
  if (box != level_box(image)) {
    writer.add("output", extent_label(box, box[2] > 1 ? 3 : box[1] > 1 ? 2 : 1));
  }
  if (problem.output.format != default_output_format(image.format)) {
    writer.add("output_format", to_string(problem.output.format));
  }
}

}  // namespace

std::string problem_id(const Problem& problem) {
  const PatternKind* pattern = problem.kernel ? nullptr : find_pattern(problem.pattern.name);
  std::string id = problem.kernel ? kernel_id(*problem.kernel) : problem.pattern.name;
  write_inputs(id, problem, pattern);
  const IdWriter writer{id, ""};
  if (problem.kernel && problem.kernel->file.find(shown_path_mark) != std::string::npos) {
    writer.add("file", file_label(problem.kernel->file));
  }
  if (pattern != nullptr) {
    for (const PatternParameter& parameter : pattern->parameters) {
      const auto given = problem.pattern.parameters.find(parameter.name);
      if (given == problem.pattern.parameters.end() || given->second == parameter.fallback)
        continue;
      writer.add(parameter.name, parameter_label(parameter, given->second));
    }
  }
  write_output(writer, problem);
  write_settings(writer, problem, problem.inputs.front().image);
  return id;
}

}  // namespace textune
