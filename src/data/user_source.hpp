#pragma once

#include <set>
#include <string>

#include "model/user_kernel.hpp"

namespace textune {

struct UserSource {
  /// The user's file with each #include "…" that can be found pasted in, so that the compile cache
  /// sees every edit. #line directives keep the compiler's messages at the user's files and lines.
  std::string text;
  /// The pasted files, and any that the compiler may find in the -I folders.
  std::set<std::string> files;
};

/// Throws InputError for a file that can't be read.
UserSource load_user_source(const UserKernel& kernel);

}  // namespace textune
