#include "backends/vulkan/slang_source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "codegen/tokens.hpp"
#include "setup/device.hpp"

namespace textune::vulkan {
namespace {

bool is_blank(std::string_view token) {
  return token == " " || token == "\t" || token == "\n" || token.starts_with("//");
}

/// Edits a source's tokens in place.
class Respeller {
 public:
  explicit Respeller(std::string_view source) {
    for (const std::string_view token : tokens_of(source)) tokens_.emplace_back(token);
  }

  std::string respelt(bool has_doubles) {
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (at(i) == "\"") i = end_of_text(i);
      if (at(i) == "const") drop_if_of_pointer(i);
      if (at(i) == "__constant__") make_uniform_buffer(i);
      if (at(i) == "size_t") tokens_[i] = "uint64_t";
      rename_integer_type(i);
      if (has_doubles) i = mark_double(i);
    }
    return fmt::format("{}", fmt::join(tokens_, ""));
  }

 private:
  [[nodiscard]] std::string_view at(std::size_t i) const {
    return i < tokens_.size() ? std::string_view(tokens_[i]) : "";
  }
  [[nodiscard]] bool is_name(std::size_t i) const { return !at(i).empty() && is_identifier(at(i)); }
  [[nodiscard]] bool is_number(std::size_t i) const {
    return !at(i).empty() && at(i)[0] >= '0' && at(i)[0] <= '9';
  }
  /// The nearest token in the given direction that means something.
  [[nodiscard]] std::size_t next(std::size_t i, int direction = 1) const {
    do {
      i += direction;
    } while (i < tokens_.size() && (at(i).empty() || is_blank(at(i))));
    return i;
  }
  /// The quote that closes a string, or else the end of its line.
  [[nodiscard]] std::size_t end_of_text(std::size_t i) const {
    for (++i; i < tokens_.size() && at(i) != "\"" && at(i) != "\n"; ++i) i += at(i) == "\\" ? 1 : 0;
    return i;
  }

  void drop_if_of_pointer(std::size_t i) {
    std::size_t after = next(i);
    while (is_name(after)) after = next(after);
    // A type may be a macro's call, as in VALUE(image).
    if (at(after) == "(" && at(next(next(after))) == ")") after = next(next(next(after)));
    if (at(after) == "*" || at(next(i, -1)) == "*") tokens_[i] = "     ";
  }

  /// `__constant__ T name[N];` becomes `ConstantBuffer<T[N]> name;`.
  void make_uniform_buffer(std::size_t i) {
    std::size_t name = i;
    while (is_name(next(name))) name = next(name);
    std::size_t end = next(name);
    if (at(end) != "[") return;
    while (end < tokens_.size() && at(end) != ";" && at(end) != "=") ++end;
    if (at(end) != ";") return;
    tokens_[i] = "ConstantBuffer<";
    tokens_[end] = fmt::format("> {};", std::exchange(tokens_[name], ""));
  }

  void rename_integer_type(std::size_t i) {
    static const std::map<std::string, int, std::less<>> bits_of{
        {"char", 8}, {"short", 16}, {"long", 64}, {"signed", 0}, {"unsigned", 0}};
    if (!bits_of.contains(at(i))) return;
    const bool is_unsigned = at(i) == "unsigned";
    int bits = 32;
    for (std::size_t word = i; bits_of.contains(at(word)) || at(word) == "int"; word = next(word)) {
      if (const auto size = bits_of.find(at(word)); size != bits_of.end() && size->second > 0)
        bits = size->second;
      tokens_[word].clear();
    }
    tokens_[i] = fmt::format("{}int{}_t", is_unsigned ? "u" : "", bits);
  }

  /// Returns the place of the number's last token, since an exponent's sign splits it.
  std::size_t mark_double(std::size_t i) {
    if (!is_number(i) || at(i).find_first_of("xX") != std::string_view::npos) return i;
    const bool is_real = at(i).find_first_of(".eE") != std::string_view::npos || at(i - 1) == ".";
    if ((at(i).ends_with('e') || at(i).ends_with('E')) && is_number(i + 2)) i += 2;
    const char last = at(i).back();
    if (is_real && (last == '.' || (last >= '0' && last <= '9'))) tokens_[i] += "l";
    return i;
  }

  std::vector<std::string> tokens_;
};

KernelSignature::Parameter parameter_of(std::vector<std::string_view> declaration) {
  declaration.pop_back();  // This is the parameter's name.
  std::erase(declaration, "const");
  KernelSignature::Parameter parameter{fmt::format("{}", fmt::join(declaration, " "))};
  for (const std::string_view token : declaration) {
    if (token == "*") parameter.kind = ParameterKind::pointer;
    if (token == "Buffer") parameter.kind = ParameterKind::texel_buffer;
    if (token.starts_with("Sampler")) parameter.kind = ParameterKind::sampled_image;
    if (token.starts_with("RWTexture")) parameter.kind = ParameterKind::storage_image;
  }
  return parameter;
}

/// `tokens` starts with the kernel's name.
KernelSignature signature_of(std::span<const std::string_view> tokens) {
  KernelSignature kernel{std::string(tokens[0])};
  std::vector<std::string_view> declaration;
  int depth = 0;
  for (const std::string_view token : tokens.subspan(2)) {
    if (depth == 0 && (token == "," || token == ")")) {
      if (declaration.size() > 1) kernel.parameters.push_back(parameter_of(declaration));
      declaration.clear();
      if (token == ")") break;
      continue;
    }
    depth += (token == "(" || token == "<" ? 1 : 0) - (token == ")" || token == ">" ? 1 : 0);
    declaration.push_back(token);
  }
  return kernel;
}

}  // namespace

std::string respelt_for_slang(std::string_view source, bool has_doubles) {
  return Respeller(source).respelt(has_doubles);
}

std::vector<KernelSignature> kernel_signatures(std::string_view preprocessed) {
  std::vector<std::string_view> tokens;
  // The preprocessor puts a space between any two tokens, so a string stays in one piece.
  for (std::size_t end = 0; end < preprocessed.size();) {
    const std::size_t start = preprocessed.find_first_not_of(" \n", end);
    end = preprocessed.find_first_of(" \n", start);
    if (start != std::string_view::npos) tokens.push_back(preprocessed.substr(start, end - start));
  }
  std::vector<KernelSignature> kernels;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    // Other compilers would fail with a page of syntax errors that hide their one cause.
    if (tokens[i] == "__global__" || tokens[i] == "__device__")
      throw CompileError("CUDA C++ needs a CUDA device; for Vulkan, write the common subset");
    if (tokens[i] == kernel_mark && i + 4 < tokens.size())
      kernels.push_back(signature_of(std::span(tokens).subspan(i + 2)));
  }
  return kernels;
}

std::string entry_point_name(const std::string& kernel) { return "textune_entry_" + kernel; }
std::string values_name(const std::string& kernel) { return "textune_values_" + kernel; }
std::string texture_name(const std::string& kernel, std::size_t index) {
  return fmt::format("textune_texture_{}_{}", index, kernel);
}

std::string entry_point_text(const KernelSignature& kernel) {
  const std::string values = values_name(kernel.name);
  std::string fields;
  std::string globals;
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const auto& [type, kind] = kernel.parameters[i];
    if (kind == ParameterKind::value || kind == ParameterKind::pointer) {
      fields += fmt::format("{} textune_{}; ", type, i);
      arguments.push_back(fmt::format("{}.textune_{}", values, i));
    } else {
      arguments.push_back(texture_name(kernel.name, i));
      globals += fmt::format("{} {};\n", type, arguments.back());
    }
  }
  if (!fields.empty())
    globals += fmt::format("struct {0}_t {{ {1}}};\nConstantBuffer<{0}_t> {0};\n", values, fields);
  return fmt::format(
      "{}[numthreads(textune_block_width, textune_block_height, textune_block_depth)]\n"
      "void {}() {{ textune_begin(); {}({}); textune_end(); }}\n",
      globals, entry_point_name(kernel.name), kernel.name, fmt::join(arguments, ", "));
}

}  // namespace textune::vulkan
