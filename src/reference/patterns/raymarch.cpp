#include <algorithm>
#include <cmath>
#include <numbers>

#include "reference/patterns/pattern_parts.hpp"

namespace textune {
namespace {

/// Holds the values of the `Pattern` struct in the raymarch kernel.
struct RayCamera {
  Matrix to_plane;
  std::array<float, 3> forward{};
  float spread = 0;
  std::array<float, 3> half{};
  std::array<AxisMap, 3> to_sampler;
  float step = 0;
  float max_steps = 0;
  float weight = 0;
};

/// The camera's axes: right, down and forward.
std::array<Point, 3> view_basis(const std::string& view) {
  if (view == "x") return {{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}};
  if (view == "y") return {{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}};
  if (view == "z") return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const double a = 1 / std::sqrt(2);
  const double b = 1 / std::sqrt(6);
  const double c = 1 / std::sqrt(3);
  return {{{a, -a, 0}, {b, b, -2 * b}, {c, c, c}}};
}

RayCamera ray_camera(const Problem& problem) {
  const Pattern& pattern = problem.pattern;
  const Input& input = problem.inputs.front();
  const std::array<Point, 3> basis = view_basis(pattern.text("view"));
  const Point half = centre_of(input.image.extent);
  const Point pixels = centre_of(problem.output.box);
  const double radius = std::hypot(half[0], half[1], half[2]);

  // The picture just holds the volume's outline, as parallel rays would see it.
  Point outline{};
  Transform to_plane = scaling({0, 0, 0});
  for (int side = 0; side < 2; ++side) {
    for (int axis = 0; axis < 3; ++axis) outline[side] += std::abs(basis[side][axis]) * half[axis];
    for (int axis = 0; axis < 3; ++axis) {
      to_plane.rows[axis][side] = basis[side][axis] * outline[side] / pixels[side];
      to_plane.rows[axis][3] -= basis[side][axis] * outline[side];
    }
  }
  const double tangent = std::tan(pattern.number("fov") * std::numbers::pi / 360);
  const double step = pattern.number("step");
  const double limit = pattern.number("max_steps");
  RayCamera camera{.to_plane = as_floats(to_plane * index_to_centre()),
                   // However wide the view, the eye stays outside the volume.
                   .spread = static_cast<float>(
                       std::min(tangent / std::max(outline[0], outline[1]), 1 / radius)),
                   .to_sampler = axis_maps(texels_to_sampler(input) * translation(half)),
                   .step = static_cast<float>(step),
                   .max_steps = static_cast<float>(limit > 0 ? limit : 0x1p24),
                   .weight = static_cast<float>(step / (2 * radius))};
  for (int axis = 0; axis < 3; ++axis) {
    camera.forward[axis] = static_cast<float>(basis[2][axis]);
    camera.half[axis] = static_cast<float>(half[axis]);
  }
  return camera;
}

std::vector<PatternField> camera_fields(const RayCamera& camera) {
  std::vector<PatternField> fields;
  const auto for_axes = [](const auto& add) {
    for (int axis = 0; axis < 3; ++axis) add(axis, std::string(1, "xyz"[axis]));
  };
  for_axes([&](int axis, const std::string& name) {
    const MatrixRow& row = camera.to_plane[axis];
    fields.insert(fields.end(),
                  {{name + "x", row.x}, {name + "y", row.y}, {name + "0", row.constant}});
  });
  for_axes([&](int axis, const std::string& name) {
    fields.push_back({"forward_" + name, camera.forward[axis]});
  });
  fields.push_back({"spread", camera.spread});
  for_axes([&](int axis, const std::string& name) {
    fields.push_back({"half_" + name, camera.half[axis]});
  });
  for_axes([&](int axis, const std::string& name) {
    fields.push_back({name + "_unit", camera.to_sampler[axis].unit});
  });
  for_axes([&](int axis, const std::string& name) {
    fields.push_back({"centre_" + name, camera.to_sampler[axis].origin});
  });
  fields.insert(
      fields.end(),
      {{"step", camera.step}, {"max_steps", camera.max_steps}, {"weight", camera.weight}});
  return fields;
}

struct Ray {
  RoundedPoint origin;
  RoundedPoint stride;
  Rounded enter = -1e30F;
  Rounded steps;
};

Ray ray_through(const RayCamera& camera, const Extent& position) {
  Ray ray;
  Rounded square;
  for (int axis = 0; axis < 3; ++axis) {
    ray.origin[axis] = camera.to_plane[axis].of_xy(as_floats(position));
    ray.stride[axis] = ray.origin[axis] * camera.spread + camera.forward[axis];
    square = square + ray.stride[axis] * ray.stride[axis];
  }
  const Rounded to_step = camera.step / square_root(square);
  Rounded leave = 1e30F;
  for (int axis = 0; axis < 3; ++axis) {
    const Rounded stride = ray.stride[axis] = ray.stride[axis] * to_step;
    const Rounded steps_per_texel = Rounded(1.0F) / greater(greater(stride, -stride), 1e-6F);
    const Rounded to_middle = stride.value < 0 ? ray.origin[axis] : -ray.origin[axis];
    ray.enter = greater(ray.enter, (to_middle - camera.half[axis]) * steps_per_texel);
    leave = lesser(leave, (to_middle + camera.half[axis]) * steps_per_texel);
  }
  ray.steps = lesser(leave - ray.enter, camera.max_steps);
  return ray;
}

std::vector<Tap> ray_taps(const RayCamera& camera, const Extent& position) {
  const Ray ray = ray_through(camera, position);
  RoundedPoint first;
  RoundedPoint stride;
  for (int axis = 0; axis < 3; ++axis) {
    const AxisMap& map = camera.to_sampler[axis];
    first[axis] = map(ray.origin[axis] + (ray.enter + 0.5F) * ray.stride[axis]);
    stride[axis] = ray.stride[axis] * map.unit;
  }
  std::vector<Tap> taps;
  for (int index = 0; index < ray.steps.high; ++index) {
    const Rounded n = static_cast<float>(index);
    const RoundedPoint at{n * stride[0] + first[0], n * stride[1] + first[1],
                          n * stride[2] + first[2]};
    const Rounded inside = greater(lesser(ray.steps - n, 1.0F), 0.0F);
    taps.push_back(tap_at(ImageType::d3, at, 0, inside * camera.weight));
  }
  return taps;
}

double mean_steps(const RayCamera& camera, const Extent& box) {
  double steps = 0;
  double rays = 0;
  const std::int64_t every_x = ceil_div(box[0], 128);
  const std::int64_t every_y = ceil_div(box[1], 128);
  for (std::int64_t y = every_y / 2; y < box[1]; y += every_y) {
    for (std::int64_t x = every_x / 2; x < box[0]; x += every_x, ++rays) {
      steps += std::max(std::ceil(ray_through(camera, {x, y, 0}).steps.value), 0.0);
    }
  }
  return steps / rays;
}

}  // namespace

PatternModel raymarch_model(const Problem& problem, const ProblemData& /*data*/) {
  const RayCamera camera = ray_camera(problem);
  return {.fields = camera_fields(camera),
          .fetches_per_output = mean_steps(camera, problem.output.box),
          .taps = [camera](const Extent& position) { return ray_taps(camera, position); }};
}

}  // namespace textune
