#include "spec/problem_rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "data/input_file.hpp"
#include "data/kernel_buffers.hpp"
#include "model/checked_size.hpp"
#include "model/source_layout.hpp"
#include "space/problem_meaning.hpp"
#include "spec/input_outline.hpp"
#include "spec/problem_outline.hpp"

namespace textune {
namespace {

/// No device has this much, so it is the limit where none is named.
constexpr std::int64_t max_problem_bytes = std::int64_t{1} << 40;

constexpr std::array<Key, 3> side_keys{"image.width", "image.height", "image.depth"};

void check_sides(const Blame& blame, const Image& image) {
  const Extent sides = given_sides(blame.given);
  const std::string_view type = name_of(image.type);
  const int axes = dimensions(image.type);
  const bool partly_given = sides != Extent{} && !blame.given["data"] &&
                            !blame.given["image.layout"] && !is_cube(image.type) &&
                            !blame.given.find<std::int64_t>("image.extent");
  for (int axis = 0; axis < 3; ++axis) {
    const Key key = blame.given[side_keys[axis]] ? side_keys[axis] : "image.extent";
    const std::string_view side = side_keys[axis].row().name;
    if (axis >= axes && sides[axis] > 1) {
      blame(key, fmt::format("a {} image has no {}, so the limit is 1, not {}; {}", type, side,
                             sides[axis],
                             has_layers(image.type) ? "give the count of layers as image.layers"
                                                    : "leave it out, or change image.type"));
    }
    if (axis < axes && sides[axis] == 0 && partly_given) {
      blame(key, fmt::format("a {} image needs a {}; give {} sides, or one bare number for all",
                             type, side, axes));
    }
  }
  if (is_cube(image.type) && image.extent[0] != image.extent[1]) {
    blame("image.extent", fmt::format("a cube's faces are square, not {}x{}; give equal sides",
                                      image.extent[0], image.extent[1]));
  }
}

void check_unused_fields(const Blame& blame, const Image& image) {
  const std::string_view type = name_of(image.type);
  if (image.layers > 1 && !has_layers(image.type)) {
    blame("image.layers",
          fmt::format("a {} image has no layers, so the limit is 1, not {}; leave it "
                      "out, or use 1d_array, 2d_array or cube_array",
                      type, image.layers));
  }
  if (traits(image.format.scalar).is_compressed() && dimensions(image.type) == 1) {
    blame(
        "image.format",
        fmt::format("a block of {} is 4x4 texels, so no API has a {} image of it; use a 2d image, "
                    "or a format such as unorm8x4",
                    to_string(image.format), type));
  }
  if (image.row_pitch != 0 && dimensions(image.type) == 1 && !has_layers(image.type)) {
    blame("image.row_pitch",
          fmt::format("{} is not used by a {} image, which has no rows; leave it out",
                      image.row_pitch, type));
  }
}

void check_levels(const Blame& blame, const Image& image) {
  if (image.levels > 1 && image.type == ImageType::d1_buffer) {
    blame("image.levels", fmt::format("a 1d_buffer has no mip levels, so the limit is 1, not {}; "
                                      "leave it out, or use 1d",
                                      image.levels));
  }
  if (const int most = full_levels(image.extent); image.levels > most) {
    blame(
        "image.levels",
        fmt::format("{} is over the limit of {} for a longest side of {}; give fewer, or \"full\"",
                    image.levels, most, std::ranges::max(image.extent)));
  }
}

void check_read_flags(const Blame& blame, Format format) {
  const ScalarTraits& type = traits(format.scalar);
  const Settings& given = blame.given;
  if (given.get("sampler.srgb", false) && !is_srgb(format.scalar)) {
    blame("sampler.srgb",
          fmt::format("only unsigned 8-bit channels are sRGB, not {}; leave it out, or "
                      "use unorm8",
                      to_string(format)));
  }
  if (!given["sampler.read_as_integer"] || type.kind == ChannelKind::floating) return;
  if (given["sampler.read_as_integer"]->as<bool>() != type.normalized) return;
  blame("sampler.read_as_integer",
        fmt::format(fmt::runtime(type.normalized
                                     ? "{} is only read as floats; leave the flag out"
                                     : "32-bit integers such as {} are never read as normalised "
                                       "floats; leave the flag out, or use 8 or 16 bits"),
                    to_string(format)));
}

void check_sampler(const Blame& blame, const Input& input) {
  const int axes = dimensions(input.image.type);
  for (const Key key : {Key("sampler.address"), Key("sampler.filter")}) {
    const auto* modes = blame.given.find<std::vector<std::int64_t>>(key);
    if (modes == nullptr || modes->size() == 1 || std::ssize(*modes) >= axes) continue;
    blame(key, fmt::format("{} modes for the {} axes of a {} image; give one, or one an axis",
                           modes->size(), axes, name_of(input.image.type)));
  }
  if (has_non_finite_border(input) &&
      traits(input.image.format.scalar).kind != ChannelKind::floating) {
    blame("sampler.border",
          fmt::format("a texel of {} can't be NaN or infinite, so its border can't either; give "
                      "a number, or use a float format such as {}",
                      to_string(input.image.format),
                      to_string(Format{Scalar::f32, input.image.format.channels})));
  }
  if (input.sampler.min_lod > input.sampler.max_lod) {
    blame(blame.given["sampler.min_lod"] ? Key("sampler.min_lod") : Key("sampler.max_lod"),
          fmt::format("min_lod {} is above max_lod {}; swap them", input.sampler.min_lod,
                      input.sampler.max_lod));
  }
}

/// In floating point, so that it can be compared with the limits before it can overflow.
double box_bytes(const Extent& box, Format format) {
  double bytes = block_bytes(format);
  for (const std::int64_t side : box) bytes *= static_cast<double>(side);
  bytes /= traits(format.scalar).block_side() * traits(format.scalar).block_side();
  return bytes;
}

void check_addressable(const Blame& blame, Key key, const Extent& box, Format format) {
  if (box_bytes(box, format) <= static_cast<double>(max_size_bytes)) return;
  blame(key, fmt::format("{} texels of {} take {:.3g} bytes, which overflows the limit of 2^60 for "
                         "64-bit addresses; make it smaller",
                         fmt::join(box, "x"), to_string(format), box_bytes(box, format)));
}

bool knows_memory(const DeviceInfo* device) {
  return device != nullptr && device->limits.memory_bytes > 0;
}

double memory_limit_bytes(const DeviceInfo* device) {
  return static_cast<double>(knows_memory(device) ? device->limits.memory_bytes
                                                  : max_problem_bytes);
}

}  // namespace

void Blame::operator()(Key key, std::string_view why) const {
  if (given[key] != nullptr) given[key]->field.fail(why);
  throw InputError(fmt::format("{}: {}: {}", spec_name, key.row().path, why));
}

void check_input(const Blame& blame, const Input& input) {
  check_sides(blame, input.image);
  check_unused_fields(blame, input.image);
  check_levels(blame, input.image);
  check_read_flags(blame, input.image.format);
  check_sampler(blame, input);
  check_addressable(blame, "image.extent", level_box(input.image), input.image.format);
}

void check_work(const Blame& blame, const Draft& draft, const Problem& problem) {
  if (problem.kernel && (blame.given["pattern.name"] || !draft.parameters.empty())) {
    blame("kernel", "takes the place of the pattern, and the spec has both; keep one");
  }
  const PatternKind& pattern = *find_pattern(problem.pattern.name);
  for (const Setting* given : draft.parameters) {
    const PatternParameter* parameter = find_parameter(pattern, given->field.key);
    if (parameter == nullptr) continue;
    if (parameter->kind == PatternParameter::Kind::number) {
      std::ignore = given->field.number(parameter->lowest, parameter->highest);
    } else if (parameter->kind == PatternParameter::Kind::integer) {
      std::ignore = given->field.integer(static_cast<std::int64_t>(parameter->lowest),
                                         static_cast<std::int64_t>(parameter->highest));
    }
  }
}

void check_sizes(const Blame& blame, const Problem& problem, const DeviceInfo* device) {
  const Output& output = problem.output;
  const Image& first = problem.inputs.front().image;
  if (traits(output.format.scalar).is_encoded()) {
    blame("output.format",
          fmt::format("{} can only be read; use a type such as {}", to_string(output.format),
                      name_of(decoded_scalar(output.format.scalar))));
  }
  const int channels = format_of(output.format.scalar, output.format.channels).channels;
  if (channels != first.format.channels) {
    blame(
        "output.format",
        fmt::format("has {} channels, but the image's {} has {}; name the type alone, such as f32",
                    channels, to_string(first.format), first.format.channels));
  }
  check_addressable(blame, "output.extent", output.box, output.format);

  double source_bytes = 0;
  for (const Input& input : problem.inputs) {
    const auto layout =
        with_error_prefix(blame.spec_name, [&] { return source_layout(input.image); });
    source_bytes += static_cast<double>(layout.size_bytes);
  }
  const double output_bytes = box_bytes(output.box, output.format);
  const double limit = memory_limit_bytes(device);
  if (source_bytes + output_bytes <= limit) return;
  const bool for_output = blame.given["output.extent"] && output_bytes > source_bytes;
  constexpr double mib = 1 << 20;
  blame(for_output ? Key("output.extent") : Key("image.extent"),
        fmt::format("{} needs {:.0f} MiB of memory ({:.0f} for the source and {:.0f} for the "
                    "output), over the limit of {:.0f} MiB{}; use a smaller extent or format",
                    fmt::join(for_output ? output.box : level_box(first), "x"),
                    (source_bytes + output_bytes) / mib, source_bytes / mib, output_bytes / mib,
                    limit / mib, knows_memory(device) ? " on " + device->name : ""));
}

void check_kernel_buffers(const Problem& problem, const DeviceInfo* device) {
  if (!problem.kernel) return;
  double total_bytes = 0;
  double constant_bytes = 0;
  for (const KernelArgument* leaf : problem.kernel->leaves()) {
    const KernelArgument& argument = *leaf;
    if (!argument.has_contents()) continue;
    const double bytes = box_bytes({buffer_elements(problem, argument), 1, 1}, argument.format);
    const auto check_fits = [&](double sum, double limit, std::string_view memory) {
      if (limit == 0 || sum <= limit) return;
      throw InputError(
          fmt::format("kernel.arguments.{}: with it the buffers need {:.0f} bytes of {} memory, "
                      "over the limit of {:.0f}; use a smaller count{}",
                      argument.name, sum, memory, limit,
                      argument.kind == ArgumentKind::constant ? ", or the kind in" : ""));
    };
    total_bytes += bytes;
    check_fits(total_bytes, memory_limit_bytes(device), "device");
    if (argument.kind != ArgumentKind::constant || device == nullptr) continue;
    constant_bytes += bytes;
    check_fits(constant_bytes, static_cast<double>(device->limits.constant_bytes), "constant");
  }
}

}  // namespace textune
