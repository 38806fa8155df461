#include <algorithm>

#include "stand_in/nvrtc/host_compiler.hpp"

namespace stand_in {

ModuleBuild::ModuleBuild(int version)
    : architectures(version >= 13000
                        ? std::vector{75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121}
                        : std::vector{50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90}),
      header{.sm = architectures.front(), .nvrtc_version = version, .is_ptx = 1} {}

bool ModuleBuild::take(const std::string& option) {
  const auto is_one_of = [&](std::initializer_list<const char*> prefixes) {
    return std::ranges::any_of(prefixes,
                               [&](const char* prefix) { return option.starts_with(prefix); });
  };
  const std::string value = option.substr(option.find('=') + 1);
  if (is_one_of({"--gpu-architecture=", "-arch="})) {
    header.is_ptx = value.starts_with("compute_") ? 1 : 0;
    header.sm = std::stoi(value.substr(value.find('_') + 1));
    return std::ranges::binary_search(architectures, header.sm);
  }
  std::vector<std::string>& words = build.preprocessor_options;
  if (is_one_of({"-D", "-U", "-I"})) words.push_back(option);
  if (is_one_of({"--define-macro="})) words.push_back("-D" + value);
  if (is_one_of({"--include-path="})) words.push_back("-I" + value);
  if (is_one_of({"--pre-include=", "-include="})) words.insert(words.end(), {"-include", value});
  if (is_one_of({"--std=c++20", "-std=c++20"})) {
    words.emplace_back("-std=c++20");
    build.linker_options.emplace_back("-std=c++20");
  }
  // clang-format off
  return is_one_of({
      "-D", "-U", "-I", "--define-macro=", "--include-path=", "--pre-include=", "-include=",
      "--disable-warnings", "-w", "--std=", "-std=", "--use_fast_math", "-use_fast_math", "--fmad=",
      "-fmad=", "--ftz=", "-ftz=", "--prec-", "-prec-", "--maxrregcount=", "-maxrregcount=",
      "-lineinfo", "--generate-line-info", "--restrict", "-restrict", "--ptxas-options=", "-Xptxas",
      "--extra-device-vectorization"});
  // clang-format on
}

std::optional<std::string> ModuleBuild::compile(const std::string& source, std::string& log) const {
  HostBuild whole = build;
  whole.preprocessor_options.insert(
      whole.preprocessor_options.end(),
      {"-D__CUDA_ARCH__=" + std::to_string(10 * header.sm),
       "-D__CUDACC_VER_MAJOR__=" + std::to_string(header.nvrtc_version / 1000),
       "-D__CUDACC_VER_MINOR__=" + std::to_string(header.nvrtc_version % 1000 / 10)});
  const auto library = compile_for_host(source, whole, log);
  if (!library) return std::nullopt;
  ImageHeader first = header;
  first.library_bytes = library->size();
  return std::string(reinterpret_cast<const char*>(&first), sizeof first) + *library;
}

}  // namespace stand_in
