#include "spec/keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/spelling.hpp"
#include "spec/values.hpp"

namespace textune {
namespace {

template <std::int64_t lowest, std::int64_t highest = Field::unbounded>
SettingValue read_integer(const Field& field) {
  return field.integer(lowest, highest);
}
template <class Enum>
SettingValue read_choice(const Field& field) {
  return static_cast<std::int64_t>(field.choice<Enum>());
}
SettingValue read_boolean(const Field& field) { return std::int64_t{field.boolean()}; }
SettingValue read_text(const Field& field) { return field.text(); }
SettingValue read_max_error(const Field& field) { return field.number(0); }
SettingValue read_lod_bias(const Field& field) { return field.number(-1000, 1000); }
/// Wide enough for FLT_MAX, which is how C code says "no clamp".
SettingValue read_lod_clamp(const Field& field) {
  return std::clamp(field.number(-1e39, 1e39), -1000.0, 1000.0);
}

constexpr auto key_rows = std::to_array<KeyRow>({
    {Key::input_name, Section::input, "name", read_text},
    {Key::data, Section::input, "data", read_data},
    {Key::type, Section::image, "type", read_type, "image_type"},
    {Key::extent, Section::image, "extent", read_extent},
    {Key::width, Section::image, "width", read_integer<1, max_side>, "image_width"},
    {Key::height, Section::image, "height", read_integer<1, max_side>, "image_height"},
    {Key::depth, Section::image, "depth", read_integer<1, max_side>, "image_depth"},
    {Key::layers, Section::image, "layers", read_integer<1, max_side>,
     "array_size image_array_size"},
    {Key::levels, Section::image, "levels", read_levels, "mip_levels num_mip_levels"},
    {Key::format, Section::image, "format", read_format, "channel_format"},
    {Key::row_pitch, Section::image, "row_pitch", read_integer<0>, "image_row_pitch"},
    {Key::slice_pitch, Section::image, "slice_pitch", read_integer<0>, "image_slice_pitch"},
    {Key::offset, Section::image, "offset", read_integer<0>},
    {Key::strides, Section::image, "strides", read_strides},
    {Key::layout, Section::image, "layout", read_layout},
    {Key::read_as_integer, Section::sampler, "read_as_integer", read_read_mode, "read_mode"},
    {Key::srgb, Section::sampler, "srgb", read_boolean},
    {Key::address, Section::sampler, "address", read_address, "address_mode addressing_mode"},
    {Key::filter, Section::sampler, "filter", read_filter, "filter_mode"},
    {Key::mip_filter, Section::sampler, "mip_filter", read_mip_filter,
     "mipmap_filter mipmap_filter_mode"},
    {Key::normalized, Section::sampler, "normalized", read_normalized,
     "normalised normalized_coords normalized_coordinates"},
    {Key::centre, Section::sampler, "centre", read_centre, "center"},
    {Key::anisotropy, Section::sampler, "anisotropy", read_anisotropy, "max_anisotropy"},
    {Key::lod_bias, Section::sampler, "lod_bias", read_lod_bias, "mipmap_level_bias"},
    {Key::min_lod, Section::sampler, "min_lod", read_lod_clamp, "min_mipmap_level_clamp"},
    {Key::max_lod, Section::sampler, "max_lod", read_lod_clamp, "max_mipmap_level_clamp"},
    {Key::border, Section::sampler, "border", read_border, "border_color border_colour"},
    {Key::seamless, Section::sampler, "seamless", read_boolean, "seamless_cubemap"},
    {Key::trilinear_optimisation, Section::sampler, "trilinear_optimisation", read_boolean,
     "trilinear_optimization"},
    {Key::kernel, Section::spec, "kernel", read_kernel_setting},
    {Key::pattern, Section::pattern, "name", read_pattern_name},
    {Key::parameter, Section::pattern, "", read_parameter},
    {Key::output_extent, Section::output, "extent", read_extent},
    {Key::output_format, Section::output, "format", read_format},
    {Key::max_error, Section::spec, "max_error", read_max_error},
    {Key::reuse, Section::spec, "reuse", read_integer<1>},
    {Key::max_extra_bytes, Section::spec, "max_extra_bytes", read_integer<0>},
    {Key::baseline, Section::spec, "baseline", read_baseline},
    {Key::source, Section::spec, "source", read_choice<Source>},
    {Key::cache, Section::spec, "cache", read_choice<Cache>},
    {Key::fixed_sizes, Section::spec, "fixed_sizes", read_boolean},
    {Key::seed, Section::spec, "seed", read_integer<0>},
    {Key::variant, Section::spec, "variant", read_variant},
    {Key::constraints, Section::spec, "constraints", read_constraints, "constraint"},
    {Key::skip_zero_weights, Section::sampler, "skip_zero_weights", read_boolean},
    {Key::has_holes, Section::image, "has_holes", read_boolean},
    {Key::channel_axis, Section::image, "channel_axis", read_channel_axis},
    {Key::file_per, Section::image, "file_per", read_choice<FilePer>},
});
static_assert(key_rows.size() == key_count && std::ranges::is_sorted(key_rows, {}, &KeyRow::key));

constexpr auto section_names =
    std::to_array<std::string_view>({"", "inputs", "", "image", "sampler", "pattern", "output"});
constexpr std::size_t max_inputs = 8;

/// A spec with one input gives that input's keys at its top level.
bool has_row(Section section, const KeyRow& row) {
  return row.section == section ? row.key != Key::input_name && row.key != Key::parameter
                                : section == Section::spec && row.key == Key::data;
}

std::vector<std::string_view> member_names(Section section) {
  std::vector<std::string_view> names;
  for (const std::string_view name : section_names) {
    if (subsection(section, name)) names.push_back(name);
  }
  for (const KeyRow& row : key_rows) {
    if (has_row(section, row)) names.push_back(row.name);
  }
  if (section != Section::pattern) return names;
  for (const PatternKind& pattern : pattern_kinds()) {
    for (const PatternParameter& parameter : pattern.parameters) {
      if (std::ranges::count(names, parameter.name) == 0) names.emplace_back(parameter.name);
    }
  }
  return names;
}

bool answers_to(const KeyRow& row, std::string_view name) {
  for (std::string_view rest = row.aliases; !rest.empty();) {
    const std::string_view alias = rest.substr(0, rest.find(' '));
    if (same_name(alias, name)) return true;
    rest.remove_prefix(std::min(alias.size() + 1, rest.size()));
  }
  return !row.name.empty() && same_name(row.name, name);
}

std::string usual_key(const Field& member, Section section) {
  for (const KeyRow& row : key_rows) {
    if (has_row(section, row) && answers_to(row, member.key)) return std::string(row.name);
  }
  const std::vector<std::string_view> names = member_names(section);
  for (const std::string_view name : names) {
    if (same_name(name, member.key)) return std::string(name);
  }
  for (const KeyRow& row : key_rows) {
    if (row.name == "name" || !answers_to(row, member.key)) continue;
    member.fail(fmt::format("unknown key here; did you mean \"{}\"{}?", key_path(row.key),
                            has_row(Section::spec, row) ? " at the top level" : ""));
  }
  member.fail("unknown key; " + suggestion(member.key, names));
}

bool is_description(const Field& member) {
  const std::string key = folded(member.key);
  return key == "$schema" || key == "description" || key == "comment";
}

/// Results hold a list, since the first input is special and JSON objects keep no order.
void key_inputs_by_name(Field& inputs) {
  for (Field& input : inputs.children) {
    input.key = input.require("name").text();
    std::erase_if(input.children,
                  [](const Field& member) { return same_name(member.key, "name"); });
  }
  inputs.kind = Field::Kind::object;
}

void normalise_inputs(Field& inputs) {
  if (inputs.kind == Field::Kind::list) key_inputs_by_name(inputs);
  if (inputs.members().empty() || inputs.members().size() > max_inputs) {
    inputs.fail(fmt::format("{} inputs; name from 1 to {}", inputs.children.size(), max_inputs));
  }
  for (Field& input : inputs.children) {
    input.key = Field{Field::Kind::text, 0, input.key, "", {}, input.place}.identifier();
    normalise_keys(input, Section::input);
  }
}

void refuse_repeated_keys(const Field& object) {
  std::set<std::string_view> seen;
  for (const Field& member : object.children) {
    if (seen.insert(member.key).second) continue;
    member.fail(fmt::format("duplicate key: \"{}\" is given twice; keep one", member.key));
  }
}

}  // namespace

std::optional<Section> subsection(Section section, std::string_view name) {
  if (section == Section::inputs) return Section::input;
  const auto* found = std::ranges::find(section_names, name);
  if (name.empty() || found == section_names.end()) return std::nullopt;
  const auto inner = static_cast<Section>(found - section_names.begin());
  const bool of_an_input = inner == Section::image || inner == Section::sampler;
  if (section == Section::spec || (section == Section::input && of_an_input)) return inner;
  return std::nullopt;
}

const KeyRow& key_row(Key key) { return key_rows[static_cast<std::size_t>(key)]; }

const KeyRow& key_row(Section section, std::string_view name) {
  for (const KeyRow& row : key_rows) {
    if (row.name == name && has_row(section, row)) return row;
  }
  return key_row(Key::parameter);
}

std::string key_path(Key key) {
  const KeyRow& row = key_row(key);
  const std::string_view section = section_names[static_cast<std::size_t>(row.section)];
  return fmt::format("{}{}{}", section, section.empty() ? "" : ".", row.name);
}

void normalise_keys(Field& field, Section section) {
  if (field.kind == Field::Kind::null && section != Section::spec) return;
  if (field.kind == Field::Kind::sweep) {
    for (Field& choice : field.children) normalise_keys(choice, section);
    return;
  }
  if (section == Section::pattern && field.kind == Field::Kind::text) {
    field.children = {{Field::Kind::text, 0, field.content, "name", {}, field.place}};
    field.kind = Field::Kind::object;
  }
  if (section == Section::inputs) {
    normalise_inputs(field);
  } else if (!field.members().empty()) {
    std::erase_if(field.children, is_description);
    for (Field& member : field.children) {
      member.key = usual_key(member, section);
      if (const auto inner = subsection(section, member.key)) normalise_keys(member, *inner);
    }
  }
  refuse_repeated_keys(field);
}

}  // namespace textune
