#include "model/pattern_geometry.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "model/pattern_shapes.hpp"

namespace textune {
namespace {

/// The result is exact at right angles, so that a quarter turn lands on texel centres.
double cosine_of_degrees(double degrees) {
  const double cosine = std::cos(degrees * std::numbers::pi / 180);
  return std::fmod(degrees, 90) == 0 ? std::round(cosine) : cosine;
}

/// The inverse of a scaling with an offset.
Transform inverse_of_scaling(Transform convention) {
  for (int axis = 0; axis < 3; ++axis) {
    auto& row = convention.rows[axis];
    row[3] /= -row[axis];
    row[axis] = 1 / row[axis];
  }
  return convention;
}

/// Expands the user's matrix of `axes` or `axes` + 1 rows to 4 x 4. The other axes pass through.
Transform embedded(const std::vector<double>& numbers, std::size_t axes) {
  Transform transform;
  const auto place = [&](std::size_t index) { return index == axes ? 3 : index; };
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    transform.rows[place(i / (axes + 1))][place(i % (axes + 1))] = numbers[i];
  }
  return transform;
}

}  // namespace

Transform operator*(const Transform& after, const Transform& before) {
  Transform product;
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) {
      double sum = 0;
      for (int k = 0; k < 4; ++k) sum += after.rows[row][k] * before.rows[k][column];
      product.rows[row][column] = sum;
    }
  }
  return product;
}

Point operator*(const Transform& transform, const Point& point) {
  const auto dot = [&](int index) {
    const auto& row = transform.rows[index];
    return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
  };
  return {dot(0) / dot(3), dot(1) / dot(3), dot(2) / dot(3)};
}

Transform translation(const Point& offset) {
  Transform transform;
  for (int axis = 0; axis < 3; ++axis) transform.rows[axis][3] = offset[axis];
  return transform;
}

Transform scaling(const Point& factors) {
  Transform transform;
  for (int axis = 0; axis < 3; ++axis) transform.rows[axis][axis] = factors[axis];
  return transform;
}

Transform rotation(const Point& axis, double degrees) {
  const double length = std::hypot(axis[0], axis[1], axis[2]);
  const double cosine = cosine_of_degrees(degrees);
  const double sine = cosine_of_degrees(90 - degrees);
  Transform transform;
  for (int row = 0; row < 3; ++row) {
    const int next = (row + 1) % 3;
    const int last = (row + 2) % 3;
    const double along = axis[row] * (1 - cosine) / (length * length);
    transform.rows[row][row] = axis[row] == length ? 1 : along * axis[row] + cosine;
    transform.rows[row][next] = along * axis[next] - sine * axis[last] / length;
    transform.rows[row][last] = along * axis[last] + sine * axis[next] / length;
  }
  return transform;
}

Point centre_of(const Extent& box) {
  Point centre{};
  for (int axis = 0; axis < 3; ++axis) centre[axis] = static_cast<double>(box[axis]) / 2;
  return centre;
}

Transform index_to_centre() { return translation({0.5, 0.5, 0.5}); }

Transform texels_to_sampler(const Sampler& sampler, const Extent& box, int axes) {
  Transform transform;
  for (int axis = 0; axis < axes; ++axis) {
    const double unit = sampler.normalized ? 1 / static_cast<double>(box[axis]) : 1;
    transform.rows[axis][axis] = unit;
    transform.rows[axis][3] = (sampler.centre - 0.5) * unit;
  }
  return transform;
}

Transform texels_to_sampler(const Input& input) {
  return texels_to_sampler(input.sampler, input.image.extent, dimensions(input.image.type));
}

Transform from_map_units(const Problem& problem) {
  if (!uses_grid_sample_units(problem.pattern)) return {};
  const Input& input = problem.inputs.front();
  // -1 and 1 are the image's edges or, where aligned, the centres of its first and last texels.
  const double inset = problem.pattern.text("units") == "grid_sample_aligned" ? 0.5 : 0;
  const Point centre = centre_of(input.image.extent);
  return texels_to_sampler(input) * translation(centre) *
         scaling({centre[0] - inset, centre[1] - inset, centre[2] - inset});
}

Transform resizing(const Problem& problem) {
  const Image& image = problem.inputs.front().image;
  Point factors{1, 1, 1};
  for (int axis = 0; axis < dimensions(image.type); ++axis) {
    factors[axis] =
        static_cast<double>(image.extent[axis]) / static_cast<double>(problem.output.box[axis]);
  }
  return scaling(factors);
}

Transform centred(const Problem& problem, const Transform& about_centres) {
  const Image& image = problem.inputs.front().image;
  Point from = centre_of(problem.output.box);
  for (double& coordinate : from) coordinate = -coordinate;
  Transform transform = translation(centre_of(image.extent)) * about_centres * translation(from);
  if (image.type != ImageType::d3) transform.rows[2] = Transform{}.rows[2];
  return transform;
}

Point shift_of(const Problem& problem) {
  const std::vector<double> given = problem.pattern.numbers("shift");
  const auto axes = static_cast<std::size_t>(dimensions(problem.inputs.front().image.type));
  Point shift{};
  for (std::size_t axis = 0; axis < axes; ++axis) {
    if (given.size() == 1) shift[axis] = given[0];
    if (axis < given.size()) shift[axis] = given[axis];
  }
  return shift;
}

Transform warp_transform(const Problem& problem) {
  const Pattern& pattern = problem.pattern;
  const Input& input = problem.inputs.front();
  const ImageType type = input.image.type;
  const int axes = dimensions(type);
  if (const auto matrix = pattern.numbers("matrix"); !matrix.empty()) {
    if (is_cube(type)) return resizing(problem);
    return inverse_of_scaling(texels_to_sampler(input)) * embedded(matrix, axes) *
           texels_to_sampler(input.sampler, problem.output.box, axes);
  }
  Point axis{0, 0, 1};
  if (type == ImageType::d3) std::copy_n(pattern.numbers("axis").begin(), 3, axis.begin());
  // A cube's directions turn, and its faces stay as they are.
  const Transform turn = rotation(axis, is_cube(type) ? 0 : pattern.number("angle"));
  const double scale = pattern.number("scale");
  return centred(problem, translation(shift_of(problem)) * scaling({scale, scale, scale}) * turn);
}

}  // namespace textune
