#include "reference/hard_fetches.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "reference/filter_ladder.hpp"
#include "reference/float32.hpp"
#include "reference/sampler.hpp"
#include "reference/seeded_draws.hpp"

namespace textune {
namespace {

constexpr int fetches_of_uniform_data = 4096;
/// In real data a single texel may stand out, and every way to blend it must be tried.
constexpr int fetches_of_real_data = 16384;
constexpr std::size_t steepest_cell_count = 24;
constexpr std::size_t largest_cell_count = 8;
constexpr std::int64_t cells_of_uniform_data = 1 << 18;
constexpr double weight_steps = 256;

/// The texels that one linear fetch blends: `first`, and the next along each axis.
struct BlendedCell {
  Extent first{};
  std::int64_t slice = 0;  ///< The layer or face; 0 in a volume.
};

/// Keeps the cells with the highest scores.
class CellRanking {
 public:
  explicit CellRanking(std::size_t count) : count_(count) {}

  void offer(double score, const BlendedCell& cell) {
    if (score <= least_) return;
    best_.emplace(score, cell);
    if (best_.size() <= count_) return;
    least_ = best_.begin()->first;
    best_.erase(best_.begin());
  }
  void append_to(std::vector<BlendedCell>& cells) const {
    for (const auto& [score, cell] : best_) cells.push_back(cell);
  }

 private:
  std::size_t count_;
  double least_ = -1;
  std::multimap<double, BlendedCell> best_;
};

/// Ranks the cells of one level, a row of them at a time.
class CellSurvey {
 public:
  CellSurvey(const HostImage& image, const Sampler& sampler, int level, bool uniform)
      : axes_(dimensions(image.image.type)), channels_(image.image.format.channels) {
    const std::int64_t slices = axes_ == 3 ? 1 : level_box(image.image, level)[2];
    for (std::int64_t slice = 0; slice < slices; ++slice) {
      const LevelReader reader(image, sampler, level, slice);
      for (std::int64_t z = axes_ > 2 ? -1 : 0; z < reader.size()[2]; ++z) {
        for (std::int64_t y = axes_ > 1 ? -1 : 0; y < reader.size()[1]; ++y) {
          if (uniform && surveyed_ > cells_of_uniform_data) return;
          survey_row(reader, {{-1, y, z}, slice}, uniform);
        }
      }
    }
  }

  /// The steepest come last.
  [[nodiscard]] std::vector<BlendedCell> hardest() const {
    std::vector<BlendedCell> cells;
    largest_.append_to(cells);
    steepest_.append_to(cells);
    return cells;
  }

 private:
  /// The texels at one x, in the rows that a cell spans. Bit 0 of the index is y, and bit 1 is z.
  using Column = std::array<Texel, 4>;

  void survey_row(const LevelReader& reader, BlendedCell cell, bool uniform) {
    const int rows = 1 << (axes_ - 1);
    std::array<Column, 2> columns{};
    const std::int64_t width =
        uniform ? std::min(reader.size()[0], cells_of_uniform_data) : reader.size()[0];
    for (std::int64_t x = -1; x <= width; ++x) {
      Column& right = columns[x & 1];
      for (int row = 0; row < rows; ++row)
        right[row] = reader.read({x, cell.first[1] + (row & 1), cell.first[2] + (row >> 1)});
      cell.first[0] = x - 1;
      if (x >= 0) score(columns[~x & 1], right, rows, cell);
    }
    surveyed_ += width;
  }

  /// A weight's error is multiplied by the step between texels, so the cell's steps are summed.
  void score(const Column& left, const Column& right, int rows, const BlendedCell& cell) {
    double steepness = 0;
    double size = 0;
    for (int c = 0; c < channels_; ++c) {
      double steps = 0;
      for (int row = 0; row < rows; ++row) {
        steps += std::abs(right[row][c] - left[row][c]);
        for (int bit = 1; bit < rows; bit *= 2) {
          if ((row & bit) != 0) continue;
          steps += std::abs(left[row | bit][c] - left[row][c]) +
                   std::abs(right[row | bit][c] - right[row][c]);
        }
      }
      if (!std::isfinite(steps)) continue;
      steepness = std::max(steepness, steps);
      size = std::max(size, std::abs(left[0][c]));
    }
    steepest_.offer(steepness, cell);
    largest_.offer(size, cell);
  }

  int axes_;
  int channels_;
  std::int64_t surveyed_ = 0;
  CellRanking steepest_{steepest_cell_count};
  CellRanking largest_{largest_cell_count};
};

/// `model`, moved to a position that is given in texels of `level`.
Coordinate moved_to(const Image& image, const Sampler& sampler, int level, const Triple& position,
                    std::int64_t slice, Coordinate model) {
  const Extent box = level_box(image, level);
  model.layer = static_cast<int>(is_cube(image.type) ? slice / 6 : slice);
  if (is_cube(image.type)) {
    const auto across = [&](int axis) {
      return 2 * position[axis] / static_cast<double>(box[0]) - 1;
    };
    const double length = max_abs_component(model.at) > 0 ? max_abs_component(model.at) : 1;
    model.at = cube_direction(static_cast<int>(slice % 6), across(0), across(1));
    for (double& part : model.at) part *= length;
    return rounded_to_float32(model);
  }
  for (int axis = 0; axis < dimensions(image.type); ++axis) {
    const double texels = ExactPolicy::on_level(position[axis], box[axis], image.extent[axis]);
    const double unit = sampler.normalized ? static_cast<double>(image.extent[axis]) : 1;
    model.at[axis] = (texels - 0.5 + sampler.centre) / unit;
  }
  return rounded_to_float32(model);
}

int nearest_level(const Image& image, const Sampler& sampler, const Coordinate& fetch,
                  const FetchSite& site) {
  if (fetch.level_from == LevelFrom::base) return 0;
  const double lod = fetch.level_from == LevelFrom::lod
                         ? fetch.lod
                         : direct3d_footprint(gradient_ellipse(site), sampler.anisotropy).lod;
  return static_cast<int>(std::lround(biased_lod(image, sampler, lod)));
}

/// Whether 8 bits hold the weights of a fetch at this position, in texels.
bool has_exact_weights(double position) {
  return position * weight_steps == std::floor(position * weight_steps);
}

/// How far past a cell's first centre to fetch, given the model's own position in texels.
double hard_fraction(double position, bool anywhere, SeededDraws& draws) {
  if (!anywhere && has_exact_weights(position)) return position - 0.5 - std::floor(position - 0.5);
  // A steep cell is often steepest along one of its edges.
  const std::int64_t near_edge = draws.below(4) == 0 ? 232 * draws.below(2) + draws.below(24) : -1;
  const auto step = static_cast<double>(near_edge >= 0 ? near_edge : draws.below(256));
  return (step + (draws.below(2) == 0 ? 0.48 : 0.52)) / weight_steps;
}

bool has_hole(const Texel& texel) {
  return std::ranges::any_of(texel, [](double value) { return !std::isfinite(value); });
}

/// Texels of level 0 that aren't finite, spread over the image, as x, y and slice.
std::vector<Extent> some_holes(const HostImage& image) {
  constexpr std::int64_t stretches = 64;
  const Extent box = level_box(image.image);
  const std::int64_t stretch = ceil_div(volume(box), stretches);
  std::vector<Extent> holes;
  for (std::int64_t n = 0; n < volume(box); ++n) {
    if (!has_hole(image.texel(0, n))) continue;
    holes.push_back({n % box[0], n / box[0] % box[1], n / box[0] / box[1]});
    n = round_up(n + 1, stretch) - 1;
  }
  return holes;
}

}  // namespace

std::vector<Coordinate> steepest_fetches(const HostImage& image, const Sampler& sampler,
                                         const SteepSearch& search) {
  const Image& shape = image.image;
  const std::array<Filter, 3> filters = filters_in_use(shape, sampler);
  std::map<int, std::vector<BlendedCell>> cells;  // By level.
  SeededDraws draws(1);
  std::vector<Coordinate> fetches;
  const int count = search.uniform ? fetches_of_uniform_data : fetches_of_real_data;
  for (int n = 0; n < count && !search.models.empty(); ++n) {
    const Coordinate& model = search.models[draws.below(std::ssize(search.models))];
    const FetchSite site = locate_fetch(shape, sampler, model);
    const int level = nearest_level(shape, sampler, model, site);
    if (!cells.contains(level))
      cells[level] = CellSurvey(image, sampler, level, search.uniform).hardest();
    // Every other fetch goes to the very steepest cells, as many as share one texel.
    const std::int64_t choices = std::min<std::int64_t>(
        std::ssize(cells[level]), n % 2 == 0 ? 1 << dimensions(shape.type) : count);
    const BlendedCell& cell = cells[level].rbegin()[draws.below(choices)];
    Triple position{};
    for (int axis = 0; axis < dimensions(shape.type); ++axis) {
      const double own =
          ExactPolicy::on_level(site.at[axis], shape.extent[axis], level_box(shape, level)[axis]);
      position[axis] =
          static_cast<double>(cell.first[axis]) + 0.5 +
          (filters[axis] == Filter::point ? static_cast<double>(draws.below(2))
                                          : hard_fraction(own, search.anywhere, draws));
      // A cubic filter also blends the cell from the cells beside it.
      if (filters[axis] != Filter::point && filters[axis] != Filter::linear && draws.below(3) == 0)
        position[axis] += draws.below(2) == 0 ? 1 : -1;
    }
    fetches.push_back(moved_to(shape, sampler, level, position, cell.slice, model));
  }
  return fetches;
}

std::vector<Coordinate> fetches_around(const Image& image, const Sampler& sampler,
                                       std::span<const Coordinate> centres, bool anywhere) {
  constexpr std::int64_t reach_in_steps = 24;
  const std::array<Filter, 3> filters = filters_in_use(image, sampler);
  SeededDraws draws(2);
  std::vector<Coordinate> fetches;
  for (int n = 0; n < fetches_of_real_data && !centres.empty(); ++n) {
    const Coordinate& centre = centres[n % centres.size()];
    const FetchSite site = locate_fetch(image, sampler, centre);
    const int level = nearest_level(image, sampler, centre, site);
    Triple position{};
    for (int axis = 0; axis < dimensions(image.type); ++axis) {
      position[axis] =
          ExactPolicy::on_level(site.at[axis], image.extent[axis], level_box(image, level)[axis]);
      if (filters[axis] == Filter::point || (!anywhere && has_exact_weights(position[axis])))
        continue;
      // A linear fetch keeps its place within a step. A cubic one derives its fractions anew.
      auto steps = static_cast<double>(draws.below(2 * reach_in_steps + 1) - reach_in_steps);
      if (filters[axis] != Filter::linear) steps += static_cast<double>(draws.below(16)) / 16;
      position[axis] += steps / weight_steps;
    }
    fetches.push_back(moved_to(image, sampler, level, position, site.slice, centre));
  }
  return fetches;
}

std::vector<Coordinate> fetches_beside_holes(const HostImage& image, const Sampler& sampler,
                                             LevelFrom level_from) {
  const Image& shape = image.image;
  // On other levels, float32 rounding decides whether a weight is 0.
  if (level_from != LevelFrom::base && sampler.min_lod > 0) return {};
  const Extent box = level_box(shape);
  const int axes = dimensions(shape.type);
  std::vector<Extent> holes = some_holes(image);
  holes.insert(holes.end(), {Extent{}, Extent{box[0] - 1, box[1] - 1, box[2] - 1}});
  std::vector<Coordinate> fetches;
  for (const Extent& hole : holes) {
    for (int neighbour = 0; neighbour < (axes == 1 ? 3 : axes == 2 ? 9 : 27); ++neighbour) {
      Triple position{};
      for (int axis = 0, rest = neighbour; axis < axes; ++axis, rest /= 3) {
        const std::int64_t index =
            std::clamp<std::int64_t>(hole[axis] + rest % 3 - 1, 0, box[axis] - 1);
        position[axis] = static_cast<double>(index) + 0.5;
      }
      const Coordinate fetch = moved_to(shape, sampler, 0, position, axes == 3 ? 0 : hole[2],
                                        {.level_from = level_from, .lod = -1000});
      if (!has_hole(sample_ideal(image, sampler, fetch))) fetches.push_back(fetch);
    }
  }
  return fetches;
}

}  // namespace textune
