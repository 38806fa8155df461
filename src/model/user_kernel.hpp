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
TEXTUNE_NAMED_ENUM(ArgumentKind, scalar, in, out, inout, constant);

/// One of the parameters that follow the images in the kernel's signature. Expressions are kept as
/// the user wrote them.
struct KernelArgument {
  std::string name;
  ArgumentKind kind = ArgumentKind::scalar;
  Format format;
  std::string value;  ///< This expression gives a scalar's value.
  /// An expression for the number of a buffer's elements. If it is empty, there are as many as
  /// `data` or `values` hold, or else as many as the problem's output has.
  std::string count;
  /// The absolute path of a buffer's contents. Without this or `values`, they are seeded random.
  std::string data;
  std::vector<double> values;  ///< These are a buffer's contents. A single value fills all of it.
  /// The absolute path of what the kernel should write. If it is empty, the reference is what the
  /// kernel writes when it reads by plain global loads.
  std::string expected;
  bool operator==(const KernelArgument&) const = default;

  [[nodiscard]] bool is_written() const {
    return kind == ArgumentKind::out || kind == ArgumentKind::inout;
  }
};

/// How far a kernel's output may be from the expected one. A value is an outlier where it is off by
/// more than absolute + relative * |expected|. If `absolute`, `relative` and `rms` are all unset,
/// the limit follows from the precision of the variant's fetches.
struct Tolerance {
  std::optional<double> absolute;
  std::optional<double> relative;
  std::optional<double> rms;  ///< A limit on the root mean square of the differences.
  double outliers = 0;        ///< The share of values that may be outliers.
  bool operator==(const Tolerance&) const = default;
};

/// The user's own kernel, which takes the place of a built-in pattern.
struct UserKernel {
  std::string file;  ///< The path is absolute.
  std::string entry;
  std::vector<std::string> options;
  std::vector<KernelArgument> arguments;
  /// The user's tunable parameters. Each reaches the kernel as a macro. The first value is the
  /// default.
  std::map<std::string, std::vector<std::int64_t>> parameters;
  /// The threads to launch along each axis, as expressions. The grid is rounded up to whole blocks.
  std::array<std::string, 3> threads{"width", "height", "depth"};
  /// The block shapes to try. If there are none, textune tries its usual ones.
  std::vector<std::array<int, 3>> blocks;
  std::vector<std::string> constraints;  ///< Expressions that a variant must satisfy.
  Tolerance tolerance;
  bool operator==(const UserKernel&) const = default;
};

/// The integer format behind a normalised one, such as u8 for unorm8. A kernel's buffers, files and
/// tolerances are in those integers, which are called codes.
Format as_integer_format(Format format);

/// Names a kernel in case ids, by its entry and a short hash of its settings: "blur-1f03a2c4". No
/// folder name goes into it.
std::string kernel_id(const UserKernel& kernel);

}  // namespace textune
