#include "model/user_kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

namespace textune {
namespace {

std::string without_folder(const std::string& path) {
  return std::filesystem::path(path).filename().string();
}

/// All that tells one kernel from another, short of its source: editing that renames no case.
std::string kernel_identity(const UserKernel& kernel) {
  std::string text = fmt::format("{}\n{}\n{}\n", without_folder(kernel.file), kernel.entry,
                                 fmt::join(kernel.threads, "\n"));
  for (const std::string& option : kernel.options) {
    if (!option.starts_with("-I")) text += option + "\n";
  }
  for (const KernelArgument& argument : kernel.arguments) {
    text += fmt::format("{} {} {} {} {} {} {} {}\n", argument.name, name_of(argument.kind),
                        to_string(argument.format), argument.value, argument.count,
                        without_folder(argument.data), fmt::join(argument.values, ","),
                        without_folder(argument.expected));
  }
  for (const auto& [name, values] : kernel.parameters) {
    text += fmt::format("{}={}\n", name, values.front());
  }
  const Tolerance& limit = kernel.tolerance;
  return text + fmt::format("{} {} {} {}", limit.absolute.value_or(-1), limit.relative.value_or(-1),
                            limit.rms.value_or(-1), limit.outliers);
}

}  // namespace

std::string kernel_id(const UserKernel& kernel) {
  std::uint32_t hash = 2166136261U;  // FNV-1a: unlike std::hash, the same in every build.
  for (const unsigned char byte : kernel_identity(kernel)) hash = (hash ^ byte) * 16777619U;
  return fmt::format("{}-{:08x}", kernel.entry.substr(0, kernel.entry.find_first_of("< ")), hash);
}

}  // namespace textune
