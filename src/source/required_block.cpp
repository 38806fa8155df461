#include "source/required_block.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/error.hpp"
#include "source/kernel_file.hpp"

namespace textune {
namespace {

std::vector<TokenSpan> required_sides(const KernelFile& file) {
  for (const OutlinedFunction& function : file.outline.functions) {
    if (function.name != file.entry_name()) continue;
    const TokenSpan head = function.whole.first(function.whole.size() - function.body.size());
    auto sides = arguments_of(head, "reqd_work_group_size");
    if (sides.size() == 3) return sides;
  }
  return {};
}

/// A scope for each combination of the values of the parameters that the sides name.
std::vector<TypeScope> combinations_for(const UserKernel& kernel, const KernelFile& file,
                                        const std::vector<TokenSpan>& sides) {
  std::vector<TypeScope> scopes{file.file_scope()};
  for (const auto& [name, values] : kernel.parameters) {
    const auto names_it = [&word = name](TokenSpan side) { return has_token(side, word); };
    if (std::ranges::none_of(sides, names_it)) continue;
    std::vector<TypeScope> more;
    for (TypeScope& scope : scopes) {
      for (const ParameterValue& value : values) {
        if (!value.is_integer()) return {};
        scope.arguments[name].value = std::stoll(value.text);
        more.push_back(scope);
      }
    }
    scopes = std::move(more);
  }
  return scopes;
}

}  // namespace

void keep_to_required_block(UserKernel& kernel) {
  // With each parameter standing for itself, the sides are expressions of the parameters.
  ParameterValues names;
  for (const auto& [name, values] : kernel.parameters) names[name] = {name};
  for (const char* name : block_side_macros) names[name] = {name};
  const auto file = read_kernel_file(kernel, names);
  const std::vector<TokenSpan> sides = required_sides(*file);
  if (sides.empty()) return;
  if (std::ranges::any_of(kernel.parameters,
                          [&](const auto& parameter) {
                            return file->source.tested_macros.contains(parameter.first) &&
                                   std::ranges::none_of(sides, [&](TokenSpan side) {
                                     return has_token(side, parameter.first);
                                   });
                          }) &&
      !kernel.blocks.empty())
    return;  // An #if may choose between several such attributes.
  std::vector<std::array<int, 3>> blocks;
  for (const TypeScope& scope : combinations_for(kernel, *file, sides)) {
    std::array<int, 3> block{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int64_t side = scope.value_of(sides[axis]).value_or(0);
      if (side < 1 || side > 65536) return;
      block[axis] = static_cast<int>(side);
    }
    if (std::ranges::count(blocks, block) == 0) blocks.push_back(block);
  }
  if (blocks.empty()) return;
  if (!kernel.blocks.empty()) {
    std::erase_if(kernel.blocks,
                  [&](const auto& block) { return std::ranges::count(blocks, block) == 0; });
    if (kernel.blocks.empty()) {
      throw InputError(fmt::format(
          "kernel.blocks: the kernel's reqd_work_group_size ({}) asks for {}; leave blocks out",
          place_of(sides[0][0]), fmt::join(blocks[0], "x")));
    }
  } else {
    kernel.blocks = blocks;
  }
  constexpr std::array quantities{"block_width", "block_height", "block_depth"};
  for (std::size_t axis = 0; blocks.size() > 1 && axis < 3; ++axis) {
    const bool is_expression = std::ranges::all_of(sides[axis], [&](const SourceToken& token) {
      return kernel.parameters.contains(token.text) ||
             is_among(token.text, {"(", ")", "+", "-", "*", "/"}) ||
             ParameterValue{token.text}.is_integer();
    });
    const std::string constraint =
        fmt::format("{} == floor({})", quantities[axis], spelled(sides[axis]));
    if (is_expression && std::ranges::count(kernel.constraints, constraint) == 0)
      kernel.constraints.push_back(constraint);
  }
}

}  // namespace textune
