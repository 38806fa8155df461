#include "source/kernel_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <mutex>

#include "data/user_source.hpp"

namespace textune {
namespace {

constexpr std::string_view feature_tests = R"(
#define __has_attribute(x) 0
#define __has_builtin(x) 0
#define __has_cpp_attribute(x) 0
#define __has_extension(x) 0
#define __has_feature(x) 0
)";

// The structs are those of the runtime's headers that kernels take by value.
constexpr std::string_view cuda_preamble = R"(
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDA_ARCH__ 750
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define CUDA_VERSION 13000
#define CUDART_VERSION 13000
#define __GNUC__ 12
#define __linux__ 1
#define __LP64__ 1
struct cudaExtent { size_t width, height, depth; };
struct cudaPitchedPtr { void* ptr; size_t pitch, xsize, ysize; };
)";

constexpr std::string_view opencl_preamble = R"(
#define CL_VERSION_1_0 100
#define CL_VERSION_1_1 110
#define CL_VERSION_1_2 120
#define CL_VERSION_2_0 200
#define CL_VERSION_3_0 300
#define __OPENCL_VERSION__ 300
#define __ENDIAN_LITTLE__ 1
#define __IMAGE_SUPPORT__ 1
#define cl_khr_fp64 1
#define cl_khr_3d_image_writes 1
#define cl_khr_byte_addressable_store 1
#define cl_khr_global_int32_base_atomics 1
#define cl_khr_global_int32_extended_atomics 1
#define cl_khr_local_int32_base_atomics 1
#define cl_khr_local_int32_extended_atomics 1
)";

/// A kernel may test for these names of textune's prelude, but they must stay in sight.
constexpr std::string_view prelude_preamble = R"(
#define SOURCE SOURCE
#define KERNEL KERNEL
#define CONSTANTS
)";

std::string definition(std::string_view name, std::string_view value) {
  return fmt::format("#undef {}\n#define {} {}\n", name.substr(0, name.find('(')), name, value);
}

std::string preamble_of(const UserKernel& kernel, std::string_view language,
                        const ParameterValues& macros) {
  std::string text(feature_tests);
  text += language == opencl_language ? opencl_preamble : cuda_preamble;
  if (language == opencl_language) text += definition("__OPENCL_C_VERSION__", "120");
  for (const std::string_view option : kernel.options) {
    if (option == "-cl-fast-relaxed-math") text += definition("__FAST_RELAXED_MATH__", "1");
    if (option.starts_with("-cl-std=CL") && option.size() == 13)
      text += definition("__OPENCL_C_VERSION__", fmt::format("{}{}0", option[10], option[12]));
    const std::string_view rest =
        option.substr(std::min(option.find_first_not_of(' ', 2), option.size()));
    if (option.starts_with("-U")) text += fmt::format("#undef {}\n", rest);
    if (!option.starts_with("-D")) continue;
    const std::size_t equals = rest.find('=');
    text += definition(rest.substr(0, equals), equals == rest.npos ? "1" : rest.substr(equals + 1));
  }
  for (const auto& [name, value] : macros) text += definition(name, value.macro());
  return text;
}

std::vector<SourceToken> entry_tokens(std::string_view entry) {
  std::vector<SourceToken> tokens;
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  for (std::size_t i = 0; i < entry.size(); ++i) {
    const bool continues = i > 0 && ((is_letter(entry[i]) && is_letter(entry[i - 1])) ||
                                     (entry[i] == ':' && entry[i - 1] == ':'));
    if (entry[i] == ' ') continue;
    if (!continues) tokens.emplace_back();
    tokens.back().text += entry[i];
  }
  return tokens;
}

bool uses_source(TokenSpan tokens) { return !arguments_of(tokens, "SOURCE").empty(); }

std::string_view language_by_keywords(const KernelFile& file) {
  if (has_token(file.source.tokens, "__global__")) return cuda_language;
  const bool has_kernel = std::ranges::any_of(file.outline.functions, [](const auto& function) {
    return function.is_kernel() && !has_token(function.head, "KERNEL");
  });
  return has_kernel ? opencl_language : "";
}

/// Whether the text declares `name` as a variable or a template's parameter.
bool declares(TokenSpan tokens, const std::string& name) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].text != name) continue;
    const std::string_view before = text_at(tokens, i - 1);
    if (text_at(tokens, i + 1) == "=" ||
        (is_name(before) && !is_among(before, {"return", "case", "else"})))
      return true;
  }
  return false;
}

class FileReader {
 public:
  FileReader(const UserKernel& kernel, const ParameterValues& macros)
      : kernel_(kernel), macros_(macros), entry_(entry_tokens(kernel.entry)) {
    for (const std::string& option : kernel.options) {
      if (option.starts_with("-I")) folders_.push_back(option.substr(2));
    }
  }

  [[nodiscard]] KernelFile read() const {
    if (kernel_.as_written()) return read_as(kernel_.language);
    const bool is_cl = kernel_.file.ends_with(".cl") || kernel_.file.ends_with(".ocl");
    const std::string_view likely = is_cl ? opencl_language : cuda_language;
    const auto leaves = kernel_.leaves();
    if (std::ranges::count(leaves, ArgumentKind::texture, &KernelArgument::kind) == 0 &&
        may_say_source()) {
      KernelFile file = read_as(likely, prelude_preamble);
      file.language.clear();
      if (uses_source(file.source.tokens)) return file;
    }
    KernelFile file = read_as(likely);
    const std::string_view found = language_by_keywords(file);
    if (!found.empty()) return found == likely ? std::move(file) : read_as(found);
    if (!file.kernels().empty()) {
      file.language.clear();
      return file;
    }
    // A file may hide its kernels from all but their own compiler.
    KernelFile other = read_as(is_cl ? cuda_language : opencl_language);
    return language_by_keywords(other) == other.language ? std::move(other) : std::move(file);
  }

 private:
  [[nodiscard]] bool may_say_source() const {
    const UserSource source = load_user_source(kernel_);
    return fmt::format("{}{}", source.text, fmt::join(kernel_.options, "")).find("SOURCE") !=
               std::string::npos ||
           (!folders_.empty() && source.files.size() > 1);
  }

  [[nodiscard]] KernelFile read_as(std::string_view language, std::string_view more = "") const {
    KernelFile file{.language = std::string(language), .macros = macros_, .entry = entry_};
    const auto read_with = [&](const ParameterValues& macros) {
      file.source = preprocess(preamble_of(kernel_, language, macros) + std::string(more),
                               kernel_.file, folders_, language != opencl_language);
    };
    // A macro would break the declaration of a template's parameter, or of a constant, that has its
    // name. So the names that may be such are first left as they are.
    ParameterValues defined = macros_;
    for (auto& [name, value] : defined) {
      if (has_token(entry_, name) || std::ranges::count(block_side_macros, name) > 0)
        value = {name};
    }
    read_with(defined);
    bool is_final = true;
    for (auto& [name, value] : defined) {
      if (value == macros_.at(name) || declares(file.source.tokens, name)) continue;
      value = macros_.at(name);
      is_final = is_final && !has_token(file.source.tokens, name) &&
                 !file.source.tested_macros.contains(name);
    }
    if (!is_final) read_with(defined);
    file.outline = outline_of(file.source.tokens);
    return file;
  }

  const UserKernel& kernel_;
  const ParameterValues& macros_;
  std::vector<SourceToken> entry_;
  std::vector<std::string> folders_;
};

}  // namespace

std::vector<const OutlinedFunction*> KernelFile::kernels() const {
  std::vector<const OutlinedFunction*> found;
  for (const OutlinedFunction& function : outline.functions) {
    if (function.is_kernel() && !function.body.empty()) found.push_back(&function);
  }
  return found;
}

std::string KernelFile::entry_name() const {
  const auto angle = std::ranges::find(entry, "<", &SourceToken::text);
  return angle == entry.begin() ? "" : (angle - 1)->text;
}

const OutlinedFunction* KernelFile::entry_function() const {
  std::vector<std::string> spaces;
  for (std::size_t i = 0; text_at(entry, i + 1) == "::"; i += 2) spaces.push_back(entry[i].text);
  std::vector<const OutlinedFunction*> found = kernels();
  std::erase_if(found, [&](const OutlinedFunction* kernel) {
    return kernel->name != entry_name() ||
           (kernel->is_template && kernel->template_parameters.empty());
  });
  if (found.size() > 1) {
    std::erase_if(found, [&](const OutlinedFunction* kernel) {
      std::vector<std::string> named = kernel->namespaces;
      std::erase(named, "");
      return named != spaces || kernel->is_template != has_token(entry, "<");
    });
  }
  return found.size() == 1 ? found.front() : nullptr;
}

TypeScope KernelFile::entry_scope() const {
  const OutlinedFunction* function = entry_function();
  if (function == nullptr) return file_scope();
  std::vector<SourceToken> expanded;
  for (const SourceToken& token : entry) {
    const auto macro = macros.find(token.text);
    for (SourceToken& piece :
         entry_tokens(macro == macros.end() ? token.text : macro->second.macro()))
      expanded.push_back(std::move(piece));
  }
  const std::size_t angle = std::ranges::find(expanded, "<", &SourceToken::text) - expanded.begin();
  return file_scope().instance(function->template_parameters,
                               list_items(between(expanded, angle + 1, expanded.size() - 1)));
}

std::shared_ptr<const KernelFile> read_kernel_file(const UserKernel& kernel,
                                                   const ParameterValues& macros) {
  static std::mutex guard;
  static std::map<std::string, std::shared_ptr<const KernelFile>> known;
  constexpr std::size_t most_known = 64;
  const auto key_of = [&](std::string_view language) {
    const bool reads =
        std::ranges::count(kernel.leaves(), ArgumentKind::texture, &KernelArgument::kind) > 0;
    return fmt::format("{}\n{}\n{}\n{}\n{}\n{}", kernel.file, kernel.entry, language,
                       language.empty() && reads, fmt::join(kernel.options, "\n"),
                       preamble_of({}, "", macros));
  };
  const std::scoped_lock lock(guard);
  const std::string key = key_of(kernel.language);
  if (known.contains(key) && known[key]->is_whole() && is_up_to_date(known[key]->source))
    return known[key];
  if (known.size() >= most_known) known.clear();
  const auto file = std::make_shared<const KernelFile>(FileReader(kernel, macros).read());
  return known[key] = known[key_of(file->language)] = file;
}

}  // namespace textune
