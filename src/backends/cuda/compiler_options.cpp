#include "backends/cuda/compiler_options.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "backends/cuda/as_written.hpp"

namespace textune::cuda {
namespace {

using OptionNames = std::set<std::string_view>;

const std::map<std::string_view, std::string_view> short_option_names{
    {"-D", "-D"}, {"--define-macro", "-D"}, {"-U", "-U"},       {"--undefine-macro", "-U"},
    {"-I", "-I"}, {"--include-path", "-I"}, {"-isystem", "-I"}, {"--system-include", "-I"}};

// clang-format off
const OptionNames options_with_values{
    "-std", "--std", "-maxrregcount", "--maxrregcount", "-Xptxas", "--ptxas-options", "-Xcompiler",
    "--compiler-options", "-ccbin", "--compiler-bindir", "-arch", "--gpu-architecture", "-gencode",
    "--generate-code", "-code", "--gpu-code", "-include", "--pre-include", "-fmad", "--fmad", "-ftz",
    "--ftz", "-prec-div", "--prec-div", "-prec-sqrt", "--prec-sqrt", "-Xcudafe", "-o", "-x",
    "--optimize"};
const OptionNames options_for_neither{
    as_written_option, "-arch", "--gpu-architecture", "-gencode", "--generate-code", "-code",
    "--gpu-code", "-c", "-o", "-x", "-ptx", "--ptx", "-cubin", "--cubin"};
const OptionNames options_of_nvcc_alone{
    "-O0", "-O1", "-O2", "-O3", "--optimize", "-g", "-m64", "-Xcompiler", "--compiler-options",
    "-ccbin", "--compiler-bindir", "-Xcudafe", "-expt-relaxed-constexpr", "--expt-relaxed-constexpr",
    "-extended-lambda", "--extended-lambda", "-expt-extended-lambda", "--expt-extended-lambda",
    "-allow-unsupported-compiler", "--allow-unsupported-compiler", "-Wno-deprecated-gpu-targets"};
const OptionNames options_of_nvrtc_alone{
    "-default-device", "--device-as-default-execution-space", "-device-int128", "--device-int128",
    "-device-float128", "--device-float128", "-builtin-move-forward", "--builtin-move-forward",
    "-builtin-initializer-list", "--builtin-initializer-list", "-minimal", "--minimal", "-no-cache",
    "--no-cache", "-no-source-include", "--no-source-include", "-pch", "--pch"};
// clang-format on

std::vector<std::string> options_without(const OptionNames& unknown,
                                         const std::vector<std::string>& options) {
  std::vector<std::string> words;
  for (auto option = options.begin(); option != options.end(); ++option) {
    const auto end = option->find_first_of("= ");
    const std::string name = option->substr(0, end);
    const auto short_name = short_option_names.find(name);
    const bool is_short = short_name != short_option_names.end();
    std::string word = *option;
    if (is_short || options_with_values.contains(name)) {
      word = is_short ? std::string(short_name->second) : name + "=";
      if (end != std::string::npos) {
        word += option->substr(end + 1);
      } else if (option + 1 != options.end()) {
        word += *++option;
      }
    }
    if (!unknown.contains(name) && !options_for_neither.contains(name)) words.push_back(word);
  }
  return words;
}

}  // namespace

std::vector<std::string> options_for_nvrtc(const std::vector<std::string>& options) {
  return options_without(options_of_nvcc_alone, options);
}

std::vector<std::string> options_for_nvcc(const std::vector<std::string>& options) {
  return options_without(options_of_nvrtc_alone, options);
}

}  // namespace textune::cuda
