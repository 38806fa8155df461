#include "reference/default_tolerance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "reference/buffer_comparison.hpp"

namespace textune {
namespace {

/// What any float output may be off by, as a share of its own size.
constexpr double own_rounding_share = 0x1p-15;
/// Fetches are disturbed this many times as much as rounding could. An output that jumps, because
/// the kernel branches on a sample, so excuses only a small part of its jump.
constexpr double exaggeration = 32;
/// A kernel may add constants of its own to its samples, so a small sample may be rounded as
/// coarsely as this share of a typical one.
constexpr double typical_rounding_share = 0x1p-13;
constexpr double coordinate_rounding_share = 0x1p-21;
/// An output that no disturbance moves may be off by this share of a typical output.
constexpr double unmoved_rounding_share = 0x1p-18;

constexpr double fetch_error_shake_share = 0x1p-7;
/// A few random disturbances may all cancel where the real errors don't.
constexpr double fetch_error_margin = 16;
/// A kernel that amplifies fetch errors more than this, beside its largest output, is over_error.
constexpr double most_fetch_error_gain = 4;

constexpr double texel_choice_share = 0x1p-20;
/// Several of one output's fetches may each take the other texel, in a way that no launch tried.
constexpr double texel_choice_margin = 2;

/// Rounding goes both ways, so it leaves at least half of the integers as they are.
constexpr double most_share_off_by_one = 0.75;

/// Data that lies far from 0 varies by less than its size.
double variation_of(const ValueScale& input) {
  return std::min(input.typical(), input.highest() - input.lowest());
}

/// The limit on each value of one buffer. It asks for a response only where a value needs it.
class DefaultLimits {
 public:
  DefaultLimits(std::span<const double> expected, Format format, const Response& response,
                const FetchErrors& errors)
      : expected_(expected), format_(format), response_(response), errors_(errors) {}

  [[nodiscard]] bool judges_integers() const {
    return traits(format_.scalar).kind != ChannelKind::floating;
  }

  /// Value i's limit. It stops adding terms once they admit `distance`, since each costs launches.
  double limit(std::size_t i, double distance) {
    if (!std::isfinite(expected_[i])) return 0;
    double most = judges_integers() ? 0 : own_rounding(expected_[i]);
    if (distance <= most || std::isinf(distance)) return most;
    most += judges_integers() ? integer_rounding(i, distance) : carried_rounding(i);
    if (distance > most && errors_.of_expected)
      most += texel_choice_margin * moved_by(Disturbance::texel_choice, i);
    if (distance <= most || errors_.error_in_shakes == 0) return most;
    const double moved =
        fetch_error_margin * errors_.error_in_shakes * moved_by(Disturbance::fetch_error, i);
    if (errors_.of_expected) return most + moved;
    return most +
           std::min(moved, most_fetch_error_gain * errors_.share_of_largest * scale().largest());
  }

 private:
  [[nodiscard]] double own_rounding(double value) const {
    if (format_.scalar == Scalar::f16) return 0x1p-10 * std::abs(value) + 0x1p-24;
    return own_rounding_share * std::abs(value) + 0x1p-126;  // Subnormals may be flushed.
  }

  double carried_rounding(std::size_t i) {
    const double moved = moved_by(Disturbance::rounding, i);
    if (moved > 0 || expected_[i] == 0) return moved / exaggeration;
    return unmoved_rounding_share * scale().typical();
  }

  /// An integer may be off by one where it lies close to the next, and by more only through the
  /// coordinates of filtered fetches.
  double integer_rounding(std::size_t i, double distance) {
    // The channels of a packed format come as shares of their largest codes, not as codes.
    const ScalarTraits& type = traits(format_.scalar);
    const double step =
        type.is_packed() ? 1.001 / type.max_code(static_cast<int>(i % format_.channels)) : 1;
    const bool close = moved_by(Disturbance::fetch_error, i) > 0;
    if (close && distance <= step) return step;
    const bool moves = close || moved_by(Disturbance::rounding, i) > 0;
    return (moves ? step : 0) + moved_by(Disturbance::coordinate_rounding, i) / exaggeration;
  }

  double moved_by(Disturbance disturbance, std::size_t i) {
    std::span<const float>& known = responses_[static_cast<std::size_t>(disturbance)];
    if (known.empty()) known = response_(disturbance);
    return known[i];
  }

  const ValueScale& scale() {
    if (!scale_) {
      scale_.emplace();
      for (const double value : expected_) scale_->add(value);
    }
    return *scale_;
  }

  std::span<const double> expected_;
  Format format_;
  const Response& response_;
  FetchErrors errors_;
  std::array<std::span<const float>, 4> responses_;
  std::optional<ValueScale> scale_;
};

/// Zeros on both sides don't count, or sparse data would hide the fault.
std::optional<std::string> nearly_all_differ(std::span<const double> expected,
                                             std::span<const double> actual, double outliers) {
  double counted = 0;
  double differing = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    counted += expected[i] != 0 || actual[i] != 0 ? 1 : 0;
    differing += expected[i] != actual[i] ? 1 : 0;
  }
  const double excused = outliers * static_cast<double>(expected.size());
  if (differing - excused <= most_share_off_by_one * counted) return {};
  return fmt::format("{} of its {} integers that aren't 0 differ, which is too many for rounding",
                     differing, counted);
}

}  // namespace

std::vector<Shake> shakes_for(Disturbance disturbance, const ValueScale& input) {
  const Shake still{.lowest = static_cast<float>(input.lowest()),
                    .highest = static_cast<float>(input.highest())};
  std::vector<Shake> shakes;
  for (std::uint32_t seed = 0; seed < 8; ++seed) {
    Shake shake = still;
    shake.seed = seed + 1;
    if (disturbance == Disturbance::fetch_error) {
      // Values are moved both ways, so that an output on the edge between two integers crosses it.
      shake.seed = seed;
      for (const double sign : {1, -1}) {
        shake.absolute = static_cast<float>(sign * fetch_error_shake_share * variation_of(input));
        shakes.push_back(shake);
      }
      continue;
    }
    if (disturbance == Disturbance::texel_choice) {
      shake.moves_points = 1;
      shake.seed = seed / 2 + 1;
      shake.coordinates = (seed % 2 == 0 ? 1.0F : -1.0F) * static_cast<float>(texel_choice_share);
      shakes.push_back(shake);
      continue;
    }
    shake.coordinates = exaggeration * coordinate_rounding_share;
    if (disturbance == Disturbance::rounding) {
      shake.relative = exaggeration * own_rounding_share;
      shake.absolute =
          static_cast<float>(exaggeration * typical_rounding_share * variation_of(input));
      shake.spares_zeros = 1;
    }
    shakes.push_back(shake);
  }
  return shakes;
}

void FetchErrors::add(double error, const ValueScale& input) {
  if (!std::isfinite(error) || variation_of(input) == 0) return;
  error_in_shakes =
      std::max(error_in_shakes, error / (fetch_error_shake_share * variation_of(input)));
  share_of_largest += error / input.largest();
}

std::optional<std::string> compare_by_default(std::span<const double> expected,
                                              std::span<const double> actual, Format format,
                                              const Response& response, const FetchErrors& errors,
                                              double outliers) {
  DefaultLimits limits(expected, format, response, errors);
  const auto limit = [&](std::size_t i, double distance) { return limits.limit(i, distance); };
  if (auto found = too_many_outliers(expected, actual, limit, outliers)) return found;
  if (!limits.judges_integers() || errors.error_in_shakes > 0) return {};
  return nearly_all_differ(expected, actual, outliers);
}

}  // namespace textune
