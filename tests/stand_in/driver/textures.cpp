#include "stand_in/driver/textures.hpp"

#include <algorithm>

#include "stand_in/driver/faults.hpp"

namespace stand_in {
namespace {

using textune::Address;
using textune::Filter;
using textune::Scalar;

std::size_t limit(CUdevice_attribute name) { return attribute(name); }

void view_array(Texture& texture, const std::shared_ptr<ArrayStore>& store) {
  using enum Geometry;
  constexpr std::array geometries{d1, linear, d1_layered, d2, d2_layered, d3, cube, cube_layered};
  texture.array = store;
  texture.image = store->texels.image;
  texture.geometry = geometries[static_cast<std::size_t>(texture.image.type)];
}

void view_memory(Texture& texture, const Context& context, CUdeviceptr start,
                 std::size_t size_bytes) {
  require(start % limit(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT) == 0,
          "a texture's base is not aligned");
  texture.first_texel = checked_bytes(context, start, size_bytes);
  texture.memory = allocation_at(context, start, size_bytes);
}

void view_linear(Texture& texture, const Context& context, const CUDA_RESOURCE_DESC& resource) {
  const auto& linear = resource.res.linear;
  const textune::Format format = checked_format(linear.format, linear.numChannels);
  require(!traits(format.scalar).is_compressed(), "only an array can be compressed");
  const std::size_t texels = linear.sizeInBytes / block_bytes(format);
  require(texels > 0 && texels <= limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH),
          "a linear texture is empty or too long");
  view_memory(texture, context, linear.devPtr, linear.sizeInBytes);
  texture.geometry = Geometry::linear;
  texture.image = {.type = textune::ImageType::d1, .extent = {1, 1, 1}, .format = format};
  texture.pitch_bytes = static_cast<std::int64_t>(texels) * block_bytes(format);
}

void view_pitched(Texture& texture, const Context& context, const CUDA_RESOURCE_DESC& resource) {
  const auto& plane = resource.res.pitch2D;
  const textune::Format format = checked_format(plane.format, plane.numChannels);
  require(!traits(format.scalar).is_compressed(), "only an array can be compressed");
  const std::size_t row_bytes = plane.width * block_bytes(format);
  require(plane.width > 0 &&
              plane.width <= limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH) &&
              plane.height > 0 &&
              plane.height <= limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT),
          "a pitched texture is empty or too large");
  require(plane.pitchInBytes % limit(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT) == 0,
          "the pitch is not aligned");
  require(plane.pitchInBytes >= row_bytes &&
              plane.pitchInBytes <= limit(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH),
          "the pitch is less than the row, or too large");
  view_memory(texture, context, plane.devPtr, (plane.height - 1) * plane.pitchInBytes + row_bytes);
  texture.image = {.extent = {static_cast<std::int64_t>(plane.width),
                              static_cast<std::int64_t>(plane.height), 1},
                   .format = format};
  texture.pitch_bytes = static_cast<std::int64_t>(plane.pitchInBytes);
}

void view_resource(Texture& texture, const Context& context, const CUDA_RESOURCE_DESC& resource) {
  require(resource.flags == 0, "a resource's flags must be 0");
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR) return view_linear(texture, context, resource);
  if (resource.resType == CU_RESOURCE_TYPE_PITCH2D) return view_pitched(texture, context, resource);
  if (resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
    return view_array(texture,
                      context.find<MipmappedArray>(resource.res.mipmap.hMipmappedArray)->store);
  }
  const auto array = context.find<Array>(resource.res.array.hArray);
  view_array(texture, array->store);
  texture.level = array->level;
  for (auto& side : texture.image.extent) side = std::max<std::int64_t>(side >> array->level, 1);
  texture.image.levels = 1;
}

// 8- and 16-bit integers read as fractions unless a flag says otherwise.
Scalar read_as(Scalar stored, unsigned flags) {
  using enum Scalar;
  static const std::map<Scalar, Scalar> promoted{
      {u8, unorm8}, {i8, snorm8}, {u16, unorm16}, {i16, snorm16}};
  if ((flags & CU_TRSF_READ_AS_INTEGER) != 0 || !promoted.contains(stored)) return stored;
  return stored == u8 && (flags & CU_TRSF_SRGB) != 0 ? srgb8 : promoted.at(stored);
}

Address address_of(CUaddress_mode mode, bool normalized) {
  require(mode <= CU_TR_ADDRESS_MODE_BORDER, "unknown address mode");
  if (mode == CU_TR_ADDRESS_MODE_BORDER) return Address::border;
  if (mode == CU_TR_ADDRESS_MODE_CLAMP || !normalized) return Address::clamp;
  return mode == CU_TR_ADDRESS_MODE_WRAP ? Address::wrap : Address::mirror;
}

// An integer texture keeps the low bits of the float's own pattern.
double border_of(textune::Format format, float given) {
  const textune::ScalarTraits& type = traits(format.scalar);
  if (type.normalized || type.kind == textune::ChannelKind::floating) return given;
  return textune::decode({format.scalar, 1}, reinterpret_cast<const std::byte*>(&given))[0];
}

void apply_descriptor(Texture& texture, const CUDA_TEXTURE_DESC& state, unsigned flags) {
  constexpr unsigned known_flags = CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES |
                                   CU_TRSF_SRGB | CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION |
                                   CU_TRSF_SEAMLESS_CUBEMAP;
  require((flags & ~known_flags) == 0, "unknown texture flags");
  require(std::ranges::all_of(state.reserved, std::logical_not{}), "reserved fields must be 0");
  textune::Format& format = texture.image.format;
  require(!is_srgb(format.scalar) || (flags & CU_TRSF_SRGB) != 0,
          "an sRGB format needs the sRGB flag");
  format.scalar = read_as(format.scalar, flags);
  if (texture.geometry == Geometry::linear) {
    texture.sampler.filter.fill(Filter::point);
    return;
  }
  textune::Sampler& sampler = texture.sampler;
  sampler.normalized = (flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
  sampler.seamless = (flags & CU_TRSF_SEAMLESS_CUBEMAP) != 0;
  require(!sampler.seamless || is_cube(texture.image.type), "only a cube can be seamless");
  const bool linear = state.filterMode == CU_TR_FILTER_MODE_LINEAR;
  require(!linear || traits(format.scalar).normalized ||
              traits(format.scalar).kind == textune::ChannelKind::floating,
          "the linear filter needs a float result");
  for (int axis = 0; axis < dimensions(texture.image.type); ++axis)
    sampler.address[axis] = address_of(state.addressMode[axis], sampler.normalized);
  texture.blends_border_row = texture.geometry == Geometry::d1 && linear &&
                              state.addressMode[1] == CU_TR_ADDRESS_MODE_BORDER;
  sampler.filter.fill(linear ? Filter::linear : Filter::point);
  sampler.mip_filter =
      state.mipmapFilterMode == CU_TR_FILTER_MODE_LINEAR ? Filter::linear : Filter::point;
  sampler.anisotropy = static_cast<int>(std::clamp(state.maxAnisotropy, 1U, 16U));
  sampler.lod_bias = state.mipmapLevelBias;
  sampler.min_lod = state.minMipmapLevelClamp;
  sampler.max_lod = state.maxMipmapLevelClamp;
  for (int c = 0; c < 4; ++c) sampler.border[c] = border_of(format, state.borderColor[c]);
}

CUtexObject add_texture(Context& context, const Texture& texture) {
  static CUtexObject next = 0x7e570001;  // Never reused, and unlike any size or address.
  context.textures[next] = std::make_shared<Texture>(texture);
  return next++;
}

// Unlike freeing memory, this doesn't wait for kernels that use the object.
CUresult destroy_texture(CUtexObject handle, bool is_surface) {
  return with_context([&](Context& context) {
    require(
        context.textures.contains(handle) && context.textures.at(handle)->is_surface == is_surface,
        "no such object");
    context.textures.erase(handle);
  });
}

}  // namespace
}  // namespace stand_in

using namespace stand_in;

CUresult cuTexObjectCreate(CUtexObject* pTexObject, const CUDA_RESOURCE_DESC* pResDesc,
                           const CUDA_TEXTURE_DESC* pTexDesc,
                           const CUDA_RESOURCE_VIEW_DESC* pResViewDesc) {
  return with_context([&](Context& context) {
    require(pResViewDesc == nullptr, "the stand-in has no resource views");
    unsigned flags = pTexDesc->flags;
    if (injects("drop_normalized", "texture")) flags &= ~CU_TRSF_NORMALIZED_COORDINATES;
    require(pResDesc->resType != CU_RESOURCE_TYPE_MIPMAPPED_ARRAY ||
                (flags & CU_TRSF_NORMALIZED_COORDINATES) != 0,
            "a mipmapped array needs normalised coordinates");
    Texture texture;
    view_resource(texture, context, *pResDesc);
    apply_descriptor(texture, *pTexDesc, flags);
    *pTexObject = add_texture(context, texture);
  });
}

CUresult cuSurfObjectCreate(CUsurfObject* pSurfObject, const CUDA_RESOURCE_DESC* pResDesc) {
  return with_context([&](Context& context) {
    require(pResDesc->resType == CU_RESOURCE_TYPE_ARRAY, "a surface needs an array, or one level");
    Texture surface{.is_surface = true};
    view_resource(surface, context, *pResDesc);
    require((surface.array->flags & CUDA_ARRAY3D_SURFACE_LDST) != 0,
            "the array was not made for surfaces");
    *pSurfObject = add_texture(context, surface);
  });
}

CUresult cuTexObjectDestroy(CUtexObject texObject) { return destroy_texture(texObject, false); }
CUresult cuSurfObjectDestroy(CUsurfObject surfObject) { return destroy_texture(surfObject, true); }
