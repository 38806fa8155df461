#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/image.hpp"
#include "model/pattern.hpp"
#include "model/sampler.hpp"
#include "model/user_kernel.hpp"

namespace textune {

/// What each of an input's several data files holds. A slice is a step in depth, a layer or a face.
enum class FilePer { level, slice };
constexpr auto names_of(FilePer) { return std::to_array<std::string_view>({"level", "slice"}); }

struct Input {
  std::string name = "image";  ///< A C identifier: kernels name the input by it.
  Image image;
  Sampler sampler;
  /// Absolute paths. None: seeded random. One: level 0, with the rest built on the device.
  /// More: one for each level, or for each slice of level 0.
  std::vector<std::string> data;
  FilePer file_per = FilePer::level;
  /// The axis of the files' arrays that counts channels. Nothing where they come last, or not at
  /// all.
  std::optional<int> channel_axis;
  bool has_holes = false;  ///< Whether the files hold NaN or an infinity.

  [[nodiscard]] bool builds_levels() const {
    return image.levels > 1 && (data.size() <= 1 || file_per == FilePer::slice);
  }
  bool operator==(const Input&) const = default;
};

struct Output {
  Extent box{1, 1, 1};  ///< Width, height and slices. Stored densely, channels interleaved.
  Format format;        ///< Has as many channels as the first input.
  bool operator==(const Output&) const = default;
};

enum class Source { device, host };
constexpr auto names_of(Source) { return std::to_array<std::string_view>({"device", "host"}); }

enum class Cache { warm, cold };
constexpr auto names_of(Cache) { return std::to_array<std::string_view>({"warm", "cold"}); }

/// Some of a variant's settings, by key, as text: {"storage": "array", "block": "16x16x1"}.
/// A key that starts with an input's name and a dot applies to that input alone.
using Pins = std::map<std::string, std::string>;

/// What must be computed.
struct Problem {
  std::vector<Input> inputs{Input{}};
  Pattern pattern;  ///< Not used where there is a `kernel`.
  std::optional<UserKernel> kernel;
  Output output;
  std::optional<double> max_error;
  std::optional<std::int64_t> reuse;
  std::optional<std::int64_t> max_extra_bytes;
  std::optional<Pins> baseline;  ///< The variant that the user ships today.
  Source source = Source::device;
  Cache cache = Cache::warm;
  bool fixed_sizes = false;
  std::uint64_t seed = 1;
  bool operator==(const Problem&) const = default;
};

}  // namespace textune
