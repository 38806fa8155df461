#include "space/problem_id.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/fingerprint.hpp"
#include "space/problem_defaults.hpp"
#include "space/problem_meaning.hpp"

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
  template <class Value>
  void add_unless(std::string_view key, const Value& value, const Value& plain) const {
    if (value == plain) return;
    if constexpr (std::is_same_v<Value, bool>) {
      id += fmt::format("/{}{}", prefix, key);
    } else if constexpr (std::is_enum_v<Value>) {
      add(key, name_of(value));
    } else {
      add(key, value);
    }
  }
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

void write_image(const IdWriter& writer, const Input& input, int default_levels) {
  const Image& image = input.image;
  if (has_layers(image.type)) writer.add("layers", image.layers);
  writer.add_unless("levels", image.levels, default_levels);
  writer.add_unless<std::int64_t>("row_pitch", image.row_pitch, 0);
  writer.add_unless<std::int64_t>("slice_pitch", image.slice_pitch, 0);
  writer.add_unless<std::int64_t>("offset", image.offset, 0);
  if (!image.strides.empty())
    writer.add("strides", fmt::format("{}", fmt::join(image.strides, ",")));
  if (!image.layout.empty()) writer.add("nd", short_hash(image.layout));
  std::vector<std::string> files(input.data.size());
  std::ranges::transform(input.data, files.begin(), file_label);
  if (files.size() == 1) writer.add("data", files.front());
  if (files.size() > 1) writer.add("data", files.front() + "," + short_hash(files));
  if (input.channel_axis) writer.add("channel_axis", *input.channel_axis);
}

void write_sampler(const IdWriter& writer, const Sampler& sampler, const Image& image) {
  const Sampler plain;
  const int axes = dimensions(image.type);
  if (sampler.address != plain.address) writer.add("address", axis_names(sampler.address, axes));
  if (sampler.filter != plain.filter) writer.add("filter", axis_names(sampler.filter, axes));
  writer.add_unless("mip_filter", sampler.mip_filter, plain.mip_filter);
  writer.add_unless("normalized", sampler.normalized, plain.normalized);
  writer.add_unless("centre", sampler.centre, plain.centre);
  writer.add_unless("anisotropy", sampler.anisotropy, plain.anisotropy);
  writer.add_unless("lod_bias", sampler.lod_bias, plain.lod_bias);
  writer.add_unless("min_lod", sampler.min_lod, plain.min_lod);
  writer.add_unless("max_lod", sampler.max_lod, plain.max_lod);
  if (sampler.border != plain.border) {
    const auto used = std::span(sampler.border).first(std::min(image.format.channels, 4));
    writer.add("border", fmt::format("{}", fmt::join(used, ",")));
  }
  writer.add_unless("seamless", sampler.seamless, plain.seamless);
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
    write_sampler(writer, effective_sampler(problem, input), image);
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

void write_conditions(const IdWriter& writer, const Problem& problem) {
  if (problem.max_error) writer.add("max_error", *problem.max_error);
  if (problem.reuse) writer.add("reuse", *problem.reuse);
  if (problem.max_extra_bytes) writer.add("max_extra_bytes", *problem.max_extra_bytes);
  if (problem.baseline) writer.add("baseline", short_hash(*problem.baseline));
  writer.add_unless("source", problem.source, Source::device);
  writer.add_unless("cache", problem.cache, Cache::warm);
  writer.add_unless("fixed_sizes", problem.fixed_sizes, false);
  writer.add_unless<std::uint64_t>("seed", problem.seed, 1);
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
  write_conditions(writer, problem);
  return id;
}

}  // namespace textune
