#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "data/json_text.hpp"
#include "source/draft/drafting.hpp"

namespace textune {
namespace {

using TextureCalls = std::vector<const TextureCall*>;

/// The calls that are traced to the handle, or else those that are traced to none.
TextureCalls calls_on(const Drafting& drafting, const std::string& path) {
  TextureCalls traced;
  TextureCalls lost;
  for (const TextureCall& call : drafting.reach.texture_calls) {
    if (std::ranges::count(call.handles, path) > 0) traced.push_back(&call);
    if (call.handles.empty()) lost.push_back(&call);
  }
  return traced.empty() ? lost : traced;
}

void add_handles(const Drafting& drafting, const std::string& path, const SourceType& type,
                 std::vector<DraftedInput>& inputs) {
  if (type.pointers > 0 || !type.holds_texture()) return;
  for (std::int64_t element = 0; element < std::min<std::int64_t>(type.elements.value_or(1), 64);
       ++element) {
    for (const SourceMember& member : type.members)
      add_handles(drafting, path + "." + member.name, member.type, inputs);
    if (type.kind != SourceType::Kind::texture) continue;
    std::string name = path.substr(path.rfind('.') + 1);
    if (name.empty() || type.is_array || std::ranges::count(inputs, name, &DraftedInput::name) > 0)
      name = fmt::format("{}{}", name.empty() ? "image" : name, inputs.size());
    const TextureCalls calls = calls_on(drafting, path);
    inputs.push_back(
        {name, path,
         type.image.value_or(calls.empty() ? ImageType::d2
                                           : calls[0]->image.value_or(ImageType::d2))});
  }
}

ImageType type_sampled(const Drafting& drafting, const std::string& name) {
  using enum ImageType;
  constexpr auto calls =
      std::to_array<std::pair<std::string_view, ImageType>>({{"sample_1d", d1},
                                                             {"sample_3d", d3},
                                                             {"sample_cube", cube},
                                                             {"sample_1d_layer", d1_array},
                                                             {"sample_2d_layer", d2_array},
                                                             {"depth_of", d3}});
  for (const auto& [call, type] : calls) {
    if (drafting.says({call, "(", name})) return type;
  }
  return d2;
}

/// Whether the kernel takes only the first channel of the call's result.
bool takes_first_channel(const Drafting& drafting, const TextureCall* call) {
  const TokenSpan tokens = drafting.file.source.tokens;
  const std::size_t end = closing_bracket(tokens, call->name - tokens.data() + 1);
  return text_at(tokens, end + 1) == "." && is_among(text_at(tokens, end + 2), {"x", "s0"});
}

void draft_format(const Drafting& drafting, const TextureCalls& calls, CommentedJson& image) {
  SourceType texel{SourceType::Kind::floating, 4};
  const bool is_known = !calls.empty() && calls[0]->texel.is_number();
  if (is_known) texel = calls[0]->texel;
  if (!calls.empty() && calls[0]->gathers()) texel.channels = 1;
  if (drafting.file.is_opencl()) {
    const auto is_single = [&](const TextureCall* call) {
      return takes_first_channel(drafting, call);
    };
    texel.channels = std::ranges::all_of(calls, is_single) ? 1 : 4;
    if (texel.kind == SourceType::Kind::integer) texel.channel_bytes = 1;
  }
  const std::string channels = texel.channels > 1 ? fmt::format("x{}", texel.channels) : "";
  std::string comment = calls.empty()
                            ? ""
                            : fmt::format("The kernel reads it by {} ({}). ", calls[0]->spelling,
                                          short_place(*calls[0]->name));
  comment += texel.kind == SourceType::Kind::floating
                 ? fmt::format("For bytes that are read as 0 to 1, write unorm8{}.", channels)
                 : "Give the size of the integers that you store.";
  image.add("format",
            is_known || calls.empty() ? json_quoted(texel.spec_name())
                                      : blank("a format, such as f32 or unorm8x4"),
            comment);
}

/// Says what the file's host code sets that member of a texture descriptor to.
std::string host_hint(const Drafting& drafting, std::string_view member) {
  const TokenSpan tokens = drafting.file.source.tokens;
  std::vector<std::string> values;
  std::vector<std::string> settings;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].text != member || !is_among(text_at(tokens, i - 1), {".", "->"})) continue;
    const std::size_t equals = text_at(tokens, i + 1) == "[" ? after_group(tokens, i + 1) : i + 1;
    if (text_at(tokens, equals) != "=") continue;
    const TokenSpan rest = tokens.subspan(equals + 1);
    const std::string value = spelled(rest.first(find_outside_brackets(rest, ";")));
    if (std::ranges::count(values, value) > 0) continue;
    values.push_back(value);
    settings.push_back(fmt::format("{} ({})", value, short_place(tokens[i])));
  }
  return values.empty() ? ""
                        : fmt::format("The host code sets {} to {}.", member,
                                      fmt::join(settings, ", and to "));
}

void draft_sampler(const Drafting& drafting, const DraftedInput& input, const TextureCalls& calls,
                   CommentedJson& owner) {
  const bool is_opencl = drafting.file.is_opencl();
  if (input.type == ImageType::d1_buffer ||
      (is_opencl && std::ranges::none_of(calls, &TextureCall::has_sampler)))
    return;
  CommentedJson& sampler = owner.add("sampler", "{");
  for (const TextureCall* call : calls) {
    if (call->samplers.empty() || !call->samplers[0].constant) continue;
    const Sampler& own = *call->samplers[0].constant;
    sampler.comment = "This is the kernel's own sampler, so the key may be left out.";
    sampler.add("filter", json_quoted(name_of(own.filter[0])));
    sampler.add("address", json_quoted(name_of(own.address[0])));
    sampler.add("normalized", own.normalized ? "true" : "false");
    return;
  }
  const bool has_integers = !calls.empty() && calls[0]->texel.kind == SourceType::Kind::integer;
  sampler.add("filter", has_integers ? R"("point")" : blank("point or linear"),
              has_integers ? "" : host_hint(drafting, "filterMode"));
  std::string address_hint = host_hint(drafting, "addressMode");
  if (address_hint.find("Wrap") != std::string::npos ||
      address_hint.find("Mirror") != std::string::npos)
    address_hint += " CUDA clamps instead, unless the coordinates are normalised.";
  sampler.add("address", blank("clamp, border, wrap or mirror"), address_hint);
  sampler.add("normalized", blank("true if coordinates run from 0 to 1, or false for texels"),
              host_hint(drafting, "normalizedCoords"));
}

std::string guessed_extent(int axes, bool is_table) {
  return axes == 3   ? "[128, 128, 128]"
         : axes == 2 ? "[1024, 1024]"
         : is_table  ? "[256]"
                     : "[1048576]";
}

void draft_input(const Drafting& drafting, const DraftedInput& input, CommentedJson& owner) {
  const TextureCalls calls = calls_on(drafting, input.path);
  CommentedJson& image = owner.add(
      "image", "{",
      R"(The texels are seeded random. For your own, add "data": "FILE" here, and remove the extent and the format.)");
  image.add("type", json_quoted(name_of(input.type)));
  const bool is_sliced = has_layers(input.type) || is_cube(input.type);
  image.add("extent",
            dimensions(input.type) == 2 && is_sliced
                ? "[256, 256]"
                : guessed_extent(dimensions(input.type), input.type != ImageType::d1_buffer),
            "This is a guess, and the winner depends on it: give the size that you use.");
  if (has_layers(input.type)) image.add("layers", "4");
  const bool has_levels = std::ranges::any_of(calls, [](const TextureCall* call) {
    return call->name->text.ends_with("Lod") || call->name->text.ends_with("Grad");
  });
  if (has_levels || drafting.says({"sample_lod", "(", input.name}) ||
      drafting.says({"sample_grad", "(", input.name}))
    image.add("levels", R"("full")");
  draft_format(drafting, calls, image);
  if (const std::string hint = host_hint(drafting, "readMode"); !hint.empty())
    image.children.back().comment += " " + hint;
  draft_sampler(drafting, input, calls, owner);
}

}  // namespace

std::vector<DraftedInput> find_inputs(const Drafting& drafting) {
  std::vector<DraftedInput> inputs;
  const TypeScope scope = drafting.file.entry_scope();
  for (const Declaration& parameter : drafting.entry.parameters) {
    if (has_token(parameter.specifiers, "SOURCE")) {
      inputs.push_back({parameter.name, parameter.name, type_sampled(drafting, parameter.name)});
    } else {
      add_handles(drafting, parameter.name, scope.type_of(parameter), inputs);
    }
  }
  if (inputs.size() == 1 && !drafting.file.language.empty()) inputs[0].name = "image";
  return inputs;
}

void draft_inputs(const Drafting& drafting, CommentedJson& spec) {
  const std::vector<DraftedInput>& inputs = drafting.inputs;
  if (inputs.size() == 1 && inputs[0].name == "image") {
    draft_input(drafting, inputs[0], spec);
  } else if (!inputs.empty()) {
    CommentedJson& list = spec.add("inputs", "[");
    for (const DraftedInput& input : inputs) {
      CommentedJson& item = list.add("", "{");
      item.add("name", json_quoted(input.name));
      draft_input(drafting, input, item);
    }
  }
  if (!inputs.empty()) {
    const ImageType first = inputs[0].type;
    if (dimensions(first) == drafting.axes || (drafting.axes == 1 && dimensions(first) == 2) ||
        (drafting.axes == 3 && has_slices(first)))
      return;
  }
  spec.add("output", "{",
           "This is a guess at the size of the output, which expressions call width, height and "
           "depth.")
      .add("extent", guessed_extent(drafting.axes, false));
}

}  // namespace textune
