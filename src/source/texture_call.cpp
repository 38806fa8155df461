#include "source/texture_call.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace textune {
namespace {

struct CudaShape {
  std::string_view call;
  ImageType image;
  std::size_t coordinates;
};

constexpr auto cuda_shapes = std::to_array<CudaShape>({
    {"tex1D", ImageType::d1, 1},
    {"tex1Dfetch", ImageType::d1_buffer, 1},
    {"tex1DLayered", ImageType::d1_array, 2},
    {"tex2D", ImageType::d2, 2},
    {"tex2Dgather", ImageType::d2, 2},
    {"tex2DLayered", ImageType::d2_array, 3},
    {"tex3D", ImageType::d3, 3},
    {"texCubemap", ImageType::cube, 3},
    {"texCubemapLayered", ImageType::cube_array, 4},
});

}  // namespace

std::optional<CudaCallForm> cuda_call_form(std::string_view name) {
  const bool is_surface = name.starts_with("surf");
  if (!is_surface && !name.starts_with("tex")) return {};
  name.remove_prefix(is_surface ? 4 : 3);
  for (const CudaShape& shape : cuda_shapes) {
    if (!name.starts_with(shape.call.substr(3))) continue;
    const std::string_view rest = name.substr(shape.call.size() - 3);
    if (is_surface ? !is_among(rest, {"read", "write"}) : !is_among(rest, {"", "Lod", "Grad"}))
      continue;
    const std::size_t for_level = rest == "Lod" ? 1 : rest == "Grad" ? 2 : 0;
    return CudaCallForm{shape.image, is_surface, 1 + shape.coordinates + for_level};
  }
  return {};
}

std::string_view cuda_call_for(ImageType image) {
  return std::ranges::find(cuda_shapes, image, &CudaShape::image)->call;
}

std::optional<SourceType> opencl_texel_type(std::string_view name) {
  if (!name.starts_with("read_image") && !name.starts_with("write_image")) return {};
  const std::string_view suffix = name.substr(name.find("image") + 5);
  if (!is_among(suffix, {"f", "h", "i", "ui"})) return {};
  return SourceType{
      .kind = suffix.ends_with('i') ? SourceType::Kind::integer : SourceType::Kind::floating,
      .channel_bytes = suffix == "h" ? 2 : 4,
      .is_signed = suffix != "ui"};
}

Sampler opencl_sampler(std::int64_t bits) {
  using enum Address;
  // CLK_ADDRESS_NONE promises to stay within the image, where clamping changes nothing.
  constexpr std::array modes{clamp, clamp, border, wrap, mirror, clamp, clamp, clamp};
  Sampler sampler{.normalized = (bits & 1) != 0};
  sampler.address.fill(modes[(bits >> 1) & 7]);
  sampler.filter.fill((bits & 0x20) != 0 ? Filter::linear : Filter::point);
  return sampler;
}

bool has_texture_instruction(TokenSpan statement) {
  std::string text = " ";
  for (const SourceToken& token : statement.first(find_outside_brackets(statement, ":"))) {
    if (token.text.ends_with('"')) text += token.text.substr(1, token.text.size() - 2);
  }
  for (std::size_t at = 0; (at = text.find('\\', at)) != std::string::npos;)
    text.replace(at, 2, " ");
  for (const std::string_view instruction : {"tex.", "tld4.", "txq."}) {
    for (std::size_t at = 0; (at = text.find(instruction, at + 1)) != std::string::npos;) {
      const auto before = static_cast<unsigned char>(text[at - 1]);
      if (std::isalnum(before) == 0 && before != '_' && before != '.') return true;
    }
  }
  return false;
}

}  // namespace textune
