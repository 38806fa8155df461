#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "data/array_reading.hpp"
#include "data/input_file.hpp"
#include "model/nd_array.hpp"
#include "spec/foreign_names.hpp"
#include "spec/values.hpp"

namespace textune {
namespace {

/// The form in which each field of a FreeForm descriptor can be swept.
NdArray read_nd_fields(const Field& field) {
  const auto count = [](const Field& object, std::string_view key, std::int64_t least) {
    const Field* given = object.find(key);
    return given != nullptr ? given->integer(least) : least;
  };
  field.allow_keys({"dimensions", "element_size"});
  NdArray array{.element_bytes = count(field, "element_size", 0)};
  for (const Field& each : field.require("dimensions").items()) {
    each.allow_keys({"name", "start", "end", "granularity", "separation", "grouping"});
    const Field* start = each.find("start");
    array.dimensions.push_back({.name = each.require("name").identifier(),
                                .start_index = start ? start->integer(-Field::unbounded) : 0,
                                .end_index = each.require("end").integer(-Field::unbounded),
                                .granularity = count(each, "granularity", 1),
                                .separation = count(each, "separation", 0),
                                .grouping = count(each, "grouping", 0)});
  }
  return array;
}

/// Commas part sides, so "1,024" would be 1 by 24, and "1,920x1" a volume.
bool groups_thousands(const Field& extent, std::span<const Field> sides) {
  if (extent.content.find(',') == std::string::npos) return false;
  return extent.content.find_first_of("xX") != std::string::npos ||
         std::ranges::any_of(sides, [](const Field& side) {
           return side.content.size() == 3 && side.content.starts_with('0');
         });
}

/// The files that a name with `*` or `?` stands for, ordered by the numbers in their names.
/// A file of that very name comes first.
std::vector<std::string> files_named(const Field& name) {
  namespace fs = std::filesystem;
  const Origin& origin = *name.place->origin;
  const fs::path path = origin.folder / name.text();
  const std::string pattern = path.filename();
  std::error_code error;
  if (origin.files_must_exist && !name.content.empty() && fs::is_directory(path, error)) {
    name.fail(fmt::format("{} is a folder; name a file, or its slices by a pattern such as '{}'",
                          name.shown(), (fs::path(name.content) / "*.png").string()));
  }
  if (!origin.files_must_exist || pattern.find_first_of("*?") == std::string::npos ||
      fs::exists(path, error)) {
    return {name.file()};
  }
  std::vector<std::string> files;
  Field match = name;
  for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path(), error)) {
    const fs::path file = entry.path().filename();
    if (entry.is_directory(error) || ::fnmatch(pattern.c_str(), file.c_str(), FNM_PERIOD) != 0)
      continue;
    match.content = fs::path(name.content).replace_filename(file);
    files.push_back(match.file());
  }
  if (files.empty())
    name.fail(fmt::format("no file matches {}; check the folder and the pattern", name.shown()));
  std::ranges::sort(files);
  std::ranges::stable_sort(files, precedes_by_number);
  return files;
}

}  // namespace

SettingValue read_data(const Field& field) {
  std::vector<std::string> files;
  for (const Field& item : field.items())
    std::ranges::move(files_named(item), std::back_inserter(files));
  if (files.empty()) return {};
  return files;
}

SettingValue read_type(const Field& field) {
  using enum ImageType;
  return static_cast<std::int64_t>(read_named<ImageType>(
      field, {"clmemobjectimage", "cudatexturetype", "gltexture", "texture", "image"},
      {{"1darray", d1_array},
       {"1dlayered", d1_array},
       {"1dbuffer", d1_buffer},
       {"2darray", d2_array},
       {"2dlayered", d2_array},
       {"volume", d3},
       {"cubemap", cube},
       {"cubearray", cube_array},
       {"cubemaparray", cube_array},
       {"cubemaplayered", cube_array}}));
}

SettingValue read_extent(const Field& field) {
  // A long sweep reads this for each combination, so a list is not copied.
  const bool is_text = field.kind == Field::Kind::text;
  const std::vector<Field> parts = is_text ? field.parts("xX,") : std::vector<Field>();
  const std::span<const Field> sides = is_text ? std::span(parts) : field.items();
  if (is_text && groups_thousands(field, sides)) {
    field.fail(fmt::format("{} seems to group thousands; write it as 1024x768", field.shown()));
  }
  if (sides.empty() || sides.size() > 3) {
    field.fail(fmt::format("{} sides; give [width], [width, height] or [width, height, depth]",
                           sides.size()));
  }
  std::vector<std::int64_t> extent;
  extent.reserve(sides.size());
  for (const Field& side : sides) extent.push_back(side.integer(1, max_side));
  if (field.kind != Field::Kind::list && extent.size() == 1) return extent.front();
  return extent;
}

SettingValue read_levels(const Field& field) {
  if (field.kind == Field::Kind::text && same_name(field.content, "full")) return all_levels;
  if (field.kind == Field::Kind::text && field.content.find_first_not_of("0123456789") == 0) {
    field.fail(fmt::format("unknown value {}; give a count, or \"full\"", field.shown()));
  }
  return field.integer(1, max_side);
}

SettingValue read_strides(const Field& field) {
  std::vector<std::int64_t> strides;
  for (const Field& stride : field.parts(",")) strides.push_back(stride.integer(-Field::unbounded));
  return strides;
}

SettingValue read_channel_axis(const Field& field) {
  if (field.kind != Field::Kind::text ||
      field.content.find_first_of("0123456789") != std::string::npos) {
    return field.integer(-8, 7);
  }
  constexpr auto words = std::to_array<std::string_view>({"first", "last", "none"});
  return std::int64_t{std::array{channels_first, -1, no_channel_axis}[field.one_of(words)]};
}

SettingValue read_layout(const Field& field) {
  const bool by_field = field.kind == Field::Kind::object;
  if (!by_field && field.text().empty()) return {};
  const std::string text = by_field ? to_string(read_nd_fields(field)) : field.content;
  return with_error_prefix(field.place->origin->name, [&] {
    return LayoutText{to_string(parse_nd_array(text)), nd_element_type(text)};
  });
}

}  // namespace textune
