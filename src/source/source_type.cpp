#include "source/source_type.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace textune {
namespace {

using TypeKind = SourceType::Kind;

/// Types may refer to themselves, as a list's node does.
constexpr int deepest_type = 12;

SourceType integer_type(int bytes, bool is_signed) {
  return {.kind = TypeKind::integer, .channel_bytes = bytes, .is_signed = is_signed};
}

std::optional<SourceType> scalar_type_named(std::string_view name) {
  struct Row {
    int bytes;
    std::string_view floating, with_sign, without_sign;
  };
  static constexpr auto rows =
      std::to_array<Row>({{1, "", " char int8_t i8 ", " uchar uint8_t u8 bool "},
                          {2, " half __half ", " short int16_t i16 ", " ushort uint16_t u16 "},
                          {4, " float ", " int int32_t i32 ", " uint uint32_t u32 "},
                          {8, " double ", " long longlong int64_t i64 ptrdiff_t intptr_t ",
                           " ulong ulonglong uint64_t u64 size_t uintptr_t "}});
  const std::string word = fmt::format(" {} ", name);
  for (const Row& row : rows) {
    const auto lists = [&](std::string_view names) { return names.find(word) != names.npos; };
    if (lists(row.floating)) return SourceType{TypeKind::floating, row.bytes};
    if (!lists(row.with_sign) && !lists(row.without_sign)) continue;
    SourceType type = integer_type(row.bytes, lists(row.with_sign));
    type.is_boolean = name == "bool";
    return type;
  }
  return {};
}

std::optional<SourceType> number_type_named(std::string_view name, bool pads_triples) {
  if (is_among(name, {"cuComplex", "cuFloatComplex", "cufftComplex"})) name = "float2";
  if (name == "dim3") name = "uint3";
  if (auto scalar = scalar_type_named(name)) return scalar;
  for (const int channels : {16, 1, 2, 3, 4, 8}) {
    const std::string count = std::to_string(channels);
    if (!name.ends_with(count)) continue;
    auto type = scalar_type_named(name.substr(0, name.size() - count.size()));
    if (type) type->channels = channels == 3 && pads_triples ? 4 : channels;
    return type;
  }
  return {};
}

/// These names keep their meaning even where a file defines them for itself.
std::optional<SourceType> handle_type_named(std::string_view name) {
  if (is_among(name, {"cudaTextureObject_t", "CUtexObject"})) return SourceType{TypeKind::texture};
  if (is_among(name, {"cudaSurfaceObject_t", "CUsurfObject"})) return SourceType{TypeKind::surface};
  if (name == "sampler_t") return SourceType{TypeKind::sampler};
  for (const ImageType image : all_of<ImageType>()) {
    if (name == fmt::format("image{}_t", name_of(image)))
      return SourceType{.kind = TypeKind::texture, .image = image};
  }
  return {};
}

SourceType keyword_type(TokenSpan words) {
  if (has_token(words, "float")) return {TypeKind::floating, 4};
  if (has_token(words, "double")) return {TypeKind::floating, 8};
  const int bytes = has_token(words, "char")    ? 1
                    : has_token(words, "short") ? 2
                    : has_token(words, "long")  ? 8
                                                : 4;
  return integer_type(bytes, !has_token(words, "unsigned"));
}

int asked_alignment(const TypeScope& scope, TokenSpan tokens) {
  for (const char* name : {"__align__", "__builtin_align__", "alignas", "aligned", "_Alignas"}) {
    for (const TokenSpan argument : arguments_of(tokens, name))
      return static_cast<int>(scope.value_of(argument).value_or(0));
  }
  return 0;
}

SourceType record_type(const TypeScope& outer, const OutlinedRecord& record,
                       const std::vector<TokenSpan>& given) {
  TypeScope scope = outer.instance(record.template_parameters, given);
  scope.depth += 2;
  SourceType type{.kind = TypeKind::record, .record = &record};
  type.align_bytes =
      std::max(asked_alignment(scope, record.head), asked_alignment(scope, record.tail));
  for (const Declaration& member : record.members)
    type.members.push_back({member.name, scope.type_of(member), &member});
  return type;
}

SourceType type_by_name(const TypeScope& scope, const std::string& name,
                        const std::vector<TokenSpan>& given) {
  if (const auto found = scope.arguments.find(name); found != scope.arguments.end())
    return found->second.type;
  if (const auto handle = handle_type_named(name)) return *handle;
  const Outline& outline = scope.outline;
  if (const std::size_t records = outline.record_names.count(name); records > 0) {
    if (records > 1) return {};
    return record_type(scope, *outline.record_names.find(name)->second, given);
  }
  if (outline.plain_enums.contains(name)) return integer_type(4, true);
  const auto [first, last] = outline.typedefs.equal_range(name);
  if (first == last) {
    if (is_among(name, {"texture", "surface"}) && !given.empty()) return {TypeKind::old_reference};
    return number_type_named(name, scope.pads_triples).value_or(SourceType{});
  }
  const TypeScope file{outline, scope.pads_triples, {}, scope.depth + 1};
  SourceType type = file.type_of(first->second);
  // Namespaces or structs may give one name several meanings.
  const bool agree = std::all_of(first, last, [&one = first->second](const auto& other) {
    return spelled(other.second.specifiers) == spelled(one.specifiers);
  });
  return agree ? type : SourceType{};
}

SourceType specified_type(const TypeScope& scope, TokenSpan words) {
  if (const std::size_t brace = find_outside_brackets(words, "{"); brace < words.size()) {
    const auto record = scope.outline.records.find(&words[brace]);
    if (record != scope.outline.records.end()) return record_type(scope, record->second, {});
    return has_token(words.first(brace), ":") ? SourceType{} : integer_type(4, true);
  }
  std::optional<std::size_t> name;
  for (std::size_t i = 0; i < words.size(); i = after_group(words, i)) {
    const std::string& word = words[i].text;
    if (is_type_keyword(word)) return keyword_type(words);
    // A member of a template, such as Traits<T>::type, can't be looked up by its name.
    if (word == "decltype" || (word == "::" && (text_at(words, i - 1) == ">" ||
                                                scope.arguments.contains(text_at(words, i - 1)))))
      return {};
    if (is_name(word) && !is_qualifier(word) && !is_attribute(word)) name = i;
  }
  if (!name) return {};
  const bool has_arguments = text_at(words, *name + 1) == "<";
  return type_by_name(scope, words[*name].text,
                      list_items(has_arguments ? inside_brackets(words, *name + 1) : TokenSpan()));
}

void qualify(SourceType& type, std::string_view word) {
  if (word.starts_with("__") && !word.ends_with("__")) word.remove_prefix(2);
  if (word == "const" && type.pointers == 0) type.is_const = true;
  if (word == "global") type.space = SourceType::Space::global;
  if (word == "local") type.space = SourceType::Space::local;
  if (word == "constant") type.space = SourceType::Space::constant;
  if (is_among(word, {"write_only", "read_write"}) && type.image) type.kind = TypeKind::surface;
}

}  // namespace

std::string SourceType::spec_name() const {
  if (is_boolean) return "bool";
  return fmt::format("{}{}{}",
                     kind == Kind::floating ? 'f'
                     : is_signed            ? 'i'
                                            : 'u',
                     8 * channel_bytes, channels > 1 ? fmt::format("x{}", channels) : "");
}

bool SourceType::holds_texture() const {
  return kind == Kind::texture || std::ranges::any_of(members, [](const SourceMember& member) {
           return member.type.holds_texture();
         });
}

SourceType TypeScope::type_of(const Declaration& declaration) const {
  if (depth > deepest_type) return {};
  const TokenSpan words = declaration.specifiers;
  SourceType type = specified_type(*this, words);
  for (std::size_t i = 0; i < words.size(); i = after_group(words, i)) qualify(type, words[i].text);
  const TokenSpan rest = declaration.declarator;
  if (!has_token(words, "{"))
    type.align_bytes = std::max(type.align_bytes, asked_alignment(*this, words));
  type.align_bytes = std::max(type.align_bytes, asked_alignment(*this, rest));
  for (std::size_t i = 0; i < rest.size(); i = after_group(rest, i)) {
    if (rest[i].text == "*") ++type.pointers;
    if (rest[i].text == "(" && !is_attribute(text_at(rest, i - 1))) return {};
    if (rest[i].text != "[") continue;
    const std::optional<std::int64_t> side = value_of(inside_brackets(rest, i));
    const bool is_known =
        side && *side >= 0 && type.elements && *side < (1 << 24) && *type.elements < (1 << 24);
    type.elements = is_known ? std::optional(*type.elements * *side) : std::nullopt;
    type.is_array = true;
  }
  return type;
}

SourceType TypeScope::type_named(TokenSpan tokens) const {
  const std::size_t star = find_outside_brackets(tokens, "*");
  return type_of({.specifiers = tokens.first(star), .declarator = tokens.subspan(star)});
}

std::optional<std::int64_t> TypeScope::value_of(TokenSpan tokens) const {
  if (depth > deepest_type) return {};
  return constant_value(tokens, [&](const std::string& name) -> std::optional<std::int64_t> {
    if (const auto found = arguments.find(name); found != arguments.end())
      return found->second.value;
    // These are the values that Clang gives the parts of a sampler.
    static const std::map<std::string, int> sampler_bits{{"CLK_NORMALIZED_COORDS_FALSE", 0},
                                                         {"CLK_NORMALIZED_COORDS_TRUE", 1},
                                                         {"CLK_ADDRESS_NONE", 0},
                                                         {"CLK_ADDRESS_CLAMP_TO_EDGE", 2},
                                                         {"CLK_ADDRESS_CLAMP", 4},
                                                         {"CLK_ADDRESS_REPEAT", 6},
                                                         {"CLK_ADDRESS_MIRRORED_REPEAT", 8},
                                                         {"CLK_FILTER_NEAREST", 0x10},
                                                         {"CLK_FILTER_LINEAR", 0x20}};
    if (sampler_bits.contains(name)) return sampler_bits.at(name);
    if (outline.variables.count(name) != 1) return {};
    const Declaration& variable = outline.variables.find(name)->second;
    const bool is_fixed = std::ranges::any_of(variable.specifiers, [](const SourceToken& word) {
      return is_among(word.text,
                      {"const", "constexpr", "enum", "__constant", "constant", "sampler_t"});
    });
    if (!is_fixed) return {};
    return TypeScope{outline, pads_triples, {}, depth + 1}.value_of(variable.initialiser);
  });
}

TypeScope TypeScope::instance(const std::vector<Declaration>& parameters,
                              const std::vector<TokenSpan>& given) const {
  TypeScope inner{outline, pads_triples, {}, depth};
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const TypeScope& from = i < given.size() ? *this : inner;
    const TokenSpan tokens = i < given.size() ? given[i] : parameters[i].initialiser;
    TemplateArgument argument{from.type_named(tokens), from.value_of(tokens)};
    inner.arguments[parameters[i].name] = std::move(argument);
  }
  return inner;
}

}  // namespace textune
