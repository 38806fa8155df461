#pragma once

#include <string>
#include <string_view>
#include <vector>

// Slang takes the kernels' common subset of C nearly as it is. A prelude covers what macros can,
// and these functions do the rest.
namespace textune::vulkan {

/// Respells the C that Slang refuses or would misread, and keeps every line where it is:
/// - `const` goes from the declaration of a pointer.
/// - `unsigned int`, `short` and the like get Slang's names.
/// - A literal such as 0.1 gets the suffix that makes it a double, if the device has doubles.
/// - A `__constant__` array becomes a uniform buffer.
std::string respelt_for_slang(std::string_view source, bool has_doubles);

/// While the preprocessor runs alone, each kernel's definition starts with this word.
constexpr std::string_view kernel_mark = "textune_kernel_follows";

enum class ParameterKind { value, pointer, sampled_image, storage_image, texel_buffer };
struct KernelSignature {
  struct Parameter {
    std::string type;
    ParameterKind kind = ParameterKind::value;
  };
  std::string name;
  std::vector<Parameter> parameters;
};
/// Finds the marked kernels. Throws CompileError if the source is CUDA C++.
std::vector<KernelSignature> kernel_signatures(std::string_view preprocessed);

/// A Vulkan shader takes no arguments. So each kernel gets an entry point, which passes it values
/// and pointers from a uniform buffer, and textures from bindings of their own.
std::string entry_point_text(const KernelSignature& kernel);
std::string entry_point_name(const std::string& kernel);
/// The names of that buffer, and of the global that holds the texture which is parameter `index`.
std::string values_name(const std::string& kernel);
std::string texture_name(const std::string& kernel, std::size_t index);

}  // namespace textune::vulkan
