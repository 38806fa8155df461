#pragma once

#include <optional>
#include <string_view>

namespace textune {

/// What a column of a recorded space holds, as far as its name tells.
struct ColumnMeaning {
  enum class Kind {
    unknown,
    time,      ///< "Computation duration (us)", "kernel_ms"
    overhead,  ///< The time of something other than the kernel: "compile_time".
    rate,      ///< More is better: "GFLOP/s".
    resource,  ///< Some other measurement: "Registers count".
  };
  Kind kind = Kind::unknown;
  std::optional<double> units_per_ms;  ///< Where the name gives a unit of time.
  bool says_time = false;              ///< By a word, and not by a unit alone.
};

ColumnMeaning column_meaning(std::string_view name);

}  // namespace textune
