#include "space/problem_meaning.hpp"

#include <algorithm>
#include <cmath>

#include "model/fingerprint.hpp"
#include "space/setting_key.hpp"

namespace textune {
namespace {

/// Most settings have their defaults, and comparing is far cheaper than hashing.
template <class Owner>
void add_changed_settings(Fingerprint& print, const Owner& owner) {
  for_each_changed(owner, [&](Key key, const auto& value) { print.add(key.index(), value); });
}

}  // namespace

void repeat_last_axis(Sampler& sampler, ImageType type) {
  for (int axis = dimensions(type); axis < 3; ++axis) {
    sampler.address[axis] = sampler.address[axis - 1];
    sampler.filter[axis] = sampler.filter[axis - 1];
  }
}

Sampler effective_sampler(const Problem& problem, const Input& input) {
  const Sampler plain;
  const Image& image = input.image;
  Sampler sampler = input.sampler;
  repeat_last_axis(sampler, image.type);
  for_each_member<Sampler>([&](Key key, auto member) {
    const auto matters = key.row().matters;
    if (matters == nullptr || sampler.*member == plain.*member) return;
    if (!matters(problem, input)) sampler.*member = plain.*member;
  });
  if (sampler.seamless) sampler.address = plain.address;
  const bool bordered = std::ranges::count(sampler.address, Address::border) > 0;
  for (int channel = bordered ? image.format.channels : 0; channel < 4; ++channel) {
    sampler.border[channel] = 0;
  }
  return sampler;
}

bool has_non_finite_border(const Input& input) {
  const Sampler& sampler = input.sampler;
  const auto axes = std::span(sampler.address).first(dimensions(input.image.type));
  const auto colour = std::span(sampler.border).first(std::min(input.image.format.channels, 4));
  return std::ranges::count(axes, Address::border) > 0 &&
         !(sampler.seamless && is_cube(input.image.type)) &&
         !std::ranges::all_of(colour, [](double value) { return std::isfinite(value); });
}

bool can_read_non_finite(const Input& input) {
  return input.has_holes || has_non_finite_border(input);
}

std::uint64_t meaning_fingerprint(const Problem& problem) {
  Fingerprint print;
  for (const Input& input : problem.inputs) {
    const Image& image = input.image;
    print.add(input.name, input.data, image.type, image.extent, image.layers, image.levels,
              image.format.scalar, image.format.channels, image.strides, image.layout,
              input.channel_axis);
    add_changed_settings(print, image);
    add_changed_settings(print, effective_sampler(problem, input));
    print.add(input.sampler.skip_zero_weights);
  }
  if (problem.kernel) {
    print.add(kernel_id(*problem.kernel), problem.kernel->file);
  } else {
    print.add(problem.pattern.name);
    for (const auto& [name, value] : problem.pattern.parameters) print.add(value);
  }
  print.add(problem.output.box, problem.output.format.scalar, problem.output.format.channels);
  add_changed_settings(print, problem);
  return print.value();
}

}  // namespace textune
