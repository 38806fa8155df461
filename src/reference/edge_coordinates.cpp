#include <algorithm>
#include <cmath>
#include <numbers>

#include "reference/cube_faces.hpp"
#include "reference/float32.hpp"
#include "reference/judge.hpp"
#include "reference/seeded_draws.hpp"

namespace textune {
namespace {

/// Draws fetches in texels, and states them in the sampler's convention.
class EdgeDrawer {
 public:
  EdgeDrawer(const Image& image, const Sampler& sampler, LevelFrom level_from, std::uint64_t seed)
      : image_(image), sampler_(sampler), level_from_(level_from), draws_(seed) {}

  /// With `inside`, the fetch lies well within the slice, so that the slice's texels decide it.
  Coordinate draw(int level, std::int64_t slice, bool inside) {
    const Extent box = level_box(image_, level);
    Triple share{};  // The position is a share of the image's size.
    for (int axis = 0; axis < dimensions(image_.type); ++axis) {
      const auto size = static_cast<double>(box[axis]);
      const double in_slice = static_cast<double>(slice) + draws_.between(0.3, 0.7);
      share[axis] = (!inside     ? position(size)
                     : axis == 2 ? in_slice
                                 : draws_.between(0, size)) /
                    size;
    }
    Coordinate coordinate{.level_from = level_from_};
    if (has_layers(image_.type)) {
      coordinate.layer = static_cast<int>(is_cube(image_.type) ? slice / 6 : slice);
      if (!inside && draws_.below(16) == 0) {
        coordinate.layer = draws_.below(2) == 0 ? -1 : static_cast<int>(image_.layers);
      }
    }
    const double lod = level + (inside ? 0 : lod_offset()) - sampler_.lod_bias;
    if (level_from_ == LevelFrom::lod) coordinate.lod = lod;
    if (level_from_ == LevelFrom::gradients) draw_gradients(std::clamp(lod, -20., 20.), coordinate);
    if (is_cube(image_.type)) {
      aim(share, static_cast<int>(slice % 6), coordinate);
    } else {
      place(share, coordinate);
    }
    return rounded_to_float32(coordinate);
  }

  Coordinate draw_anywhere(int level) {
    return draw(level, draws_.below(level_box(image_, level)[2]), false);
  }

 private:
  /// Draws a position, mostly near an edge or a seam. Some lie on a quarter texel, where ties are,
  /// and the rest between, where weights are rounded.
  double position(double size) {
    const double edge = draws_.below(2) == 0 ? 0 : size;
    const double period = size * static_cast<double>(draws_.below(6) - 2);
    switch (draws_.below(8)) {
      case 0:
        return edge + static_cast<double>(draws_.below(17) - 8) / 4;
      case 1:
      case 2:
        return edge + draws_.between(-2.5, 2.5);
      case 3:
        return period + draws_.between(-2.5, 2.5);
      case 4:
        return draws_.between(-2 * size, 3 * size);
      default:
        return draws_.between(0, size);
    }
  }

  double lod_offset() {
    const std::int64_t kind = draws_.below(8);
    return kind == 0 ? 0 : kind == 1 ? 0.5 : draws_.between(-1.25, 1.25);
  }

  /// Draws an ellipse in level-0 texels, and gives it as two gradients that need not be its axes.
  void draw_gradients(double lod, Coordinate& coordinate) {
    const double ratio = draws_.below(4) == 0 ? 1 : draws_.between(1, sampler_.anisotropy + 2);
    const double major = std::exp2(lod) * std::min<double>(ratio, sampler_.anisotropy);
    const double angle = draws_.between(0, 2 * std::numbers::pi);
    const double tilt = image_.type == ImageType::d3 ? draws_.between(-1.5, 1.5) : 0;
    const double turn = draws_.below(2) == 0 ? 0 : draws_.between(0, std::numbers::pi);
    const Triple along{std::cos(angle) * std::cos(tilt), std::sin(angle) * std::cos(tilt),
                       std::sin(tilt)};
    const Triple across{-std::sin(angle) / ratio, std::cos(angle) / ratio, 0};
    for (int axis = 0; axis < dimensions(image_.type); ++axis) {
      coordinate.dx[axis] = major * (along[axis] * std::cos(turn) - across[axis] * std::sin(turn));
      coordinate.dy[axis] = major * (along[axis] * std::sin(turn) + across[axis] * std::cos(turn));
    }
  }

  void place(const Triple& share, Coordinate& coordinate) const {
    for (int axis = 0; axis < dimensions(image_.type); ++axis) {
      const auto size = static_cast<double>(image_.extent[axis]);
      const double unit = sampler_.normalized ? size : 1;
      coordinate.at[axis] = (share[axis] * size - 0.5 + sampler_.centre) / unit;
      coordinate.dx[axis] /= unit;
      coordinate.dy[axis] /= unit;
    }
  }

  /// Turns a position on a face into a direction of random length. The gradients get a part along
  /// the direction, which a correct fetch ignores.
  void aim(const Triple& share, int face, Coordinate& coordinate) {
    const double length = draws_.below(2) == 0 ? 1 : draws_.between(0.25, 4);
    const Triple direction = cube_direction(face, 2 * share[0] - 1, 2 * share[1] - 1);
    const Triple centre = cube_direction(face, 0, 0);
    const double texel = 2 / static_cast<double>(image_.extent[0]);
    for (Triple* gradient : {&coordinate.dx, &coordinate.dy}) {
      const Triple step = cube_direction(face, (*gradient)[0] * texel, (*gradient)[1] * texel);
      const double outward = (*gradient)[0] * texel * draws_.between(-1, 1);
      for (int axis = 0; axis < 3; ++axis) {
        (*gradient)[axis] = length * (step[axis] - centre[axis] + outward * direction[axis]);
      }
    }
    for (int axis = 0; axis < 3; ++axis) coordinate.at[axis] = length * direction[axis];
  }

  const Image& image_;
  const Sampler& sampler_;
  LevelFrom level_from_;
  SeededDraws draws_;
};

}  // namespace

std::vector<Coordinate> edge_coordinates(const Image& image, const Sampler& sampler,
                                         LevelFrom level_from, std::uint64_t seed) {
  constexpr int around_edges = 1024;
  constexpr std::int64_t most_slices = 4096;
  const int levels = level_from == LevelFrom::base ? 1 : image.levels;
  EdgeDrawer drawer(image, sampler, level_from, seed);
  std::vector<Coordinate> coordinates;
  coordinates.reserve(around_edges);
  for (int n = 0; n < around_edges; ++n) coordinates.push_back(drawer.draw_anywhere(n % levels));
  for (int level = 0; level < levels; ++level) {
    const std::int64_t slices = level_box(image, level)[2];
    const std::int64_t count = std::min(slices, level == 0 ? most_slices : most_slices / levels);
    for (std::int64_t n = 0; n < count; ++n) {
      const std::int64_t slice = count == 1 ? 0 : n * (slices - 1) / (count - 1);
      coordinates.push_back(drawer.draw(level, slice, true));
    }
  }
  return coordinates;
}

}  // namespace textune
