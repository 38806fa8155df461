#include "reference/cell_bound.hpp"

#include <algorithm>
#include <cmath>

#include "reference/filter_ladder.hpp"

namespace textune {
namespace {

/// Past this many texels a window's range says too little to be worth reading.
constexpr double most_window_texels = 512;

// Catmull-Rom overshoots: the largest sum of its |weights|, and its steepest slope for a unit step.
constexpr double catmull_rom_gain = 1.25;
constexpr double catmull_rom_slope = 1.5;

template <class Visit>
void for_each_texel(const Extent& first, const Extent& last, const Visit& visit) {
  for (std::int64_t z = first[2]; z <= last[2]; ++z) {
    for (std::int64_t y = first[1]; y <= last[1]; ++y) {
      for (std::int64_t x = first[0]; x <= last[0]; ++x) visit(Extent{x, y, z});
    }
  }
}

bool too_many_texels(const Extent& first, const Extent& last) {
  double count = 1;
  for (int axis = 0; axis < 3; ++axis) count *= static_cast<double>(last[axis] - first[axis] + 1);
  return count > most_window_texels;
}

/// A texture unit keeps 21 bits of a coordinate, which was itself normalised in float32.
double coordinate_precision(double size, double position) {
  return 0x1p-21 * (size + std::abs(position) + 2);
}

std::array<ValueRange, max_channels> no_ranges() {
  std::array<ValueRange, max_channels> ranges;
  ranges.fill({HUGE_VAL, -HUGE_VAL});
  return ranges;
}

void take_in(ValueRange& range, double value) {
  range = {std::min(range.low, value), std::max(range.high, value)};
}

}  // namespace

TexelBound undefined_texel(int channels) {
  return TexelBound(channels, ChannelBound{.undefined = true});
}

void add_texel(TexelBound& sum, const TexelBound& part, double weight) {
  sum.resize(part.size());
  for (std::size_t c = 0; c < part.size(); ++c) sum[c].add(part[c], weight);
}

void unite_texel(TexelBound& bound, const TexelBound& other) {
  if (bound.empty()) {
    bound = other;
    return;
  }
  for (std::size_t c = 0; c < other.size(); ++c) bound[c].unite(other[c]);
}

CellBounder::CellBounder(const ImageView& image, const Sampler& sampler, const HardwareUse& use,
                         int level, std::int64_t slice)
    : image_(image),
      sampler_(&sampler),
      use_(use),
      level_number_(level),
      slice_(slice),
      level_(image, sampler, level, slice),
      filters_(filters_in_use(*image.image, sampler)) {
  for (const Filter filter : filters_)
    gain_ *= filter == Filter::catmull_rom ? catmull_rom_gain : 1;
}

CellBounder::Stretches CellBounder::stretches(const Triple& at, const Triple& slack) const {
  Stretches all{};
  for (int axis = 0; axis < dimensions(image_.image->type); ++axis) {
    const auto size = static_cast<double>(level_.size()[axis]);
    const double scale = size / static_cast<double>(image_.image->extent[axis]);
    const double position = at[axis] * scale;
    const Address mode = sampler_->address[axis];
    const bool folded = mode != Address::clamp && mode != Address::border;
    // Float32 roundings of the position: to find the cell, to rescale it, to fold it.
    const int roundings =
        2 + (sampler_->normalized ? 2 : 0) + (level_number_ > 0 ? 6 : 0) + (folded ? 4 : 0);
    const double rounding = slack[axis] * scale + float_roundoff * (folded ? 2 * size : 0) +
                            float_roundoff * roundings * (std::abs(position) + 1);
    double hardware = use_.filter ? coordinate_precision(size, position) : 0;
    if (filters_[axis] == Filter::point) hardware += use_.coordinate_step / 2;
    const double snap = filters_[axis] != Filter::point ? use_.coordinate_step : 0;
    const auto moved = [&](double by) {
      return level_.indexable_position(axis, position + by, filters_[axis]);
    };
    const double most = rounding + hardware + snap;
    // Far outside a clamped image, the only error left is that of the edge texel's centre.
    const double room = moved(most) - moved(-most);
    all[axis] = {moved(0), moved(-most), moved(most), std::min(rounding, room),
                 std::min(hardware, room + coordinate_precision(size, size))};
    if (folded && !level_.seamless() && most > size + 4) all[axis] = {0, -4, size + 4, size, 0};
  }
  return all;
}

CellBounder::Window CellBounder::window(const Stretches& stretches) const {
  Window box;
  for (int axis = 0; axis < 3; ++axis) {
    const AxisWeights high = axis_weights(filters_[axis], stretches[axis].high);
    std::int64_t& first = box.first[axis] = axis_weights(filters_[axis], stretches[axis].low).first;
    std::int64_t& last = box.last[axis] = high.first + high.count - 1;
    if (level_.seamless()) continue;
    const std::int64_t end = level_.size()[axis] - 1;
    const Address mode = sampler_->address[axis];
    const bool at_edge = first < 0 || last > end;
    const bool all_border = mode == Address::border && (last < 0 || first > end);
    if (mode == Address::clamp) {
      first = std::clamp<std::int64_t>(first, 0, end);
      last = std::clamp<std::int64_t>(last, 0, end);
    }
    // A kernel may move the coordinate to the edge texel's centre and blend there. The next texel
    // in then weighs little or nothing, but a NaN in it still shows.
    if (filters_[axis] != Filter::point && at_edge && !all_border) {
      --first;
      ++last;
    }
  }
  return box;
}

bool CellBounder::touches_border(const Window& window) const {
  for (int axis = 0; axis < 3 && !level_.seamless(); ++axis) {
    const bool outside = window.first[axis] < 0 || window.last[axis] >= level_.size()[axis];
    if (outside && sampler_->address[axis] == Address::border) return true;
  }
  return false;
}

/// Widens `ranges` to the window's finite texels, and notes the others in `bound`.
void CellBounder::scan(const LevelReader& level, const Window& window, Ranges& ranges,
                       TexelBound& bound) {
  for_each_texel(window.first, window.last, [&](const Extent& index) {
    const Texel texel = level.read(index);
    for (int c = 0; c < level.channels(); ++c) {
      const bool finite = std::isfinite(texel[c]);
      bound[c].beside_hole = bound[c].beside_hole || !finite;
      take_in(ranges[c], finite ? texel[c] : 0);
    }
  });
}

/// Finds the ranges of the window's texels, and the error terms that don't depend on the position.
TexelBound CellBounder::survey(const Window& window, Ranges& ranges) const {
  TexelBound bound(level_.channels());
  scan(level_, window, ranges, bound);
  int operations = 6;
  for (const Filter filter : filters_) {
    operations += filter == Filter::point ? 0 : filter == Filter::linear ? 6 : 24;
  }
  const bool border = touches_border(window);
  for (int c = 0; c < level_.channels(); ++c) {
    ValueRange blended = ranges[c];
    if (border) take_in(blended, 0);  // A colour may be added to a fetch with a border of 0.
    bound[c].operations = operations;
    bound[c].terms = {.spread = gain_ * blended.width(),
                      .magnitude = gain_ * std::max(-blended.low, blended.high),
                      .gain = gain_,
                      .border = border ? gain_ : 0};
    // The codes -128 and -127 both mean -1, but the unit blends the code and clamps afterwards.
    if (use_.filter && image_.image->format.scalar == Scalar::snorm8 && ranges[c].low == -1) {
      bound[c].terms.hardware = gain_ / 127;
    }
  }
  return bound;
}

/// Bounds the value once the texel on each point-filtered axis is settled. Moving the position by
/// one texel then changes the value by no more than the window's range.
TexelBound CellBounder::smooth(const Stretches& stretches, const Window& window) const {
  Triple position{};
  double rounding = 0;
  double hardware = 0;
  int edges_crossed = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const bool point = filters_[axis] == Filter::point;
    position[axis] = point ? static_cast<double>(window.first[axis]) + 0.5 : stretches[axis].at;
    if (point) continue;
    const double slope = gain_ * (filters_[axis] == Filter::catmull_rom ? catmull_rom_slope : 1);
    rounding += slope * stretches[axis].rounding;
    hardware += slope * stretches[axis].hardware;
    if (window.first[axis] < 0 || window.last[axis] >= level_.size()[axis]) ++edges_crossed;
  }
  // Vendors differ on the texel that a cube's corner lacks, which weighs up to a quarter.
  if (use_.filter && level_.seamless() && edges_crossed == 2) hardware += 0.25;

  Texel value{};
  blend_texels(ExactPolicy{}, level_, filters_, position, 1, value);
  Ranges ranges = no_ranges();
  TexelBound bound = survey(window, ranges);
  for (int c = 0; c < level_.channels(); ++c) {
    bound[c].undefined = !std::isfinite(value[c]);
    if (!bound[c].undefined) bound[c].choices[0] = {value[c], value[c]};
    bound[c].terms.rounding = rounding * ranges[c].width();
    bound[c].terms.hardware += hardware * bound[c].terms.spread;
  }
  if (use_.leaks) allow_leaks(stretches, window, bound);
  return bound;
}

/// A texture unit has one filter for all axes, so it reads a point-filtered axis, Catmull-Rom's
/// outer texels, or layers that are stored as a volume, at texel centres. An inexact centre lets a
/// little of a neighbour in.
void CellBounder::allow_leaks(const Stretches& stretches, Window window, TexelBound& bound) const {
  const Image& image = *image_.image;
  double leak = 0;
  for (int axis = 0; axis < dimensions(image.type); ++axis) {
    if (filters_[axis] != Filter::point && filters_[axis] != Filter::catmull_rom) continue;
    leak += coordinate_precision(static_cast<double>(level_.size()[axis]), stretches[axis].at);
    --window.first[axis];
    ++window.last[axis];
  }
  const std::int64_t slices = image.type == ImageType::d3 ? 1 : level_box(image)[2];
  if (slices > 1) {
    leak += coordinate_precision(static_cast<double>(slices), static_cast<double>(slice_));
  }
  if (leak == 0) return;
  if (use_.coordinate_step > 0) leak *= 2;  // Half a step of weight rounds up to a whole one.
  Ranges ranges = no_ranges();
  const std::int64_t last = std::min(slice_ + 1, slices - 1);
  for (std::int64_t slice = std::max<std::int64_t>(slice_ - 1, 0); slice <= last; ++slice) {
    scan(LevelReader(image_, *sampler_, level_number_, slice), window, ranges, bound);
  }
  for (int c = 0; c < level_.channels(); ++c) {
    bound[c].terms.hardware += leak * gain_ * ranges[c].width();
  }
}

TexelBound CellBounder::filtered(const Triple& at, const Triple& slack) const {
  const Stretches all = stretches(at, slack);
  const Window whole = window(all);
  if (too_many_texels(whole.first, whole.last)) return undefined_texel(level_.channels());
  Extent last_pick = whole.first;
  for (int axis = 0; axis < 3; ++axis) {
    if (filters_[axis] == Filter::point) last_pick[axis] = whole.last[axis];
  }
  if (last_pick == whole.first) return smooth(all, whole);
  TexelBound bound;
  for_each_texel(whole.first, last_pick, [&](const Extent& pick) {
    Window part{pick, whole.last};
    for (int axis = 0; axis < 3; ++axis) {
      if (filters_[axis] == Filter::point) part.last[axis] = pick[axis];
    }
    unite_texel(bound, smooth(all, part));
  });
  return bound;
}

TexelBound CellBounder::any_mean(const Triple& at, const Triple& reach) const {
  const Window box = window(stretches(at, reach));
  if (too_many_texels(box.first, box.last)) return undefined_texel(level_.channels());
  Ranges ranges = no_ranges();
  TexelBound bound = survey(box, ranges);
  for (int c = 0; c < level_.channels(); ++c) {
    bound[c].undefined = bound[c].beside_hole;
    const double overshoot = (gain_ - 1) / 2 * ranges[c].width();
    bound[c].choices[0] = {ranges[c].low - overshoot, ranges[c].high + overshoot};
  }
  return bound;
}

}  // namespace textune
