#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "data/json_text.hpp"
#include "model/spelling.hpp"
#include "source/draft/drafting.hpp"

namespace textune {
namespace {

/// The side that a parameter's name suggests, as imageW suggests the width, or else "".
std::string side_named(const std::string& name) {
  struct Side {
    const char* side;
    char letter;
    std::initializer_list<std::string_view> endings;
  };
  const std::string plain = folded(name);
  for (const Side& each :
       {Side{"width", 'w', {"width", "cols", "columns", "dimx", "sizex", "xsize", "xdim"}},
        Side{"height", 'h', {"height", "rows", "dimy", "sizey", "ysize", "ydim"}},
        Side{"depth", 'd', {"depth", "dimz", "sizez", "zsize", "zdim"}}}) {
    const bool has_initial =
        plain.ends_with(each.letter) && name.size() > 2 &&
        (name[name.size() - 2] == '_' ||
         (std::isupper(name.back()) != 0 && std::islower(name[name.size() - 2]) != 0));
    const std::string count{'n', each.letter == 'w' ? 'x' : each.letter == 'h' ? 'y' : 'z'};
    if (has_initial || plain == std::string(1, each.letter) || plain == count ||
        std::ranges::any_of(each.endings,
                            [&](std::string_view ending) { return plain.ends_with(ending); }))
      return each.side;
  }
  return "";
}

bool mentions_any(const std::string& name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return folded(name).find(word) != std::string::npos; });
}

class ArgumentDrafter {
 public:
  explicit ArgumentDrafter(const Drafting& drafting) : drafting_(drafting) {
    for (const Declaration& parameter : drafting.entry.parameters) {
      if (has_token(parameter.declarator, "*")) note_output_subscripts(parameter.name);
    }
  }

  void add(CommentedJson& list, const std::string& name, const std::string& path,
           const SourceType& type, const Declaration& declared) {
    CommentedJson& item = list.add("", "{");
    item.add("name", json_quoted(name));
    using enum SourceType::Kind;
    if (type.pointers > 0) return add_buffer(item, declared.name, path, type);
    if (type.kind == record) return add_members(item, path, type);
    if (type.kind == texture || type.kind == sampler) return add_handle(item, path, type);
    if (type.kind == surface) return add_surface(item, path, type);
    add_value(item, name, type, declared);
  }

  void add_constant(CommentedJson& list, const Declaration& variable) {
    const SourceType type = drafting_.file.file_scope().type_of(variable);
    CommentedJson& item =
        list.add("", "{",
                 fmt::format("This fills `{} {}` ({}).", spelled(variable.specifiers),
                             spelled(variable.declarator), short_place(variable.place())));
    item.add("name", json_quoted(variable.name));
    item.add("kind", R"("constant")");
    if (type.kind == SourceType::Kind::record && !type.is_array)
      return add_members(item, variable.name, type);
    item.add("type", element_type(type));
    item.add("values",
             blank(type.elements && type.is_number() && *type.elements * type.channels == 1
                       ? "a number"
                       : "a list of numbers, or one for all"));
  }

  /// A spec must have something to check, so a kernel that seems to write nothing gets a blank.
  [[nodiscard]] bool has_output() const { return has_output_; }

 private:
  void note_output_subscripts(const std::string& name) {
    const BufferUse use = buffer_use(drafting_, name);
    if (use.is_written) output_subscripts_.insert(use.subscripts.begin(), use.subscripts.end());
  }

  [[nodiscard]] std::string output_count() const {
    if (!drafting_.inputs.empty() && is_cube(drafting_.inputs[0].type) && drafting_.axes == 2)
      return "6 * width * height";
    return drafting_.axes == 3 ? "width * height * depth" : is_flat() ? "width" : "width * height";
  }
  [[nodiscard]] bool is_flat() const {
    return drafting_.axes == 1 &&
           (drafting_.inputs.empty() || dimensions(drafting_.inputs[0].type) != 2);
  }

  static std::string element_type(const SourceType& type) {
    if (!type.is_number() || type.pointers > 1)
      return blank("the type of its elements, such as f32");
    const bool is_long = type.kind == SourceType::Kind::integer && type.channel_bytes == 8;
    return json_quoted(is_long ? fmt::format("u32x{}", 2 * type.channels) : type.spec_name());
  }

  void add_members(CommentedJson& item, const std::string& path, const SourceType& type) {
    if (!type.is_plain_record())
      item.comment +=
          " The struct has a base, a union or packing, so check that these members give its "
          "layout.";
    CommentedJson& members = item.add("members", "[");
    for (const SourceMember& member : type.members) {
      SourceType one = member.type;
      const bool is_split = one.is_array && (!one.is_number() || one.pointers > 0);
      const std::int64_t count =
          is_split ? std::min<std::int64_t>(one.elements.value_or(1), 4096) : 1;
      for (std::int64_t i = 0; i < count; ++i)
        add(members, is_split ? fmt::format("{}{}", member.name, i) : member.name,
            path + "." + member.name, one, *member.declaration);
    }
    // An empty struct still takes a byte.
    if (type.members.empty()) members.add("", R"({"name": "unused", "type": "u8", "value": 0})");
  }

  void add_handle(CommentedJson& item, const std::string& path, const SourceType& type) {
    const bool is_texture = type.kind == SourceType::Kind::texture;
    const auto& inputs = drafting_.inputs;
    const bool is_input = next_input_ < inputs.size() && inputs[next_input_].path == path;
    if (is_texture && !is_input) {
      item.add("type", R"("u64")");
      item.add("value", "0");
      return;
    }
    item.add("kind", is_texture ? R"("texture")" : R"("sampler")");
    std::string input = is_texture       ? inputs[next_input_++].name
                        : inputs.empty() ? ""
                                         : inputs[0].name;
    for (const TextureCall& call : drafting_.reach.texture_calls) {
      if (is_texture || call.handles.empty() ||
          std::ranges::count(call.samplers, path, &SamplerInSource::parameter) == 0)
        continue;
      const auto read = std::ranges::find(inputs, call.handles[0], &DraftedInput::path);
      if (read != inputs.end()) input = read->name;
      break;
    }
    if (inputs.size() > 1) item.add("input", json_quoted(input));
  }

  void add_surface(CommentedJson& item, const std::string& path, const SourceType& type) {
    has_output_ = true;
    SourceType texel;
    ImageType image = type.image.value_or(ImageType::d2);
    for (const TextureCall& call : drafting_.reach.surface_calls) {
      if (!call.handles.empty() && std::ranges::count(call.handles, path) == 0) continue;
      if (call.texel.is_number()) texel = call.texel;
      image = call.image.value_or(image);
    }
    if (drafting_.file.is_opencl()) {
      texel.channels = 4;
      if (texel.kind == SourceType::Kind::integer) texel.channel_bytes = 1;
      item.comment = "The type is a guess: give the format of the image that you write.";
    }
    item.add("kind", R"("surface")");
    item.add("type", texel.is_number() ? json_quoted(texel.spec_name())
                                       : blank("the format that it holds, such as f32 or u8x4"));
    const int sides = dimensions(image) + (has_slices(image) && image != ImageType::d3 ? 1 : 0);
    item.add("extent", sides == 1   ? R"(["width"])"
                       : sides == 2 ? R"(["width", "height"])"
                                    : R"(["width", "height", "depth"])");
    if (sides > dimensions(image)) item.add("layered", "true");
  }

  [[nodiscard]] std::string guessed_size(const std::string& name) const {
    const std::string side = side_named(name);
    if (mentions_any(name, {"filter", "kernel", "mask", "window", "tile", "block", "patch",
                            "border", "band", "max"}))
      return "";
    if (side.empty()) {
      const bool counts =
          is_among(folded(name), {"n", "size", "count", "length", "len", "numelements"});
      return counts && drafting_.axes == 1 ? output_count() : "";
    }
    const bool is_of_input =
        folded(name).starts_with("in") || mentions_any(name, {"src", "source", "tex", "vol"});
    if (is_of_input && !drafting_.inputs.empty()) return drafting_.inputs[0].name + "." + side;
    return side == "depth" && drafting_.axes < 3 ? "" : side;
  }

  void add_value(CommentedJson& item, const std::string& name, const SourceType& type,
                 const Declaration& declared) {
    if (!type.is_number()) {
      item.add("type",
               blank(fmt::format("the type behind {}, such as f32", spelled(declared.specifiers))));
      item.add("value", blank("its value"));
      return;
    }
    item.add("type", json_quoted(type.spec_name()));
    const std::int64_t count = type.elements.value_or(1) * type.channels;
    const auto by_default = drafting_.file.file_scope().value_of(declared.initialiser);
    const std::string size = count == 1 && !type.is_boolean ? guessed_size(name) : "";
    if (!size.empty() && (type.kind == SourceType::Kind::integer || name.size() > 2)) {
      item.add("value", json_quoted(size));
    } else if (by_default && count == 1) {
      item.add("value", std::to_string(*by_default));
    } else {
      item.add("value", blank(count > 1         ? fmt::format("a list of {} numbers", count)
                              : type.is_boolean ? "true or false"
                                                : "a number or an expression"));
    }
  }

  void add_buffer(CommentedJson& item, const std::string& name, const std::string& path,
                  const SourceType& type) {
    if (type.space == SourceType::Space::local) {
      item.add("kind", R"("local")");
      item.add("type", element_type(type));
      item.add("count", blank("its elements, such as block_threads"));
      return;
    }
    const bool is_constant = type.space == SourceType::Space::constant;
    if (is_constant && type.kind == SourceType::Kind::record) {
      item.add("kind", R"("constant")");
      return add_members(item, path, type);
    }
    const BufferUse use = buffer_use(drafting_, name);
    const bool is_output = use.is_written && !type.is_const && !is_constant;
    has_output_ = has_output_ || is_output;
    // One return is a bounds check. A second may leave some of the output as it was.
    const bool may_skip =
        std::ranges::count(drafting_.entry.body, "return", &SourceToken::text) > 1;
    const bool starts_at_zero = is_output && may_skip && !use.is_read;
    item.add("kind", json_quoted(is_constant               ? "constant"
                                 : !is_output              ? "in"
                                 : use.is_read || may_skip ? "inout"
                                                           : "out"));
    const bool packs = is_output && type.kind == SourceType::Kind::integer &&
                       type.element_bytes() == 4 && type.channels == 1 &&
                       drafting_.says({"<<", "24"});
    item.add("type", packs ? R"("u8x4")" : element_type(type));
    if (packs) item.comment = "The kernel seems to pack four bytes, so each is judged by itself. ";
    const bool is_like_output = std::ranges::all_of(
        use.subscripts, [&](const std::string& text) { return output_subscripts_.contains(text); });
    const bool is_sized = is_output || !use.is_read || (is_like_output && !use.subscripts.empty());
    item.add("count", is_sized ? json_quoted(output_count()) : blank("its elements"));
    if (starts_at_zero) {
      item.comment += "It starts at 0, since the kernel may return without writing it.";
      item.add("values", "0");
    } else if (use.is_read) {
      item.comment += R"(Its contents are seeded random, unless you add "data" or "values".)";
    }
  }

  const Drafting& drafting_;
  std::set<std::string> output_subscripts_;
  std::size_t next_input_ = 0;
  bool has_output_ = false;
};

}  // namespace

void draft_arguments(const Drafting& drafting, CommentedJson& kernel) {
  CommentedJson& list = kernel.add("arguments", "[");
  ArgumentDrafter drafter(drafting);
  const TypeScope scope = drafting.file.entry_scope();
  for (const Declaration& parameter : drafting.entry.parameters) {
    if (has_token(parameter.specifiers, "SOURCE")) continue;
    SourceType type = scope.type_of(parameter);
    type.pointers += type.is_array ? 1 : 0;
    drafter.add(
        list,
        parameter.name.empty() ? fmt::format("unnamed{}", list.children.size()) : parameter.name,
        parameter.name, type, parameter);
  }
  for (CommentedJson& item : list.children) {
    if (drafter.has_output() || item.children.size() < 2 || item.children[1].json != R"("in")")
      continue;
    item.children[1].json = blank("in, out or inout");
  }
  for (const Declaration* variable : drafting.reach.constants) {
    if (!variable->is_initialised) drafter.add_constant(list, *variable);
  }
  if (drafting.file.source.used_macros.contains("CONSTANTS")) {
    CommentedJson& item = list.add("", "{",
                                   "The kernel says CONSTANTS, so give one such argument for each "
                                   "array that it reads from them.");
    item.add("name", blank("the array's name"));
    item.add("kind", R"("constant")");
    item.add("type", R"("f32")");
    item.add("values", blank("a list of numbers"));
  }
}

}  // namespace textune
