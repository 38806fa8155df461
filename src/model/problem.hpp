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

/// What each of an input's data files holds. A slice is a step in depth, a layer or a face. A chain
/// is every level, in the one file.
TEXTUNE_NAMED_ENUM(FilePer, level, slice, chain);

/// One image that the kernel reads, with its sampler and its data.
struct Input {
  std::string name = "image";  ///< Kernels refer to the input by this C identifier.
  Image image;
  Sampler sampler;
  /// The absolute paths of the data files. With none, the data is seeded random. A single file
  /// holds a chain, or else level 0, from which the device builds the rest. Several hold a level or
  /// a slice each.
  std::vector<std::string> data;
  FilePer file_per = FilePer::level;
  /// Which axis of the files' arrays holds the channels. It is unset where they come last, or where
  /// there is no such axis.
  std::optional<int> channel_axis;
  bool has_holes = false;  ///< Whether the files hold NaN or an infinity.

  [[nodiscard]] bool builds_levels() const {
    if (file_per == FilePer::chain || traits(image.format.scalar).is_compressed()) return false;
    return image.levels > 1 && (data.size() <= 1 || file_per == FilePer::slice);
  }
  bool operator==(const Input&) const = default;
};

struct Output {
  /// The output's width, height and slices. It is stored densely, with its channels interleaved.
  Extent box{1, 1, 1};
  Format format;  ///< The output has as many channels as the first input.
  bool operator==(const Output&) const = default;
};

/// Where the user's data starts out. From the host, the upload counts as part of the set-up.
TEXTUNE_NAMED_ENUM(Source, device, host);

/// With `cold`, the device's cache is flushed before each timed launch.
TEXTUNE_NAMED_ENUM(Cache, warm, cold);

/// Pins fix some of a variant's settings, as text: {"storage": "array", "block": "16x16x1"}. A key
/// that starts with an input's name and a dot applies to that input alone.
using Pins = std::map<std::string, std::string>;

/// A problem says what must be computed. A Variant is one way to compute it.
struct Problem {
  std::vector<Input> inputs{Input{}};
  Pattern pattern;  ///< The pattern is not used where there is a `kernel`.
  std::optional<UserKernel> kernel;
  Output output;
  /// The limit on a fetch's absolute error. Unset, it admits the hardware filter but no narrowing.
  std::optional<double> max_error;
  /// How many launches share one set-up. Unset, the tuner ignores the time of the set-up.
  std::optional<std::int64_t> reuse;
  std::optional<std::int64_t> max_extra_bytes;
  std::optional<Pins> baseline;  ///< The variant that the user ships today.
  Source source = Source::device;
  Cache cache = Cache::warm;
  /// Whether extents and pitches may be compiled into the kernel, instead of being arguments.
  bool fixed_sizes = false;
  std::uint64_t seed = 1;
  bool operator==(const Problem&) const = default;

  [[nodiscard]] bool has_kernel_as_written() const { return kernel && kernel->as_written(); }
  /// The position of the input that a texture or sampler argument stands for, or else their count.
  [[nodiscard]] std::size_t input_of(const KernelArgument& argument) const {
    std::size_t i = 0;
    while (i < inputs.size() && !argument.input.empty() && inputs[i].name != argument.input) ++i;
    return i;
  }
};

}  // namespace textune
