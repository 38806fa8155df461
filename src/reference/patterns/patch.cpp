#include <cmath>
#include <numbers>

#include "reference/patterns/pattern_parts.hpp"

namespace textune {
namespace {

/// A nearby camera: a little turned, zoomed and tilted. The z column is the move that the pixel's
/// random depth adds, along this view's baseline.
Transform nearby_view(const Problem& problem, std::int64_t layer) {
  const Input& input = problem.inputs.front();
  KernelRandom random(~kernel_seed(problem), {layer, 0, 0});
  const Point half = centre_of(problem.output.box);
  Transform tilt;
  tilt.rows[3] = {0.05 * random.next_share() / half[0], 0.05 * random.next_share() / half[1], 0, 1};
  const double zoom = 1 + 0.1 * random.next_share();
  const Transform turn = rotation({0, 0, 1}, 10 * random.next_share());
  Transform view = centred(problem, resizing(problem) * scaling({zoom, zoom, 1}) * turn * tilt) *
                   index_to_centre();

  const double baseline = std::numbers::pi * random.next_share();
  const double texels_per_depth = problem.pattern.number("jitter") / KernelRandom::range;
  view.rows[0][2] = std::cos(baseline) * texels_per_depth;
  view.rows[1][2] = std::sin(baseline) * texels_per_depth;
  return texels_to_sampler(input) * view;
}

}  // namespace

PatternModel patch_model(const Problem& problem, const ProblemData& /*data*/) {
  const Image& image = problem.inputs.front().image;
  const int radius = problem.pattern.integer("radius");
  const auto step = static_cast<float>(problem.pattern.number("step"));
  const std::int32_t seed = kernel_seed(problem);
  const double fetches = static_cast<double>(image.layers) * std::pow(2 * radius + 1, 2);
  const auto weight = static_cast<float>(1 / fetches);

  PatternModel model{.fields = {{"layers", static_cast<std::int32_t>(image.layers)},
                                {"weight", weight},
                                {"step", step},
                                {"seed", seed}},
                     .fetches_per_output = fetches};
  std::vector<Matrix> views;
  for (std::int64_t layer = 0; layer < image.layers; ++layer) {
    views.push_back(as_floats(nearby_view(problem, layer)));
    append_projection(model.table, views.back());
  }
  model.taps = [=](const Extent& position) {
    RoundedPoint p = as_floats(position);
    p[2] = KernelRandom(seed, {position[0], position[1], 0}).current();
    std::vector<Tap> taps;
    for (std::int64_t layer = 0; layer < image.layers; ++layer) {
      for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
          const RoundedPoint d = as_floats(Extent{dx, dy, 0});
          const auto dot = [&](const MatrixRow& row) {
            return d[0] * (Rounded(row.x) * step) + (row.y * (d[1] * step) + row.of_xyz(p));
          };
          const Matrix& h = views[layer];
          const Rounded r = Rounded(1.0F) / dot(h[3]);
          taps.push_back(tap_at(image.type, {dot(h[0]) * r, dot(h[1]) * r}, layer, weight));
        }
      }
    }
    return taps;
  };
  return model;
}

}  // namespace textune
