#include <fmt/format.h>

#include "backends/cuda/backend.hpp"

namespace textune::cuda {
namespace {

std::string replaced_everywhere(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// The user's `__launch_bounds__(…)`, where they wrote exactly one.
std::string own_launch_bounds(const std::string& text) {
  constexpr std::string_view word = "__launch_bounds__(";
  const std::size_t start = text.find(word);
  if (start == std::string::npos || start != text.rfind(word)) return "";
  int depth = 1;
  std::size_t end = start + word.size();
  for (; depth > 0 && end < text.size(); ++end) depth += (text[end] == '(') - (text[end] == ')');
  return text.substr(start, end - start);
}

/// The user's kernel becomes a function, which a wrapper with the same launch bounds calls.
std::string adapt_user_kernel(std::string& text, const std::string& /*entry_name*/,
                              Defines& defines) {
  defines.set("TEXTUNE_BOUNDS", replaced_everywhere(own_launch_bounds(text), "\n", " "));
  text = replaced_everywhere(text, "__global__", "__device__");
  text = replaced_everywhere(text, "__launch_bounds__", "TEXTUNE_NO_BOUNDS");
  return "TEXTUNE_WRAPPER";
}

}  // namespace

const Dialect dialect{
    .name = "cuda",
    .source_extension = ".cu",
    .has_constant_symbols = true,
    .compiles_in_block_size = true,
    .compiles_in_parallel = true,
    .has_handles = true,
    .has_dynamic_shared = true,
    .takes_option = [](std::string_view option) { return !option.starts_with("-cl-"); },
    .declare_constant =
        [](std::string_view type, std::string_view name, std::int64_t count) {
          return fmt::format("__constant__ {} {}[{}];\n", type, name, count);
        },
    .adapt_user_kernel = adapt_user_kernel,
};

}  // namespace textune::cuda
