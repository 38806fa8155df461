#include <fmt/format.h>

#include "io/spec/foreign_names.hpp"
#include "io/spec/values.hpp"
#include "model/error.hpp"
#include "model/nd_array.hpp"

namespace textune {

SettingValue read_data(const Field& field) {
  std::vector<std::string> files;
  for (const Field& item : field.items()) files.push_back(item.file());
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
  const std::vector<Field> sides = field.parts("xX,");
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

SettingValue read_layout(const Field& field) {
  if (field.text().empty()) return {};
  try {
    return to_string(parse_nd_array(field.content));
  } catch (const InputError& error) {
    throw InputError(field.place->origin->name + ": " + error.what());
  }
}

}  // namespace textune
