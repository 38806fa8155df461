#pragma once

#include <string>
#include <string_view>

// What the CUDA compiler needs with a user's kernel that is taken as written.
namespace textune::cuda {

/// Among a program's options, this one says that the source is a user's whole file. It may then
/// include the usual headers and hold host code. The program is cached although it includes files,
/// so the source must change whenever one of the user's own included files does.
inline constexpr std::string_view as_written_option = "--textune-as-written";

/// Returns text for the end of the source, which makes the compiler build the instance of a
/// template that `entry` names, and lets Module tell it from other instances. The text is empty if
/// `entry` has no template arguments.
std::string instance_marker(std::string_view entry);

}  // namespace textune::cuda
