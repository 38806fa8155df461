#pragma once

#include <optional>
#include <string_view>

namespace textune {

/// What a column of a recorded search space (a CSV file) holds, as far as its name tells.
struct ColumnMeaning {
  enum class Kind {
    unknown,
    time,      ///< "Computation duration (us)", "kernel_ms"
    overhead,  ///< The column times something other than the kernel: "compile_time".
    rate,      ///< A larger value is better: "GFLOP/s".
    resource,  ///< Some other measurement: "Registers count".
  };
  Kind kind = Kind::unknown;
  std::optional<double> units_per_ms;  ///< This is set only if the name has a unit of time.
  bool says_time = false;              ///< The name has a word such as "time", not just a unit.
};

ColumnMeaning column_meaning(std::string_view name);

}  // namespace textune
