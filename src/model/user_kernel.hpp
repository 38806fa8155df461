#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace textune {

/// The user's own kernel, which takes the place of a built-in pattern.
struct UserKernel {
  std::string file;
  std::string entry;
  std::vector<std::string> options;
  /// The user's tunable parameters. Each reaches the kernel as a macro.
  std::map<std::string, std::vector<std::int64_t>> parameters;
  bool operator==(const UserKernel&) const = default;
};

}  // namespace textune
