#include "reference/mip_chain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reference/channel_bound.hpp"

namespace textune {
namespace {

/// The texels of the finer level that one texel covers along an axis: two, or three of an odd size.
struct Coverage {
  std::int64_t first = 0;
  int count = 0;
  std::array<double, 3> shares{};
};

Coverage coverage_of(std::int64_t index, std::int64_t size, std::int64_t finer_size) {
  if (size == finer_size) return {index, 1, {1}};
  if (finer_size == 2 * size) return {2 * index, 2, {0.5, 0.5}};
  const auto share = [&](std::int64_t part) {
    return static_cast<double>(part) / static_cast<double>(finer_size);
  };
  return {2 * index, 3, {share(size - index), share(size), share(index + 1)}};
}

struct CoveredMean {
  Texel mean{};
  Texel largest{};  ///< Of the covered texels' magnitudes.
};

/// Works out the texels of one level from the level before.
class Reduction {
 public:
  Reduction(const HostImage& image, int level)
      : format_(image.image.format),
        texel_bytes_(block_bytes(format_)),
        finer_(image.levels[level - 1].data()),
        finer_box_(level_box(image.image, level - 1)),
        box_(level_box(image.image, level)) {}

  [[nodiscard]] CoveredMean at(std::int64_t column, std::int64_t row) const {
    const Coverage x = coverage_of(column, box_[0], finer_box_[0]);
    const Coverage y = coverage_of(row % box_[1], box_[1], finer_box_[1]);
    const Coverage z = coverage_of(row / box_[1], box_[2], finer_box_[2]);
    CoveredMean result;
    for (int k = 0; k < z.count; ++k) {
      for (int j = 0; j < y.count; ++j) {
        const std::int64_t start = ((z.first + k) * finer_box_[1] + y.first + j) * finer_box_[0];
        for (int i = 0; i < x.count; ++i) {
          const Texel texel = decode(format_, finer_ + (start + x.first + i) * texel_bytes_);
          for (int c = 0; c < format_.channels; ++c) {
            result.mean[c] += x.shares[i] * y.shares[j] * z.shares[k] * texel[c];
            result.largest[c] = std::max(result.largest[c], std::abs(texel[c]));
          }
        }
      }
    }
    return result;
  }

  [[nodiscard]] const Extent& box() const { return box_; }
  [[nodiscard]] std::int64_t offset_bytes(std::int64_t column, std::int64_t row) const {
    return (row * box_[0] + column) * texel_bytes_;
  }

 private:
  Format format_;
  std::int64_t texel_bytes_;
  const std::byte* finer_;
  Extent finer_box_;
  Extent box_;
};

std::optional<std::string> judge_level_texel(const HostImage& image, int level,
                                             const Reduction& reduction, std::int64_t column,
                                             std::int64_t row) {
  const Format format = image.image.format;
  const CoveredMean expected = reduction.at(column, row);
  const Texel got =
      decode(format, image.levels[level].data() + reduction.offset_bytes(column, row));
  // Up to 27 float32 products, and for sRGB a power on the way in and on the way out. The shares
  // are float32 even for f64 texels.
  const double relative = format.scalar == Scalar::srgb8 ? 0x1p-17 : 0x1p-19;
  // Channels that share an exponent are all rounded to a step of the largest.
  const double shared_step = format.scalar == Scalar::rgb9e5 ? std::ranges::max(got) / 256 : 0;
  for (int c = 0; c < format.channels; ++c) {
    if (!std::isfinite(expected.mean[c])) continue;
    const double margin = expected.largest[c] * relative + smallest_normal_float + shared_step / 2;
    const ValueRange range{expected.mean[c] - margin, expected.mean[c] + margin};
    if (as_stored(range, format, c).contains(got[c])) continue;
    const std::int64_t height = reduction.box()[1];
    return fmt::format(
        "mip level {}, texel ({}, {}, {}), channel {}: expected {:.9g} from level {}, got {:.9g}",
        level, column, row % height, row / height, c, expected.mean[c], level - 1, got[c]);
  }
  return std::nullopt;
}

/// A large level is thinned out, but every row keeps both ends, and the columns take turns.
std::optional<std::string> judge_level(const HostImage& image, int level) {
  constexpr std::int64_t texels_to_judge = 1 << 15;
  const Reduction reduction(image, level);
  const Extent& box = reduction.box();
  const std::int64_t step = ceil_div(volume(box), texels_to_judge);
  for (std::int64_t row = 0; row < box[1] * box[2]; ++row) {
    for (const std::int64_t end : {std::int64_t{0}, box[0] - 1}) {
      if (auto wrong = judge_level_texel(image, level, reduction, end, row)) return wrong;
    }
    for (std::int64_t column = 1 + row % step; column < box[0] - 1; column += step) {
      if (auto wrong = judge_level_texel(image, level, reduction, column, row)) return wrong;
    }
  }
  return std::nullopt;
}

}  // namespace

void build_levels(HostImage& image) {
  const Format format = image.image.format;
  for (auto level = static_cast<int>(image.levels.size()); level < image.image.levels; ++level) {
    const Reduction reduction(image, level);
    const Extent& box = reduction.box();
    Bytes texels(dense_bytes(format, box));
    for (std::int64_t row = 0; row < box[1] * box[2]; ++row) {
      for (std::int64_t column = 0; column < box[0]; ++column) {
        encode(format, reduction.at(column, row).mean,
               texels.data() + reduction.offset_bytes(column, row));
      }
    }
    image.levels.push_back(std::move(texels));
  }
}

std::optional<std::string> judge_levels(const HostImage& image) {
  for (int level = 1; level < static_cast<int>(image.levels.size()); ++level) {
    if (auto wrong = judge_level(image, level)) return wrong;
  }
  return std::nullopt;
}

}  // namespace textune
