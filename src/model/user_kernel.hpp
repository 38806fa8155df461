#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/format.hpp"
#include "model/parameter_value.hpp"

namespace textune {

/// `scalar` is passed by value, `constant` lies in constant memory, and `in`, `out` and `inout` are
/// buffers. A `texture` is one of the inputs, and a `sampler` is OpenCL's sampler for one. A
/// `surface` is an array that the kernel writes, and `local` is OpenCL's shared memory.
TEXTUNE_NAMED_ENUM(ArgumentKind, scalar, in, out, inout, constant, texture, sampler, surface,
                   local);

/// One of the kernel's parameters, a variable in constant memory, or a member of a struct that is
/// one of those. Expressions are kept as the user wrote them.
struct KernelArgument {
  std::string name;  ///< A member's name is its whole path, such as "view.origin".
  ArgumentKind kind = ArgumentKind::scalar;
  Format format;
  /// A scalar of 64-bit integers, which no format has. Its `format` is u32 or i32, for the sign.
  bool is_long = false;
  /// For a scalar, an expression for each channel of each element. An array has several elements.
  std::vector<std::string> value;
  /// An expression for the number of a buffer's elements. If it is empty, there are as many as
  /// `data` or `values` hold, or else as many as the problem's output has.
  std::string count;
  /// The absolute path of a buffer's contents. Without this or `values`, they are seeded random.
  std::string data;
  std::vector<double> values;  ///< These are a buffer's contents. A single value fills all of it.
  /// The absolute path of what the kernel should write. If it is empty, the reference is another
  /// run of the kernel.
  std::string expected;
  /// A `scalar` or `constant` that has members is a struct, and its `format` means nothing.
  std::vector<KernelArgument> members;
  int align_bytes = 0;  ///< The alignment, where it is more than the type's own.
  /// The input that a texture or a sampler stands for. It is empty where there is only one.
  std::string input;
  bool gathers = false;  ///< Whether the kernel calls tex2Dgather on this texture.
  /// Expressions for a surface's sides. If there are none, it has the output's.
  std::vector<std::string> extent;
  bool layered = false;  ///< Whether a surface's last side counts layers.
  bool operator==(const KernelArgument&) const = default;

  /// The type as a spec names it, such as "f32x4" or "u64".
  [[nodiscard]] std::string type_name() const {
    return !is_long ? to_string(format) : format.scalar == Scalar::i32 ? "i64" : "u64";
  }
  [[nodiscard]] bool is_struct() const { return !members.empty(); }
  [[nodiscard]] bool is_written() const {
    return kind == ArgumentKind::out || kind == ArgumentKind::inout ||
           kind == ArgumentKind::surface;
  }
  /// Whether it has elements in device memory, which `count`, `data` and `values` describe.
  [[nodiscard]] bool has_contents() const {
    return is_written() || kind == ArgumentKind::in ||
           (kind == ArgumentKind::constant && !is_struct());
  }
  /// Whether those elements are set before a launch. Otherwise the kernel must write all of them.
  [[nodiscard]] bool starts_filled() const {
    return kind == ArgumentKind::surface ? !data.empty() || !values.empty()
                                         : has_contents() && kind != ArgumentKind::out;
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
  /// For a kernel that is taken as written, the name of the back end whose language it is in. It is
  /// empty for a kernel that is written with SOURCE and the sampling calls.
  std::string language;
  std::vector<std::string> options;
  std::vector<KernelArgument> arguments;
  /// The user's tunable parameters. Each reaches the kernel as a macro. The first value is the
  /// default.
  std::map<std::string, std::vector<ParameterValue>> parameters;
  /// The threads to launch along each axis, as expressions. The grid is rounded up to whole blocks.
  std::array<std::string, 3> threads{"width", "height", "depth"};
  std::string shared_bytes;  ///< An expression for CUDA's dynamic shared memory, or empty.
  /// The block shapes to try. If there are none, textune tries its usual ones, or only the first of
  /// those for a kernel that is taken as written.
  std::vector<std::array<int, 3>> blocks;
  std::vector<std::string> constraints;  ///< Expressions that a variant must satisfy.
  Tolerance tolerance;
  bool operator==(const UserKernel&) const = default;

  [[nodiscard]] bool as_written() const { return !language.empty(); }
  /// The arguments in order, with each struct replaced by its members.
  [[nodiscard]] std::vector<const KernelArgument*> leaves() const;
  /// Whether the kernel reads the problem's inputs. One that is taken as written may have none.
  [[nodiscard]] bool reads_inputs() const;
  /// The first value of each parameter.
  [[nodiscard]] ParameterValues default_parameters() const;
};

/// The integer format behind a normalised one, such as u8 for unorm8. A kernel's buffers, files and
/// tolerances are in those integers, which are called codes.
Format as_integer_format(Format format);

/// Names a kernel in case ids, by its entry and a short hash of its settings: "blur-1f03a2c4". No
/// folder name goes into it.
std::string kernel_id(const UserKernel& kernel);

}  // namespace textune
