#include "codegen/kernel_files.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "model/error.hpp"
#include "model/fingerprint.hpp"

namespace textune {

const std::map<std::string, std::string_view>& embedded_kernels();

namespace {

std::map<std::string, std::string> load_kernel_files() {
  std::map<std::string, std::string> files(embedded_kernels().begin(), embedded_kernels().end());
  const char* folder = std::getenv("TEXTUNE_KERNEL_DIR");
  if (folder == nullptr || *folder == 0) return files;
  if (!std::filesystem::is_directory(folder)) {
    throw InputError(fmt::format("TEXTUNE_KERNEL_DIR: {} is not a folder; unset it", folder));
  }
  for (auto& [path, text] : files) {
    if (const std::ifstream file(std::filesystem::path(folder) / path); file) {
      std::ostringstream content;
      content << file.rdbuf();
      text = content.str();
    }
  }
  return files;
}

const std::map<std::string, std::string>& current_kernel_files() {
  static const auto files = load_kernel_files();
  return files;
}

}  // namespace

std::string_view kernel_file(const std::string& path) { return current_kernel_files().at(path); }

std::string kernel_hash() {
  return fmt::format(
      "{:016x}",
      Fingerprint().add(std::string_view(TEXTUNE_VERSION), current_kernel_files()).value());
}

}  // namespace textune
