#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/problem.hpp"
#include "run/array_view.hpp"

namespace textune {

/// A `map` is a table that the kernel reads as it is, and the host rearranges any other `table`.
/// The roles from `scalar` on are those of a kernel's arguments. A pattern has one `out`.
TEXTUNE_NAMED_ENUM(Role, image, map, table, scalar, in, inout, out);

/// Something that a call may give by its name.
struct CallParameter {
  std::string name;
  Role role = Role::image;
  ElementType type;
};

inline const std::string pattern_output_name = "out";

/// The problem's inputs in order, and then its tables or its kernel's arguments.
std::vector<CallParameter> call_parameters(const Problem& problem);

/// Checks all that needs no knowledge of sizes: names, types, devices and strides, and that no
/// array which is written overlaps another. Throws InputError.
void check_call(std::span<const CallParameter> parameters, const Call& call,
                const std::string& device);

}  // namespace textune
