#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/format.hpp"

namespace textune {

/// `scalar` is passed by value, `constant` lies in constant memory, and the rest are buffers.
enum class ArgumentKind { scalar, in, out, inout, constant };
constexpr auto names_of(ArgumentKind) {
  return std::to_array<std::string_view>({"scalar", "in", "out", "inout", "constant"});
}

/// One of the entry's parameters after the images. Expressions are kept as the user wrote them.
struct KernelArgument {
  std::string name;
  ArgumentKind kind = ArgumentKind::scalar;
  Format format;
  std::string value;  ///< A scalar's: an expression.
  /// A buffer's elements: an expression. Empty: as many as `data` or `values` hold, else as the
  /// problem's output.
  std::string count;
  std::string data;            ///< An absolute path. With neither this nor `values`: seeded random.
  std::vector<double> values;  ///< One value fills the whole buffer.
  std::string expected;        ///< An absolute path. Empty: what the exact global variant writes.
  bool operator==(const KernelArgument&) const = default;

  [[nodiscard]] bool is_written() const {
    return kind == ArgumentKind::out || kind == ArgumentKind::inout;
  }
};

/// A value is an outlier where it is off by more than absolute + relative * |expected|.
/// With none of the first three set, the limit follows from the precision of the variant's fetches.
struct Tolerance {
  std::optional<double> absolute;
  std::optional<double> relative;
  std::optional<double> rms;  ///< A limit on the root mean square of the differences.
  double outliers = 0;        ///< The share of values that may be outliers.
  bool operator==(const Tolerance&) const = default;
};

/// The user's own kernel, which takes the place of a built-in pattern.
struct UserKernel {
  std::string file;  ///< An absolute path.
  std::string entry;
  std::vector<std::string> options;
  std::vector<KernelArgument> arguments;
  /// The user's tunable parameters. Each reaches the kernel as a macro. The first value is the
  /// default.
  std::map<std::string, std::vector<std::int64_t>> parameters;
  /// The threads to launch along each axis, as expressions. The grid is rounded up to whole blocks.
  std::array<std::string, 3> threads{"width", "height", "depth"};
  std::vector<std::array<int, 3>> blocks;  ///< The shapes to try; empty for the usual ones.
  std::vector<std::string> constraints;    ///< Expressions that a variant must satisfy.
  Tolerance tolerance;
  bool operator==(const UserKernel&) const = default;
};

/// The integers behind a normalised format. A kernel's buffers, files and tolerances hold those.
Format as_codes(Format format);

/// The entry's name and a short hash of the rest, such as "blur-1f03a2c4". It holds no folder
/// names.
std::string kernel_id(const UserKernel& kernel);

}  // namespace textune
