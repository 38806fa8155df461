#pragma once

#include <optional>
#include <string>
#include <vector>

namespace stand_in {

/// CUDA source as a shared library for the host, or nothing and a log.
std::optional<std::string> compile_for_host(const std::string& source,
                                            const std::vector<std::string>& preprocessor_options,
                                            std::string& log);

}  // namespace stand_in
