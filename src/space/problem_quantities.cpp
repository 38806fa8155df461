#include "space/problem_quantities.hpp"

#include <algorithm>
#include <limits>

#include "model/fingerprint.hpp"
#include "model/spelling.hpp"

namespace textune {
namespace {

constexpr double absent = std::numeric_limits<double>::quiet_NaN();

/// What the rows below read.
struct QuantitySource {
  const Problem& problem;
  const Image& image;
  const Sampler& sampler;
  const DeviceInfo* device;
};

template <class Value>
double as_quantity(const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    return number_for_name(name_of(value));
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return static_cast<double>(value);
  } else if constexpr (std::is_same_v<Value, Format>) {
    return number_for_name(to_string(value));
  } else if constexpr (std::is_same_v<Value, std::string>) {
    return number_for_name(value);
  } else {
    return value ? static_cast<double>(*value) : absent;
  }
}

/// In floating point, since a constraint runs before sizes are checked for overflow.
double texel_count(const Image& image) {
  double texels = static_cast<double>(image.layers) * (is_cube(image.type) ? 6 : 1);
  for (const std::int64_t side : image.extent) texels *= static_cast<double>(side);
  return texels;
}

double known_bytes(std::int64_t bytes) { return bytes > 0 ? static_cast<double>(bytes) : absent; }

struct QuantityRow {
  std::string_view name;
  double (*read)(const QuantitySource&);
};

#define QUANTITY(name, value)                                        \
  QuantityRow {                                                      \
    name, [](const QuantitySource& s) { return as_quantity(value); } \
  }
constexpr std::array quantity_rows{
    QUANTITY("type", s.image.type),
    QUANTITY("width", s.image.extent[0]),
    QUANTITY("height", s.image.extent[1]),
    QUANTITY("depth", s.image.extent[2]),
    QUANTITY("layers", s.image.layers),
    QUANTITY("levels", s.image.levels),
    QUANTITY("format", s.image.format),
    QUANTITY("channels", s.image.format.channels),
    QUANTITY("texel_bytes", block_bytes(s.image.format)),
    QUANTITY("texels", texel_count(s.image)),
    QUANTITY("source_bytes", texel_count(s.image) * block_bytes(s.image.format)),
    QUANTITY("row_pitch", s.image.row_pitch),
    QUANTITY("slice_pitch", s.image.slice_pitch),
    QUANTITY("offset", s.image.offset),
    QUANTITY("address", s.sampler.address[0]),
    QUANTITY("address_y", s.sampler.address[1]),
    QUANTITY("address_z", s.sampler.address[2]),
    QUANTITY("filter", s.sampler.filter[0]),
    QUANTITY("filter_y", s.sampler.filter[1]),
    QUANTITY("filter_z", s.sampler.filter[2]),
    QUANTITY("mip_filter", s.sampler.mip_filter),
    QUANTITY("normalized", s.sampler.normalized),
    QUANTITY("centre", s.sampler.centre),
    QUANTITY("anisotropy", s.sampler.anisotropy),
    QUANTITY("lod_bias", s.sampler.lod_bias),
    QUANTITY("min_lod", s.sampler.min_lod),
    QUANTITY("max_lod", s.sampler.max_lod),
    QUANTITY("seamless", s.sampler.seamless),
    QUANTITY("skip_zero_weights", s.sampler.skip_zero_weights),
    QUANTITY("pattern", s.problem.pattern.name),
    QUANTITY("max_error", s.problem.max_error),
    QUANTITY("reuse", s.problem.reuse),
    QUANTITY("source", s.problem.source),
    QUANTITY("cache", s.problem.cache),
    QUANTITY("fixed_sizes", s.problem.fixed_sizes),
    QUANTITY("seed", s.problem.seed),
    QUANTITY("gpu", s.device != nullptr && s.device->kind == DeviceKind::gpu),
    QUANTITY("l2_bytes", known_bytes(s.device != nullptr ? s.device->l2_bytes : 0)),
    QUANTITY("memory_bytes", known_bytes(s.device != nullptr ? s.device->limits.memory_bytes : 0)),
};
#undef QUANTITY

Quantity parameter_quantity(const std::string& name) {
  return [name](const Problem& problem, const DeviceInfo* /*device*/) {
    const auto found = problem.pattern.parameters.find(name);
    if (found == problem.pattern.parameters.end()) return absent;
    if (const auto* number = std::get_if<double>(&found->second)) return *number;
    return number_for_name(std::get<std::string>(found->second));
  };
}

std::vector<const PatternParameter*> comparable_parameters() {
  using enum PatternParameter::Kind;
  std::vector<const PatternParameter*> found;
  for (const PatternKind& pattern : pattern_kinds()) {
    for (const PatternParameter& parameter : pattern.parameters) {
      if (parameter.kind != numbers && parameter.kind != file) found.push_back(&parameter);
    }
  }
  return found;
}

}  // namespace

Quantity find_quantity(std::string_view name) {
  if (same_name(name, "pattern.name")) name = "pattern";
  for (const std::string_view section : {"image.", "sampler.", "pattern."}) {
    if (same_name(name.substr(0, section.size()), section)) name.remove_prefix(section.size());
  }
  for (const QuantityRow& row : quantity_rows) {
    if (!same_name(row.name, name)) continue;
    return [read = row.read](const Problem& problem, const DeviceInfo* device) {
      const Input& input = problem.inputs.front();
      return read({problem, input.image, input.sampler, device});
    };
  }
  for (const PatternParameter* parameter : comparable_parameters()) {
    if (same_name(parameter->name, name)) return parameter_quantity(parameter->name);
  }
  return {};
}

std::vector<std::string_view> quantity_names() {
  std::vector<std::string_view> names(quantity_rows.size());
  std::ranges::transform(quantity_rows, names.begin(), &QuantityRow::name);
  for (const PatternParameter* parameter : comparable_parameters()) {
    if (std::ranges::count(names, parameter->name) == 0) names.emplace_back(parameter->name);
  }
  return names;
}

double number_for_name(std::string_view name) {
  return static_cast<double>(Fingerprint().add(name).value() >> 16);
}

std::vector<std::string_view> value_names() {
  std::vector<std::string_view> names;
  const auto add = [&](const auto& more) {
    for (const std::string_view name : more) names.push_back(name);
  };
  add(names_of(ImageType{}));
  add(names_of(Scalar{}));
  add(names_of(Address{}));
  add(names_of(Filter{}));
  add(names_of(Source{}));
  add(names_of(Cache{}));
  for (const PatternKind& pattern : pattern_kinds()) names.emplace_back(pattern.name);
  for (const PatternParameter* parameter : comparable_parameters()) add(parameter->choices);
  return names;
}

}  // namespace textune
