#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/image.hpp"
#include "model/sampler.hpp"

namespace textune {

struct Problem;

using PatternValue = std::variant<double, std::string, std::vector<double>>;

/// A built-in access pattern, such as a stencil or a warp, with the values of its parameters.
struct Pattern {
  std::string name = "stream";
  /// The map holds every parameter, with defaults filled in.
  std::map<std::string, PatternValue> parameters;
  bool operator==(const Pattern&) const = default;

  // Each of these returns a parameter's value, or its default where `parameters` lacks it.
  [[nodiscard]] double number(const std::string& key) const;
  [[nodiscard]] int integer(const std::string& key) const;
  [[nodiscard]] const std::string& text(const std::string& key) const;
  [[nodiscard]] std::vector<double> numbers(const std::string& key) const;
};

struct PatternParameter {
  /// `numbers` is one number, or a flat or nested list.
  /// `file` is the path of a .npy or CSV table; "" means none.
  enum class Kind { number, integer, choice, numbers, file };
  std::string name;
  Kind kind = Kind::number;
  PatternValue fallback;
  std::string help;
  double lowest = -1e30;
  double highest = 1e30;
  std::vector<std::string> choices;
};

/// The shape of each `file` parameter's table, by parameter name.
using TableShapes = std::map<std::string, std::vector<std::int64_t>>;

/// Describes one built-in pattern: what it can read, its parameters and its default sizes.
struct PatternKind {
  std::string name;
  std::string summary;
  /// The image types that the pattern can read. The first is its default.
  std::vector<ImageType> image_types;
  std::vector<PatternParameter> parameters;
  bool full_levels_by_default = false;
  /// The fetches for each output under default parameters. More fetches shrink the default image.
  int typical_fetches = 1;
  /// The default image's box on a CPU, for a pattern whose work depends on the image's shape. Other
  /// patterns get an image with equal sides, sized to suit the device.
  std::optional<Extent> default_box;
  /// Gives the output's default box. Where this is null, the output has the image's box.
  Extent (*output_box)(const Problem&, const TableShapes&) = nullptr;
  void (*check)(const Problem&, const TableShapes&) = nullptr;
};

std::span<const PatternKind> pattern_kinds();
const PatternKind* find_pattern(std::string_view name);

/// The output's box where the spec gives none: the image's own, unless the pattern implies another.
Extent default_output_box(const Problem& problem, const TableShapes& tables);

/// Throws InputError where the parameters or tables don't suit the image or the output.
void check_pattern(const Problem& problem, const TableShapes& tables);

/// Which sampling call the pattern makes. The user's kernel may make any that its images allow.
LevelFrom pattern_level_from(const Problem& problem);

/// Whether the pattern calls only `sample_texel`, so that no filter applies.
bool pattern_reads_texels(const Problem& problem);

/// A bound on where an output reads, so that a block can load its footprint into shared memory.
/// Output (x, y, z) samples within `margin` of matrix * (x + .5, y + .5, z + .5, 1), in texels
/// of the level-0 box with centres at i + 0.5. The filter's own radius comes on top.
struct Reach {
  std::array<std::array<double, 4>, 3> matrix{};
  std::array<double, 3> margin{};
};
std::optional<Reach> reach_of(const Problem& problem);

}  // namespace textune
