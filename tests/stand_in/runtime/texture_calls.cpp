#include <cstring>

#include "stand_in/driver/arrays.hpp"
#include "stand_in/runtime/calls.hpp"

namespace stand_in {
namespace {

CUDA_ARRAY3D_DESCRIPTOR driver_shape(const cudaChannelFormatDesc& bits, cudaExtent extent,
                                     unsigned flags) {
  constexpr auto invalid = static_cast<CUresult>(cudaErrorInvalidChannelDescriptor);
  constexpr int packed_kind = 31;  // cudaChannelFormatKindUnsignedNormalized1010102
  static const std::map<std::pair<int, int>, int> formats{
      {{cudaChannelFormatKindUnsigned, 8}, CU_AD_FORMAT_UNSIGNED_INT8},
      {{cudaChannelFormatKindUnsigned, 16}, CU_AD_FORMAT_UNSIGNED_INT16},
      {{cudaChannelFormatKindUnsigned, 32}, CU_AD_FORMAT_UNSIGNED_INT32},
      {{cudaChannelFormatKindSigned, 8}, CU_AD_FORMAT_SIGNED_INT8},
      {{cudaChannelFormatKindSigned, 16}, CU_AD_FORMAT_SIGNED_INT16},
      {{cudaChannelFormatKindSigned, 32}, CU_AD_FORMAT_SIGNED_INT32},
      {{cudaChannelFormatKindFloat, 16}, CU_AD_FORMAT_HALF},
      {{cudaChannelFormatKindFloat, 32}, CU_AD_FORMAT_FLOAT},
      {{packed_kind, 10}, 0x50}};
  if (const int place = bits.f - cudaChannelFormatKindUnsignedBlockCompressed1;
      place >= 0 && place < 14) {
    const unsigned count = bits.y == 0 ? 1 : bits.z == 0 ? 2 : bits.w == 0 ? 3 : 4;
    require(bits.x == (count == 3 ? 16 : 8), "no such channel format", invalid);
    return {extent.width, extent.height,
            extent.depth, static_cast<CUarray_format>(CU_AD_FORMAT_BC1_UNORM + place),
            count,        flags};
  }
  require(formats.contains({bits.f, bits.x}), "no such channel format", invalid);
  const unsigned channels = bits.y == 0 ? 1 : bits.z == 0 ? 2 : 4;
  const int last_bits = bits.f == packed_kind ? 2 : bits.x;
  require((channels == 1 || bits.y == bits.x) && bits.z == (channels == 4 ? bits.x : 0) &&
              bits.w == (channels == 4 ? last_bits : 0),
          "a texel has 1, 2 or 4 channels of one size", invalid);
  return {extent.width, extent.height,
          extent.depth, static_cast<CUarray_format>(formats.at({bits.f, bits.x})),
          channels,     flags};
}

CUDA_RESOURCE_DESC driver_resource(const cudaResourceDesc& given) {
  CUDA_RESOURCE_DESC resource{.resType = static_cast<CUresourcetype>(given.resType)};
  if (given.resType == cudaResourceTypeArray) {
    resource.res.array.hArray = reinterpret_cast<CUarray>(given.res.array.array);
  } else if (given.resType == cudaResourceTypeMipmappedArray) {
    resource.res.mipmap.hMipmappedArray =
        reinterpret_cast<CUmipmappedArray>(given.res.mipmap.mipmap);
  } else if (given.resType == cudaResourceTypeLinear) {
    const auto shape = driver_shape(given.res.linear.desc, {}, 0);
    resource.res.linear = {device_address(given.res.linear.devPtr), shape.Format, shape.NumChannels,
                           given.res.linear.sizeInBytes};
  } else {
    const auto& plane = given.res.pitch2D;
    const auto shape = driver_shape(plane.desc, {}, 0);
    resource.res.pitch2D = {device_address(plane.devPtr),
                            shape.Format,
                            shape.NumChannels,
                            plane.width,
                            plane.height,
                            plane.pitchInBytes};
  }
  return resource;
}

textune::Format format_behind(const CUDA_RESOURCE_DESC& resource) {
  const auto& [linear, plane] = std::tie(resource.res.linear, resource.res.pitch2D);
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR)
    return checked_format(linear.format, linear.numChannels);
  if (resource.resType == CU_RESOURCE_TYPE_PITCH2D)
    return checked_format(plane.format, plane.numChannels);
  textune::Format format;
  with_context([&](Context& context) {  // The driver reports a bad handle later.
    format = (resource.resType == CU_RESOURCE_TYPE_ARRAY
                  ? context.find<Array>(resource.res.array.hArray)->store
                  : context.find<MipmappedArray>(resource.res.mipmap.hMipmappedArray)->store)
                 ->texels.image.format;
  });
  return format;
}

CUDA_TEXTURE_DESC driver_state(const cudaTextureDesc& given, textune::Format format) {
  const textune::ScalarTraits& type = traits(format.scalar);
  const bool floating = type.kind == textune::ChannelKind::floating;
  const bool as_elements = given.readMode == cudaReadModeElementType;
  require(as_elements || type.normalized || (!floating && type.bytes < 4),
          "only 8- and 16-bit integers can be read as normalised floats",
          static_cast<CUresult>(cudaErrorInvalidNormSetting));
  CUDA_TEXTURE_DESC state{.filterMode = static_cast<CUfilter_mode>(given.filterMode),
                          .maxAnisotropy = given.maxAnisotropy,
                          .mipmapFilterMode = static_cast<CUfilter_mode>(given.mipmapFilterMode),
                          .mipmapLevelBias = given.mipmapLevelBias,
                          .minMipmapLevelClamp = given.minMipmapLevelClamp,
                          .maxMipmapLevelClamp = given.maxMipmapLevelClamp};
  for (int axis = 0; axis < 3; ++axis)
    state.addressMode[axis] = static_cast<CUaddress_mode>(given.addressMode[axis]);
  std::memcpy(state.borderColor, given.borderColor, sizeof state.borderColor);
  if (as_elements && !floating) state.flags |= CU_TRSF_READ_AS_INTEGER;
  if (given.normalizedCoords != 0) state.flags |= CU_TRSF_NORMALIZED_COORDINATES;
  if (given.sRGB != 0) state.flags |= CU_TRSF_SRGB;
  if (given.disableTrilinearOptimization != 0)
    state.flags |= CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION;
  if (given.seamlessCubemap != 0) state.flags |= CU_TRSF_SEAMLESS_CUBEMAP;
  return state;
}

}  // namespace
}  // namespace stand_in

using namespace stand_in;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f) {
  return {x, y, z, w, f};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* desc,
                              cudaExtent extent, unsigned flags) {
  return runtime_call([&] {
    const auto shape = driver_shape(*desc, extent, flags);
    return cuArray3DCreate(reinterpret_cast<CUarray*>(array), &shape);
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* desc, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, desc, {width, height, 0}, flags);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmappedArray,
                                     const cudaChannelFormatDesc* desc, cudaExtent extent,
                                     unsigned numLevels, unsigned flags) {
  return runtime_call([&] {
    const auto shape = driver_shape(*desc, extent, flags);
    return cuMipmappedArrayCreate(reinterpret_cast<CUmipmappedArray*>(mipmappedArray), &shape,
                                  numLevels);
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* levelArray,
                                       cudaMipmappedArray_const_t mipmappedArray, unsigned level) {
  auto* whole =
      reinterpret_cast<CUmipmappedArray>(const_cast<cudaMipmappedArray_t>(mipmappedArray));
  return runtime_call([&] {
    return cuMipmappedArrayGetLevel(reinterpret_cast<CUarray*>(levelArray), whole, level);
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return runtime_call([&] { return cuArrayDestroy(reinterpret_cast<CUarray>(array)); });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmappedArray) {
  return runtime_call(
      [&] { return cuMipmappedArrayDestroy(reinterpret_cast<CUmipmappedArray>(mipmappedArray)); });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* pTexObject,
                                    const cudaResourceDesc* pResDesc,
                                    const cudaTextureDesc* pTexDesc,
                                    const cudaResourceViewDesc* pResViewDesc) {
  return runtime_call([&] {
    require(pResViewDesc == nullptr, "the stand-in has no resource views");
    const CUDA_RESOURCE_DESC resource = driver_resource(*pResDesc);
    const CUDA_TEXTURE_DESC state = driver_state(*pTexDesc, format_behind(resource));
    return cuTexObjectCreate(pTexObject, &resource, &state, nullptr);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* pSurfObject,
                                    const cudaResourceDesc* pResDesc) {
  return runtime_call([&] {
    const CUDA_RESOURCE_DESC resource = driver_resource(*pResDesc);
    return cuSurfObjectCreate(pSurfObject, &resource);
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texObject) {
  return runtime_call([&] { return cuTexObjectDestroy(texObject); });
}
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surfObject) {
  return runtime_call([&] { return cuSurfObjectDestroy(surfObject); });
}
