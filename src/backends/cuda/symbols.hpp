#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

// From the C++ names of kernels and variables to the symbols of a compiled program.
namespace textune::cuda {

/// A program has no symbol of some name, or several.
struct SymbolError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Returns the symbol in `image`, a cubin or PTX, for a name such as `filters::blur<float, 4>`.
/// The name may leave out its outer namespaces if it is unique without them. `is_wanted` says
/// whether the program has a symbol of the right sort, and `sort` names that sort in messages.
/// Throws SymbolError.
std::string find_symbol(std::string_view image, const std::string& name, std::string_view sort,
                        const std::function<bool(const std::string&)>& is_wanted);

}  // namespace textune::cuda
