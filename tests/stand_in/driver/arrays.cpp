#include "stand_in/driver/arrays.hpp"

#include <algorithm>
#include <cstring>

#include "stand_in/driver/faults.hpp"
#include "stand_in/settings.hpp"

namespace stand_in {
namespace {

using textune::Extent;
using textune::ImageType;

ImageType array_type(const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  const bool layered = (shape.Flags & CUDA_ARRAY3D_LAYERED) != 0;
  require(shape.Width > 0, "an array's width can't be 0");
  if ((shape.Flags & CUDA_ARRAY3D_CUBEMAP) != 0) {
    require(shape.Width == shape.Height, "a cube's faces must be square");
    require(layered ? shape.Depth > 0 && shape.Depth % 6 == 0 : shape.Depth == 6,
            "a cube's depth counts six faces");
    return layered ? ImageType::cube_array : ImageType::cube;
  }
  if (layered) {
    require(shape.Depth > 0, "a layered array needs a layer");
    return shape.Height == 0 ? ImageType::d1_array : ImageType::d2_array;
  }
  require(shape.Height > 0 || shape.Depth == 0, "a depth needs a height");
  if (shape.Height == 0) return ImageType::d1;
  return shape.Depth == 0 ? ImageType::d2 : ImageType::d3;
}

// The table under cuArray3DCreate and cuMipmappedArrayCreate.
Extent largest_box(ImageType type, unsigned flags, bool mipmapped) {
#define MOST(name) attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_##name)
#define EITHER(name) (surface ? MOST(SURFACE##name) : MOST(TEXTURE##name))
  const bool surface = (flags & CUDA_ARRAY3D_SURFACE_LDST) != 0;
  if ((flags & CUDA_ARRAY3D_TEXTURE_GATHER) != 0) {
    require(type == ImageType::d2, "gather is for 2D arrays only");
    return {MOST(TEXTURE2D_GATHER_WIDTH), MOST(TEXTURE2D_GATHER_HEIGHT), 1};
  }
  switch (type) {
    case ImageType::d1:
      return {mipmapped && !surface ? MOST(TEXTURE1D_MIPMAPPED_WIDTH) : EITHER(1D_WIDTH), 1, 1};
    case ImageType::d2:
      if (mipmapped && !surface)
        return {MOST(TEXTURE2D_MIPMAPPED_WIDTH), MOST(TEXTURE2D_MIPMAPPED_HEIGHT), 1};
      return {EITHER(2D_WIDTH), EITHER(2D_HEIGHT), 1};
    case ImageType::d3:
      return {EITHER(3D_WIDTH), EITHER(3D_HEIGHT), EITHER(3D_DEPTH)};
    case ImageType::d1_array:
      return {EITHER(1D_LAYERED_WIDTH), 1, EITHER(1D_LAYERED_LAYERS)};
    case ImageType::d2_array:
      return {EITHER(2D_LAYERED_WIDTH), EITHER(2D_LAYERED_HEIGHT), EITHER(2D_LAYERED_LAYERS)};
    case ImageType::cube:
      return {EITHER(CUBEMAP_WIDTH), EITHER(CUBEMAP_WIDTH), 6};
    default:
      return {EITHER(CUBEMAP_LAYERED_WIDTH), EITHER(CUBEMAP_LAYERED_WIDTH),
              EITHER(CUBEMAP_LAYERED_LAYERS)};
  }
#undef EITHER
#undef MOST
}

/// `levels` is 0 for a plain array.
std::shared_ptr<ArrayStore> make_store(Context& context, const CUDA_ARRAY3D_DESCRIPTOR& shape,
                                       unsigned levels) {
  require(shape.Flags < 2 * CUDA_ARRAY3D_TEXTURE_GATHER, "unknown array flags");
  const auto side = [](std::size_t size) {
    return static_cast<std::int64_t>(std::clamp<std::size_t>(size, 1, 1UL << 40));
  };
  const Extent box{side(shape.Width), side(shape.Height), side(shape.Depth)};
  auto store = std::make_shared<ArrayStore>();
  textune::Image& image = store->texels.image;
  image.type = array_type(shape);
  const Extent largest = largest_box(image.type, shape.Flags, levels > 0);
  require(std::ranges::equal(box, largest, std::less_equal{}),
          "the array is past the limits of its kind");
  image.format = checked_format(shape.Format, shape.NumChannels);
  if (traits(image.format.scalar).is_compressed()) {
    require(dimensions(image.type) > 1, "a compressed array can't be 1D");
    require((shape.Flags & CUDA_ARRAY3D_SURFACE_LDST) == 0, "a compressed array can't be a surface",
            CUDA_ERROR_NOT_SUPPORTED);
  }
  image.extent = {box[0], box[1], image.type == ImageType::d3 ? box[2] : 1};
  image.layers = image.type == ImageType::d3 ? 1 : box[2] / (is_cube(image.type) ? 6 : 1);
  image.levels = std::clamp(static_cast<int>(levels), 1, textune::full_levels(image.extent));
  store->flags = shape.Flags;
  const auto level_bytes = [&](int level) {
    return dense_bytes(image.format, level_box(image, level));
  };
  std::size_t total_bytes = 0;
  for (int level = 0; level < image.levels; ++level) total_bytes += level_bytes(level);
  context.drain();
  store->reservation.emplace(context, total_bytes, "array");
  store->texels.levels.resize(image.levels);
  for (int level = 0; level < image.levels; ++level)
    store->texels.levels[level].assign(level_bytes(level), std::byte{0xcd});
  return store;
}

CUarray add_array(Context& context, const std::shared_ptr<ArrayStore>& store, int level,
                  bool is_level) {
  const auto array = std::make_shared<Array>();
  array->store = store;
  array->level = level;
  array->is_level = is_level;
  return context.add<CUarray>(array);
}

void destroy_store(Context& context, ArrayStore& store) {
  context.drain();
  store.destroyed = true;
  store.texels.levels.clear();
  store.reservation.reset();
}

/// One end of a 3D copy.
struct CopyEnd {
  CUmemorytype type;
  const void* host;
  CUdeviceptr device;
  CUarray array;
  std::size_t x_bytes, y, z, pitch, height;
  std::byte* first = nullptr;

  void resolve(const Context& context, const CUDA_MEMCPY3D& copy) {
    if (type == CU_MEMORYTYPE_ARRAY) return resolve_array(*context.find<Array>(array), copy);
    if (pitch == 0) pitch = copy.WidthInBytes;
    if (height == 0 && copy.Depth == 1) height = y + copy.Height;
    require(pitch >= x_bytes + copy.WidthInBytes, "a pitch is less than the row");
    require(pitch <= static_cast<std::size_t>(attribute(CU_DEVICE_ATTRIBUTE_MAX_PITCH)),
            "a pitch is too large");
    require(height >= y + copy.Height, "a slice has fewer rows than the copy");
    require(type == CU_MEMORYTYPE_HOST || type == CU_MEMORYTYPE_DEVICE,
            "the stand-in copies host, device and array memory");
    const std::size_t reach = offset(copy.Height - 1, copy.Depth - 1) + copy.WidthInBytes;
    first = type == CU_MEMORYTYPE_HOST ? static_cast<std::byte*>(const_cast<void*>(host))
                                       : checked_bytes(context, device, reach);
  }

  void resolve_array(const Array& target, const CUDA_MEMCPY3D& copy) {
    textune::HostImage& texels = target.store->texels;
    const Extent box = box_of_blocks(texels.image.format, level_box(texels.image, target.level));
    const std::size_t texel = block_bytes(texels.image.format);
    pitch = box[0] * texel;
    height = box[1];
    require(x_bytes % texel == 0 && copy.WidthInBytes % texel == 0, "the copy splits a texel");
    require(x_bytes + copy.WidthInBytes <= pitch && y + copy.Height <= height &&
                z + copy.Depth <= static_cast<std::size_t>(box[2]),
            "the copy leaves the array");
    first = texels.levels[target.level].data();
  }

  [[nodiscard]] std::size_t offset(std::size_t row, std::size_t slice) const {
    return ((z + slice) * height + y + row) * pitch + x_bytes;
  }
};

}  // namespace

textune::Format checked_format(CUarray_format format, unsigned channels) {
  using enum textune::Scalar;
  constexpr int unorm_int_101010_2 = 0x50;
  static const std::map<int, textune::Scalar> scalars{
      {CU_AD_FORMAT_UNSIGNED_INT8, u8},   {CU_AD_FORMAT_UNSIGNED_INT16, u16},
      {CU_AD_FORMAT_UNSIGNED_INT32, u32}, {CU_AD_FORMAT_SIGNED_INT8, i8},
      {CU_AD_FORMAT_SIGNED_INT16, i16},   {CU_AD_FORMAT_SIGNED_INT32, i32},
      {CU_AD_FORMAT_HALF, f16},           {CU_AD_FORMAT_FLOAT, f32},
      {unorm_int_101010_2, rgb10a2}};
  // The driver numbers these in the order of their names, each with its second form.
  if (format >= CU_AD_FORMAT_BC1_UNORM && format <= CU_AD_FORMAT_BC7_UNORM_SRGB) {
    const std::array blocks{bc1, bc1_srgb,   bc2,  bc2_srgb,    bc3, bc3_srgb, bc4, bc4_signed,
                            bc5, bc5_signed, bc6h, bc6h_signed, bc7, bc7_srgb};
    const std::array counts{4U, 4U, 4U, 1U, 2U, 3U, 4U};
    const int place = format - CU_AD_FORMAT_BC1_UNORM;
    require(channels == counts[place / 2], "a compressed format has its own count of channels");
    return {blocks[place], static_cast<int>(channels)};
  }
  require(scalars.contains(format), "the stand-in doesn't know this format");
  require(channels == 1 || channels == 2 || channels == 4, "a texel has 1, 2 or 4 channels");
  if (scalars.at(format) == rgb10a2) {
    require(channels == 4 && version_setting("DRIVER") >= 12080,
            "10:10:10:2 has 4 channels, and needs a recent driver");
  }
  return {scalars.at(format), static_cast<int>(channels)};
}

}  // namespace stand_in

using namespace stand_in;

CUresult cuArray3DCreate(CUarray* pHandle, const CUDA_ARRAY3D_DESCRIPTOR* pAllocateArray) {
  return with_context([&](Context& context) {
    *pHandle = add_array(context, make_store(context, *pAllocateArray, 0), 0, false);
  });
}

CUresult cuArrayDestroy(CUarray hArray) {
  return with_context([&](Context& context) {
    const auto array = context.find<Array>(hArray);
    require(!array->is_level, "a level belongs to its mipmapped array");
    destroy_store(context, *array->store);
    context.objects.erase(hArray);
  });
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray* pHandle,
                                const CUDA_ARRAY3D_DESCRIPTOR* pMipmappedArrayDesc,
                                unsigned numMipmapLevels) {
  return with_context([&](Context& context) {
    const auto array = std::make_shared<MipmappedArray>();
    array->store = make_store(context, *pMipmappedArrayDesc, std::max(numMipmapLevels, 1U));
    for (int level = 0; level < array->store->texels.image.levels; ++level) {
      array->levels.push_back(add_array(context, array->store, level, true));
    }
    *pHandle = context.add<CUmipmappedArray>(array);
  });
}

CUresult cuMipmappedArrayGetLevel(CUarray* pLevelArray, CUmipmappedArray hMipmappedArray,
                                  unsigned level) {
  return with_context([&](Context& context) {
    const auto array = context.find<MipmappedArray>(hMipmappedArray);
    require(level < array->levels.size(), "the array has no such level");
    *pLevelArray = array->levels[level];
  });
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray hMipmappedArray) {
  return with_context([&](Context& context) {
    const auto array = context.find<MipmappedArray>(hMipmappedArray);
    destroy_store(context, *array->store);
    for (CUarray level : array->levels) context.objects.erase(level);
    context.objects.erase(hMipmappedArray);
  });
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* pCopy, CUstream hStream) {
  trace_call("cuMemcpy3DAsync", hStream);
  return with_context([&](Context& context) {
    const CUDA_MEMCPY3D c = *pCopy;
    require(c.srcLOD == 0 && c.dstLOD == 0 && c.reserved0 == nullptr && c.reserved1 == nullptr,
            "a copy's LOD and reserved fields must be 0");
    if (c.WidthInBytes == 0 || c.Height == 0 || c.Depth == 0) return;
    CopyEnd from{c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, c.srcXInBytes,
                 c.srcY,          c.srcZ,    c.srcPitch,  c.srcHeight};
    CopyEnd to{c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, c.dstXInBytes,
               c.dstY,          c.dstZ,    c.dstPitch,  c.dstHeight};
    from.resolve(context, c);
    to.resolve(context, c);
    if (injects("wrong_pitch", "copy")) from.pitch -= std::min<std::size_t>(from.pitch, 16);
    context.enqueue(hStream, [=] {
      for (std::size_t slice = 0; slice < c.Depth; ++slice) {
        for (std::size_t row = 0; row < c.Height; ++row) {
          std::memcpy(to.first + to.offset(row, slice), from.first + from.offset(row, slice),
                      c.WidthInBytes);
        }
      }
    });
    if (from.type == CU_MEMORYTYPE_HOST) context.drain();
  });
}
