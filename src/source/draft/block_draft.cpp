#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "source/draft/drafting.hpp"

namespace textune {
namespace {

using BlockShape = std::array<std::int64_t, 3>;

struct FoundBlock {
  BlockShape shape;
  std::string where;
};

std::int64_t threads_in(const BlockShape& shape) { return shape[0] * shape[1] * shape[2]; }

std::optional<BlockShape> shape_of(const TypeScope& scope, const std::vector<TokenSpan>& sides) {
  BlockShape shape{1, 1, 1};
  if (sides.empty() || sides.size() > 3) return {};
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    shape[axis] = scope.value_of(sides[axis]).value_or(0);
    if (shape[axis] < 1 || shape[axis] > 1024) return {};
  }
  return threads_in(shape) <= 1024 ? std::optional(shape) : std::nullopt;
}

/// The scope with the integer variables that `tokens` give a constant value.
TypeScope with_local_constants(TypeScope scope, TokenSpan tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!is_among(tokens[i].text, {"int", "unsigned", "uint", "size_t"}) ||
        text_at(tokens, i + 2) != "=")
      continue;
    const TokenSpan rest = tokens.subspan(i);
    for (const Declaration& local : declarations_in(rest.first(find_outside_brackets(rest, ";"))))
      scope.arguments[local.name].value = scope.value_of(local.initialiser);
  }
  return scope;
}

/// The block of a launch, whose variables are declared in `before`.
std::optional<BlockShape> launched_shape(const TypeScope& scope, TokenSpan before,
                                         TokenSpan block) {
  if (text_at(block, 0) == "dim3") return shape_of(scope, list_items(inside_brackets(block, 1)));
  if (const auto count = shape_of(scope, {block}); count || block.size() != 1) return count;
  for (std::size_t i = before.size(); i-- > 0;) {
    if (before[i].text != block[0].text || !is_among(text_at(before, i - 1), {"dim3", ","}))
      continue;
    std::size_t open = i + 1;
    while (is_among(text_at(before, open), {"=", "dim3"})) ++open;
    if (is_among(text_at(before, open), {"(", "{"}))
      return shape_of(scope, list_items(inside_brackets(before, open)));
  }
  return {};
}

std::optional<FoundBlock> block_from_launch(const Drafting& drafting) {
  for (const OutlinedFunction& function : drafting.file.outline.functions) {
    const TokenSpan body = function.body;
    for (std::size_t i = 0; i < body.size(); ++i) {
      if (body[i].text != drafting.entry.name) continue;
      const std::size_t open = text_at(body, i + 1) == "<" ? after_group(body, i + 1) : i + 1;
      if (text_at(body, open) != "<<" || text_at(body, open + 1) != "<") continue;
      const TokenSpan rest = body.subspan(open + 2);
      const auto sizes = list_items(rest.first(find_outside_brackets(rest, ">>")));
      if (sizes.size() < 2) continue;
      const TypeScope scope = with_local_constants(drafting.file.file_scope(), body.first(i));
      if (const auto shape = launched_shape(scope, body.first(i), sizes[1]))
        return FoundBlock{*shape, "the launch at " + short_place(body[i])};
    }
  }
  return {};
}

/// The shared arrays of a fixed size that the entry declares.
std::vector<Declaration> shared_arrays(const Drafting& drafting) {
  std::vector<Declaration> arrays;
  const TokenSpan body = drafting.entry.body;
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (!is_among(body[i].text, {"__shared__", "__local", "local", "SHARED"})) continue;
    const TokenSpan rest = body.subspan(i);
    for (const Declaration& array : declarations_in(rest.first(find_outside_brackets(rest, ";")))) {
      const TokenSpan sides = array.declarator;
      if (text_at(sides, 1) == "[" && text_at(sides, 2) != "]" &&
          !has_token(sides, block_side_macros[0]))
        arrays.push_back(array);
    }
  }
  return arrays;
}

/// A tile is usually a block with a margin, as in tile[HEIGHT + 2 * R][WIDTH + 2 * R].
std::optional<FoundBlock> block_from_tile(const Drafting& drafting) {
  const TypeScope scope = with_local_constants(drafting.file.entry_scope(), drafting.entry.body);
  for (const Declaration& array : shared_arrays(drafting)) {
    std::vector<TokenSpan> sides;
    for (std::size_t i = 1; text_at(array.declarator, i) == "[";
         i = after_group(array.declarator, i)) {
      const TokenSpan side = without_parentheses(inside_brackets(array.declarator, i));
      sides.insert(sides.begin(), side.first(find_outside_brackets(side, "+")));
    }
    if (std::ssize(sides) != drafting.axes) continue;
    if (const auto shape = shape_of(scope, sides))
      return FoundBlock{
          *shape, fmt::format("the shared array {} ({})", array.name, short_place(array.place()))};
  }
  return {};
}

/// Finds the block in products such as `blockIdx.x * 16`.
std::optional<FoundBlock> block_from_indices(const Drafting& drafting) {
  const TokenSpan body = drafting.entry.body;
  std::vector<TokenSpan> sides(drafting.axes);
  const SourceToken* place = nullptr;
  const TypeScope scope = with_local_constants(drafting.file.entry_scope(), body);
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (!is_among(body[i].text, {"blockIdx", "get_group_id"})) continue;
    const std::size_t axis = std::string_view("xyz012").find(text_at(body, i + 2)) % 3;
    const std::size_t end = i + (body[i].text == "blockIdx" ? 3 : 4);
    const TokenSpan factor = text_at(body, end) == "*"
                                 ? between(body, end + 1, after_group(body, end + 1))
                             : text_at(body, i - 1) == "*" ? between(body, i - 2, i - 1)
                                                           : TokenSpan();
    if (axis >= sides.size() || !sides[axis].empty() || !scope.value_of(factor)) continue;
    sides[axis] = factor;
    place = &body[i];
  }
  const auto shape = shape_of(scope, sides);
  if (!shape) return {};
  return FoundBlock{*shape, "the index at " + short_place(*place)};
}

std::string blocks_json(const std::vector<BlockShape>& shapes, int axes) {
  std::vector<std::string> items;
  for (const BlockShape& shape : shapes) {
    const int sides = shape[2] > 1 ? 3 : std::max(axes, shape[1] > 1 ? 2 : 1);
    items.push_back(fmt::format("[{}]", fmt::join(std::span(shape).first(sides), ", ")));
  }
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::vector<BlockShape> usual_shapes(const Drafting& drafting) {
  const std::array<std::vector<BlockShape>, 3> by_axes{
      {{{256, 1, 1}, {128, 1, 1}, {64, 1, 1}},
       {{16, 16, 1}, {32, 8, 1}, {32, 4, 1}, {8, 8, 1}},
       {{8, 8, 4}, {32, 4, 2}, {4, 4, 4}}}};
  std::vector<BlockShape> shapes = by_axes[drafting.axes - 1];
  const auto bounds = arguments_of(drafting.entry.head, "__launch_bounds__");
  const auto most = bounds.empty() ? std::nullopt : drafting.file.entry_scope().value_of(bounds[0]);
  if (most && *most > 0)
    std::erase_if(shapes, [&](const BlockShape& shape) { return threads_in(shape) > *most; });
  if (shapes.empty()) shapes.push_back({*most, 1, 1});
  return shapes;
}

}  // namespace

int grid_axes(const Drafting& drafting) {
  for (int axis = 2; axis > 0; --axis) {
    const std::string letter(1, "xyz"[axis]);
    bool is_used = drafting.says({"global_" + letter}) || drafting.says({"block_" + letter});
    for (const char* index : {"threadIdx", "blockIdx"})
      is_used = is_used || drafting.says({index, ".", letter});
    for (const char* call : {"get_global_id", "get_group_id", "get_local_id"})
      is_used = is_used || drafting.says({call, "(", std::to_string(axis)});
    if (is_used) return axis + 1;
  }
  return 1;
}

void draft_blocks(const Drafting& drafting, CommentedJson& kernel) {
  const auto add = [&](const std::vector<BlockShape>& shapes, const std::string& comment) {
    kernel.add("blocks", blocks_json(shapes, drafting.axes), comment);
  };
  const TypeScope scope = drafting.file.entry_scope();
  if (const auto required =
          shape_of(scope, arguments_of(drafting.entry.whole, "reqd_work_group_size")))
    return add({*required}, "The kernel's reqd_work_group_size allows no other block.");
  const std::optional<FoundBlock> launched = block_from_launch(drafting);
  const std::optional<FoundBlock> indexed = block_from_indices(drafting);
  if (indexed || !shared_arrays(drafting).empty()) {
    const auto found = launched ? launched : indexed ? indexed : block_from_tile(drafting);
    if (found) {
      return add({found->shape},
                 fmt::format("The kernel seems to assume its block, which is taken from {}.",
                             found->where));
    }
    kernel.add("blocks", fmt::format("[{}]", blank("the block that you launch, such as [16, 16]")),
               "The kernel's shared array has a fixed size, so it seems to assume its block.");
    return;
  }
  std::vector<BlockShape> shapes = usual_shapes(drafting);
  std::string comment =
      "Only these blocks are tried. Remove any that the kernel isn't written for.";
  if (launched) {
    std::erase(shapes, launched->shape);
    shapes.insert(shapes.begin(), launched->shape);
    comment += fmt::format(" The first is that of {}.", launched->where);
  }
  add(shapes, comment);
}

}  // namespace textune
