#include "variants/axes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "space/legality.hpp"
#include "space/variants.hpp"
#include "spec/spec.hpp"

namespace textune {
namespace {

template <class Enum>
std::vector<std::string> every_name() {
  const auto names = names_of(Enum{});
  return {names.begin(), names.end()};
}

std::vector<std::string> pattern_names() {
  std::vector<std::string> names;
  for (const PatternKind& kind : pattern_kinds()) names.push_back(kind.name);
  // With the parameters that change which sampling call is made.
  names.insert(names.end(), {"stencil shift=0.3", "warp scale=2.3", "footprint lod=1.4"});
  return names;
}

/// Turns a row into the spec's keys. An axis with a dot in its name is such a key already.
class RowReader {
 public:
  explicit RowReader(const AxisRow& row) {
    for (std::size_t axis = 0; axis < row.size(); ++axis) {
      if (row[axis] != unset)
        values_[swept_axes()[axis].name] = swept_axes()[axis].values[row[axis]];
    }
    const PatternKind& pattern = *find_pattern(pattern_name());
    image_.type = from_name<ImageType>(value("type", "")).value_or(pattern.image_types.front());
    image_.format.scalar = from_name<Scalar>(value("scalar", "")).value_or(Scalar::f32);
    const int own_channels = format_of(image_.format.scalar, 1).channels;
    image_.format.channels = std::stoi(value("channels", std::to_string(own_channels)));
    const bool odd = value("extent", "odd") == "odd";
    const Extent sides = odd ? Extent{19, is_cube(image_.type) ? 19 : 11, 5} : Extent{16, 16, 4};
    std::copy_n(sides.begin(), dimensions(image_.type), image_.extent.begin());
    if (has_layers(image_.type)) image_.layers = is_cube(image_.type) ? 2 : 5;
  }

  [[nodiscard]] std::map<std::string, std::string> settings() const {
    std::map<std::string, std::string> keys{
        {"pattern.name", pattern_name()},
        {"max_error", "1e30"},
        {"image.type", std::string(name_of(image_.type))},
        {"image.format", format_name(image_.format.scalar)},
        {"image.extent", listed(std::span(image_.extent).first(dimensions(image_.type)))},
        {"sampler.address", per_axis("address", "clamp")},
        {"sampler.filter", per_axis("filter", "linear")}};
    if (has_layers(image_.type)) keys["image.layers"] = std::to_string(image_.layers);
    if (values_.contains("output")) {
      keys["output.format"] =
          format_name(from_name<Scalar>(value("output", "")).value_or(Scalar::f32));
    }
    // Its default of many threads would only slow a test down.
    if (pattern_name() == "lookup") keys["output.extent"] = "[300]";
    const std::string pattern = value("pattern", "");
    if (const std::size_t equals = pattern.find('='); equals != std::string::npos) {
      const std::size_t start = pattern.find(' ') + 1;
      keys["pattern." + pattern.substr(start, equals - start)] = pattern.substr(equals + 1);
    }
    add_memory(keys);
    for (const auto& [name, text] : values_) {
      const bool top_level = name == "fixed_sizes" || name == "source";
      if (top_level || name.find('.') != std::string::npos) keys[name] = text;
    }
    return keys;
  }

 private:
  [[nodiscard]] std::string value(const std::string& name, const std::string& fallback) const {
    return values_.contains(name) ? values_.at(name) : fallback;
  }

  [[nodiscard]] std::string pattern_name() const {
    const std::string pattern = value("pattern", "warp");
    return pattern.substr(0, pattern.find(' '));
  }

  template <class Range>
  static std::string listed(const Range& items) {
    return fmt::format("[{}]", fmt::join(items, ","));
  }

  [[nodiscard]] std::string format_name(Scalar scalar) const {
    const int channels = image_.format.channels;
    const bool whole = channels == format_of(scalar, 1).channels;
    return fmt::format("{}{}", name_of(scalar), whole ? "" : fmt::format("x{}", channels));
  }

  /// An axis that is unset follows the one before.
  [[nodiscard]] std::string per_axis(const std::string& setting, std::string last) const {
    std::vector<std::string> names;
    for (int axis = 0; axis < dimensions(image_.type); ++axis) {
      last = value(setting + "_" + "xyz"[axis], last);
      names.push_back('"' + last + '"');
    }
    return listed(names);
  }

  /// The axes of the source as a C array, slowest first, with their lengths.
  [[nodiscard]] std::vector<std::pair<std::string, std::int64_t>> array_shape() const {
    const Extent box = level_box(image_);
    std::vector<std::pair<std::string, std::int64_t>> shape;
    if (box[2] > 1) shape.emplace_back(image_.type == ImageType::d3 ? "z" : "layer", box[2]);
    if (box[1] > 1) shape.emplace_back("y", box[1]);
    shape.emplace_back("x", box[0]);
    return shape;
  }

  void add_memory(std::map<std::string, std::string>& keys) const {
    const std::string memory = value("memory", "dense");
    const std::int64_t texel = block_bytes(image_.format);
    const std::int64_t scalar = traits(image_.format.scalar).bytes;
    const std::int64_t row = image_.extent[0] * texel;
    const char* pitch =
        image_.type == ImageType::d1_array ? "image.slice_pitch" : "image.row_pitch";
    if (memory == "aligned_pitch") keys[pitch] = std::to_string(round_up(row + 1, 512));
    if (memory == "odd_pitch") keys[pitch] = std::to_string(row + scalar);
    if (memory == "offset") keys["image.offset"] = std::to_string(3 * scalar);
    std::vector<std::int64_t> strides;
    std::string layout;
    std::int64_t stride = texel;
    for (const auto& [name, length] : array_shape()) {
      strides.push_back(name == "x" ? -stride : stride);  // Fortran order, and x backwards.
      stride *= length;
      layout +=
          fmt::format("['{}' 0 to {}{}]", name, length - 1, length % 4 == 0 ? " gb 4" : " sb 8");
    }
    if (memory == "strides") keys["image.strides"] = listed(strides);
    if (memory == "freeform") keys["image.layout"] = fmt::format("{} {}", layout, texel);
  }

  std::map<std::string, std::string> values_;
  Image image_;
};

}  // namespace

const std::vector<SweptAxis>& swept_axes() {
  const std::vector<std::string> flag{"false", "true"};
  static const std::vector<SweptAxis> axes{
      {"type", every_name<ImageType>()},
      {"scalar", every_name<Scalar>()},
      {"channels", {"1", "2", "3", "4", "5"}},
      {"image.levels", {"1", "2", "full"}},
      {"pattern", pattern_names()},
      {"variant.storage", every_name<Storage>()},
      {"variant.fetch", every_name<Fetch>()},
      {"variant.layout", every_name<Layout>()},
      {"variant.packing", every_name<Packing>()},
      {"variant.narrow", every_name<Narrowing>()},
      {"variant.level_choice", every_name<LevelChoice>()},
      {"variant.trilinear_optimisation", flag},
      {"variant.texture_quarters", {"1", "2", "3"}},
      {"variant.block", {"16x16", "64x1", "8x4x2"}},
      {"variant.outputs_per_thread", {"1", "2", "4"}},
      {"extent", {"odd", "power_of_two"}},
      {"memory", {"dense", "aligned_pitch", "odd_pitch", "offset", "strides", "freeform"}},
      {"address_x", every_name<Address>()},
      {"address_y", every_name<Address>()},
      {"address_z", every_name<Address>()},
      {"filter_x", every_name<Filter>()},
      {"filter_y", every_name<Filter>()},
      {"filter_z", every_name<Filter>()},
      {"sampler.mip_filter", {"point", "linear"}},
      {"sampler.normalized", flag},
      {"sampler.centre", {"0.5", "0"}},
      {"sampler.anisotropy", {"1", "3", "16"}},
      {"sampler.lod_bias", {"0", "0.7", "-0.6"}},
      {"sampler.min_lod", {"0", "0.4"}},
      {"sampler.max_lod", {"1000", "1.3"}},
      {"sampler.border", {"[0,0,0,0]", "[1,1,1,1]", "[0.3,0.7,0,1]"}},
      {"sampler.seamless", flag},
      {"output",
       {"f32", "f16", "f64", "u8", "i16", "u32", "unorm8", "snorm16", "srgb8", "rgb10a2"}},
      {"fixed_sizes", flag},
      {"source", every_name<Source>()}};
  return axes;
}

RowCase row_case(const AxisRow& row, const DeviceInfo& device) {
  RowCase result{.command = "warp"};
  std::vector<Override> overrides;
  for (const auto& [key, value] : RowReader(row).settings()) {
    overrides.push_back({key, value, "--set"});
    const char quote = value.find('\'') == std::string::npos ? '\'' : '"';
    result.command += fmt::format(" --set {0}{1}={2}{0}", quote, key, value);
  }
  try {
    const SpecProblem given = Spec::parse("{}", "row", ".", overrides).problems(nullptr)[0];
    result.problem = given.problem;
    result.variant =
        complete_variant(given.problem, given.pins.empty() ? Pins{} : given.pins[0], device);
    if (const auto refusal = refusal_of(result.problem, result.variant, device)) {
      result.refused_by = refusal->rule;
    }
  } catch (const InputError& error) {
    result.refused_by = error.what();
  }
  return result;
}

}  // namespace textune
