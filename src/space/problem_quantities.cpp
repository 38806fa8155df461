#include "space/problem_quantities.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <tuple>

#include "model/fingerprint.hpp"
#include "model/spelling.hpp"
#include "space/setting_key.hpp"

namespace textune {
namespace {

constexpr double absent = std::numeric_limits<double>::quiet_NaN();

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

double texel_bytes_of(const Image& image) {
  return block_bytes(image.format) / std::pow(traits(image.format.scalar).block_side(), 2);
}
double dense_bytes_of(const Image& image) { return texel_count(image) * texel_bytes_of(image); }

double known_bytes(std::int64_t bytes) { return bytes > 0 ? static_cast<double>(bytes) : absent; }

struct NamedQuantity {
  std::string name;
  Quantity read;
};

/// A constraint sees the image and the sampler of the first input.
template <class Owner>
const Owner& part_of(const Problem& problem) {
  const Input& input = problem.inputs.front();
  return std::get<const Owner&>(std::tie(problem, input.image, input.sampler));
}

/// `read` is a member of `Owner`, or a function of one.
template <class Owner, class Read>
NamedQuantity quantity_of(std::string_view name, Read read) {
  return {std::string(name), [read](const Problem& problem, const DeviceInfo* /*device*/) {
            return as_quantity(std::invoke(read, part_of<Owner>(problem)));
          }};
}

/// A setting with a mode for each axis makes three variables, and a colour or a variant makes none.
template <class Owner>
void add_setting_quantities(std::vector<NamedQuantity>& all) {
  for_each_member<Owner>([&]<class Value>(Key key, Value Owner::*member) {
    if (!key.row().in_constraints) return;
    const std::string name(key.row().name);
    if constexpr (is_axis_modes<Value>) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        all.push_back(
            quantity_of<Owner>(name + std::array{"", "_y", "_z"}[axis],
                               [=](const Owner& owner) { return (owner.*member)[axis]; }));
      }
    } else if constexpr (!std::is_same_v<Value, BorderColour> &&
                         !std::is_same_v<Value, std::optional<Pins>>) {
      all.push_back(quantity_of<Owner>(name, member));
    }
  });
}

std::vector<NamedQuantity> shape_quantities() {
  return {
      quantity_of<Image>("type", &Image::type),
      quantity_of<Image>("width", [](const Image& image) { return image.extent[0]; }),
      quantity_of<Image>("height", [](const Image& image) { return image.extent[1]; }),
      quantity_of<Image>("depth", [](const Image& image) { return image.extent[2]; }),
      quantity_of<Image>("layers", &Image::layers),
      quantity_of<Image>("levels", &Image::levels),
      quantity_of<Image>("format", &Image::format),
      quantity_of<Image>("channels", [](const Image& image) { return image.format.channels; }),
      quantity_of<Image>("texel_bytes", texel_bytes_of),
      quantity_of<Image>("texels", texel_count),
      quantity_of<Image>("source_bytes", dense_bytes_of),
  };
}

double device_is_gpu(const Problem& /*problem*/, const DeviceInfo* device) {
  return as_quantity(device != nullptr && device->kind == DeviceKind::gpu);
}
double device_l2_bytes(const Problem& /*problem*/, const DeviceInfo* device) {
  return known_bytes(device != nullptr ? device->l2_bytes : 0);
}
double device_memory_bytes(const Problem& /*problem*/, const DeviceInfo* device) {
  return known_bytes(device != nullptr ? device->limits.memory_bytes : 0);
}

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

std::vector<NamedQuantity> all_quantities() {
  std::vector<NamedQuantity> all = shape_quantities();
  add_setting_quantities<Image>(all);
  add_setting_quantities<Sampler>(all);
  all.push_back(quantity_of<Sampler>("skip_zero_weights", &Sampler::skip_zero_weights));
  all.push_back(quantity_of<Problem>("pattern", [](const Problem& p) { return p.pattern.name; }));
  add_setting_quantities<Problem>(all);
  all.push_back({"gpu", device_is_gpu});
  all.push_back({"l2_bytes", device_l2_bytes});
  all.push_back({"memory_bytes", device_memory_bytes});
  for (const PatternParameter* parameter : comparable_parameters()) {
    if (std::ranges::count(all, parameter->name, &NamedQuantity::name) > 0) continue;
    all.push_back({parameter->name, parameter_quantity(parameter->name)});
  }
  return all;
}

const std::vector<NamedQuantity>& named_quantities() {
  static const std::vector<NamedQuantity> all = all_quantities();
  return all;
}

}  // namespace

Quantity find_quantity(std::string_view name) {
  if (same_name(name, "pattern.name")) name = "pattern";
  for (const std::string_view section : {"image.", "sampler.", "pattern."}) {
    if (same_name(name.substr(0, section.size()), section)) name.remove_prefix(section.size());
  }
  for (const NamedQuantity& quantity : named_quantities()) {
    if (same_name(quantity.name, name)) return quantity.read;
  }
  return {};
}

std::vector<std::string_view> quantity_names() {
  std::vector<std::string_view> names;
  for (const NamedQuantity& quantity : named_quantities()) names.emplace_back(quantity.name);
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
  const auto add_choices = [&](Key key, auto /*member*/) {
    for (const std::string_view name : key.row().choices) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  };
  for_each_member<Image>(add_choices);
  for_each_member<Sampler>(add_choices);
  for_each_member<Problem>(add_choices);
  for (const PatternKind& pattern : pattern_kinds()) names.emplace_back(pattern.name);
  for (const PatternParameter* parameter : comparable_parameters()) add(parameter->choices);
  return names;
}

}  // namespace textune
