#pragma once

#include <optional>
#include <string>

namespace textune {

/// Wraps C source so that several copies of it, each with other macros, can follow each other in
/// one program. The function `name` becomes `entry`, the text's other global names end in `entry`,
/// and its macros end with it. A name that this misses makes the program fail to compile, as a
/// second definition. Returns nothing for a text whose copies could affect each other without any
/// error.
std::optional<std::string> isolated(const std::string& text, const std::string& name,
                                    const std::string& entry);

}  // namespace textune
