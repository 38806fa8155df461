#include "source/handle_trace.hpp"

#include <algorithm>

namespace textune {
namespace {

ValueOrigins members_named(const ValueOrigins& records, std::string_view name) {
  ValueOrigins found;
  for (const ValueOrigin& record : records) {
    for (const SourceMember& member : record.type.members) {
      if (member.name != name) continue;
      found.push_back({record.path + "." + member.name, member.type,
                       record.is_in_memory ? record.declared : &member.declaration->place(),
                       record.is_in_memory || member.type.pointers > 0});
    }
  }
  return found;
}

}  // namespace

bool is_on_device(const Declaration& variable) {
  return std::ranges::any_of(variable.specifiers, [](const SourceToken& word) {
    return is_among(word.text, {"__device__", "__constant__", "__managed__", "__shared__"});
  });
}

void HandleTrace::close_block() {
  if (blocks_.size() > 1) blocks_.pop_back();
}

void HandleTrace::declare(const std::string& name, ValueOrigins values) {
  blocks_.back()[name] = std::move(values);
}

void HandleTrace::declare(const Declaration& variable, ValueOrigins values) {
  // An integer that is passed on would only make a helper be walked once for each value.
  if (!values.empty() && values[0].sampler_bits &&
      types.type_of(variable).kind != SourceType::Kind::sampler)
    values.clear();
  for (ValueOrigin& value : values) {
    const SourceType type = types.type_of(variable);
    if (value.declared == nullptr && variable.is_initialised) value.declared = &variable.place();
    if (type.kind == SourceType::Kind::integer && value.type.kind == SourceType::Kind::texture)
      value.as_integer = &variable.place();
  }
  declare(variable.name, std::move(values));
}

void HandleTrace::assign(const std::string& name, TokenSpan expression) {
  for (auto block = blocks_.rbegin(); block != blocks_.rend(); ++block) {
    if (!block->contains(name)) continue;
    ValueOrigins& values = block->at(name);
    for (ValueOrigin& added : origins_of(expression)) {
      if (std::ranges::count(values, added.path, &ValueOrigin::path) == 0)
        values.push_back(std::move(added));
    }
    return;
  }
}

bool HandleTrace::is_local(const std::string& name) const {
  return std::ranges::any_of(blocks_, [&](const auto& block) { return block.contains(name); });
}

ValueOrigins HandleTrace::origins_named(const std::string& name) const {
  for (auto block = blocks_.rbegin(); block != blocks_.rend(); ++block) {
    if (block->contains(name)) return block->at(name);
  }
  if (name != "this") {
    if (ValueOrigins own = members_named(origins_named("this"), name); !own.empty()) return own;
  }
  for (auto [at, end] = types.outline.variables.equal_range(name); at != end; ++at) {
    const auto& variable = at->second;
    SourceType type = types.type_of(variable);
    if (is_on_device(variable) || type.kind == SourceType::Kind::old_reference)
      return {{name, std::move(type), &variable.place(), true}};
  }
  return {};
}

ValueOrigins HandleTrace::origins_of(TokenSpan expression) const {
  const TokenSpan tokens = without_parentheses(expression);
  if (tokens.empty()) return {};
  if (const std::size_t mark = find_outside_brackets(tokens, "?"); mark < tokens.size()) {
    const TokenSpan choices = tokens.subspan(mark + 1);
    const std::size_t colon = find_outside_brackets(choices, ":");
    ValueOrigins both = origins_of(choices.first(colon));
    for (ValueOrigin& other : origins_of(between(choices, colon + 1, choices.size())))
      both.push_back(std::move(other));
    return both;
  }
  const std::string& first = tokens[0].text;
  if (types.pads_triples && !is_local(first)) {
    const auto named = types.outline.variables.find(first);
    const bool has_name = named != types.outline.variables.end();
    if (const auto bits = types.value_of(tokens)) {
      return {{.path = std::to_string(*bits),
               .declared = has_name ? &named->second.place() : nullptr,
               .sampler_bits = bits}};
    }
  }
  if (first == "&" || first == "*") return origins_of(tokens.subspan(1));
  std::size_t next = after_group(tokens, 0);
  if (first.ends_with("_cast") || is_among(first, {"__ldg", "cudaTextureObject_t", "CUtexObject"}))
    return origins_of(
        between(tokens, first.ends_with("_cast") ? after_group(tokens, 1) : 1, tokens.size()));
  if (first == "(" && (is_name(text_at(tokens, next)) || text_at(tokens, next) == "("))
    return origins_of(tokens.subspan(next));
  ValueOrigins found = first == "(" ? origins_of(inside_brackets(tokens, 0)) : origins_named(first);
  for (; next < tokens.size() && !found.empty(); next = after_group(tokens, next)) {
    const std::string& step = tokens[next].text;
    if (step == "+" && found.front().type.pointers > 0) break;
    if (step == "." || step == "->") {
      found = members_named(found, text_at(tokens, ++next));
    } else if (step != "[") {
      return {};
    }
  }
  return found;
}

}  // namespace textune
