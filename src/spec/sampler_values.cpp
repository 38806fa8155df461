#include <fmt/format.h>

#include <limits>

#include "spec/foreign_names.hpp"
#include "spec/values.hpp"

namespace textune {
namespace {

Address address_named(const Field& field) {
  using enum Address;
  // Each of these means one thing in its own API, and another without its prefix.
  const std::string whole = without_prefix(field.text(), {"cv::", "cv2."});
  if (whole == "clkaddressclamp" || whole == "claddressclamp") return border;
  // clang-format off
  if (const auto opencv = find_foreign<Address>(whole, {
      {"borderconstant", border}, {"borderreplicate", clamp}, {"borderwrap", wrap},
      {"borderreflect", mirror}, {"borderreflect101", mirror101}, {"borderdefault", mirror101}})) {
    return *opencv;
  }
  // clang-format on
  if (whole == "reflect" || whole == "reflection") {
    field.fail(fmt::format(
        "libraries disagree on {}; use mirror to repeat the edge texel, or mirror101 not to",
        field.shown()));
  }
  if (whole == "clkaddressnone" || whole == "claddressnone") return clamp;  // Any mode is right.
  // clang-format off
  return read_named<Address>(
      field, {"cudaaddressmode", "hipaddressmode", "cutraddressmode", "clkaddress", "claddress",
              "vksampleraddressmode", "d3d11textureaddress", "gl"},
      {{"repeat", wrap}, {"periodic", wrap},
       {"clamptoedge", clamp}, {"edge", clamp}, {"replicate", clamp},
       {"mirroredrepeat", mirror}, {"symmetric", mirror}, {"reflect101", mirror101},
       {"clamptoborder", border}, {"constant", border}, {"zeros", border}});
  // clang-format on
}

Filter filter_named(const Field& field) {
  using enum Filter;
  const std::string whole = without_prefix(field.text(), {"cv::", "cv2."});
  if (whole == "bicubic" || whole == "tricubic" || whole == "intercubic") {
    field.fail(fmt::format("libraries disagree on {}; use cubic for a B-spline, or catmull_rom",
                           field.shown()));
  }
  // clang-format off
  return read_named<Filter>(
      field, {"cudafiltermode", "hipfiltermode", "cutrfiltermode", "clkfilter", "clfilter",
              "vkfilter", "gl", "inter", "cv::inter", "cv2.inter"},
      {{"nearest", point}, {"closest", point}, {"bilinear", linear}, {"trilinear", linear},
       {"bspline", cubic}, {"catmullrom", catmull_rom}});
  // clang-format on
}

template <class Enum>
SettingValue read_axis_modes(const Field& field, Enum (*named)(const Field&)) {
  std::vector<std::int64_t> modes;
  for (const Field& part : field.parts(","))
    modes.push_back(static_cast<std::int64_t>(named(part)));
  if (modes.empty() || modes.size() > 3) {
    field.fail(fmt::format(
        "{} modes for at most 3 axes; give one, one an axis, or {{\"sweep\": [...]}} for several",
        modes.size()));
  }
  return modes;
}

SettingValue read_named_boolean(const Field& field, ForeignNames<bool> table) {
  const auto named = find_foreign(folded(field.content), table);
  return std::int64_t{named ? *named : field.boolean()};
}

double border_channel(const Field& field) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr double hole = std::numeric_limits<double>::quiet_NaN();
  if (field.kind == Field::Kind::text) {
    const bool negative = field.content.starts_with('-');
    const std::string word = without_prefix(field.content, {"+"});
    if (word == "nan") return hole;
    if (word == "inf" || word == "infinity") return negative ? -infinity : infinity;
  }
  return field.number(-3.5e38, 3.5e38);
}

}  // namespace

SettingValue read_address(const Field& field) { return read_axis_modes(field, address_named); }

SettingValue read_filter(const Field& field) { return read_axis_modes(field, filter_named); }

SettingValue read_mip_filter(const Field& field) {
  const Filter filter = filter_named(field);
  if (filter != Filter::point && filter != Filter::linear) {
    field.fail(fmt::format("levels can't be blended by {}; use point or linear", field.shown()));
  }
  return static_cast<std::int64_t>(filter);
}

SettingValue read_normalized(const Field& field) {
  return read_named_boolean(field, {{"clknormalizedcoordstrue", true},
                                    {"clknormalizedcoordsfalse", false},
                                    {"cutrsfnormalizedcoordinates", true}});
}

SettingValue read_read_mode(const Field& field) {
  // CUDA's enum counts the other way: its 0 is cudaReadModeElementType.
  if (field.kind == Field::Kind::number && folded(field.place->path).ends_with("readmode")) {
    return 1 - field.integer(0, 1);
  }
  return read_named_boolean(field, {{"cudareadmodeelementtype", true},
                                    {"cudareadmodenormalizedfloat", false},
                                    {"cutrsfreadasinteger", true}});
}

SettingValue read_centre(const Field& field) {
  const double centre = field.number();
  if (centre != 0 && centre != 0.5) {
    field.fail(
        fmt::format("{} is no convention; use 0.5, or 0 where texel i is centred at i", centre));
  }
  return centre;
}

SettingValue read_border(const Field& field) {
  const std::vector<Field> parts = field.parts(",");
  if (parts.empty() || parts.size() > 4) {
    field.fail(fmt::format("{} numbers; give four, or one for every channel", parts.size()));
  }
  BorderColour colour{};
  if (parts.size() == 1) colour.fill(border_channel(parts.front()));
  for (std::size_t i = 0; i < parts.size(); ++i) colour[i] = border_channel(parts[i]);
  return colour;
}

}  // namespace textune
