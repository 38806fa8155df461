#include <cstdio>

#include "stand_in/driver/context.hpp"
#include "stand_in/settings.hpp"

namespace stand_in {
namespace {

// Texture limits are those of compute capability 7.5 and later. The cache and the count of
// multiprocessors are small, so that sizes which follow the device stay quick on a CPU.
std::map<CUdevice_attribute, int> gpu_attributes() {
#define IS(name, value) \
  { CU_DEVICE_ATTRIBUTE_##name, value }
#define MOST(name, value) IS(MAXIMUM_##name, value)
  // clang-format off
  return {
      IS(COMPUTE_CAPABILITY_MAJOR, compute_capability() / 10),
      IS(COMPUTE_CAPABILITY_MINOR, compute_capability() % 10),
      IS(COMPUTE_MODE, number_setting("COMPUTE_MODE", 0)),
      IS(KERNEL_EXEC_TIMEOUT, number_setting("WATCHDOG", 0)),
      IS(INTEGRATED, 0), IS(CLOCK_RATE, 1000 * clock_mhz), IS(MULTIPROCESSOR_COUNT, 1),
      IS(L2_CACHE_SIZE, 256 << 10), IS(TOTAL_CONSTANT_MEMORY, 64 << 10),
      IS(MAX_SHARED_MEMORY_PER_BLOCK, 48 << 10), IS(MAX_THREADS_PER_BLOCK, 1024),
      IS(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, (compute_capability() < 70 ? 48 : 99) << 10),
      IS(MAX_BLOCK_DIM_X, 1024), IS(MAX_BLOCK_DIM_Y, 1024), IS(MAX_BLOCK_DIM_Z, 64),
      IS(MAX_GRID_DIM_X, 2147483647), IS(MAX_GRID_DIM_Y, 65535), IS(MAX_GRID_DIM_Z, 65535),
      IS(MAX_PITCH, 2147483647), IS(TEXTURE_ALIGNMENT, 512), IS(TEXTURE_PITCH_ALIGNMENT, 32),
      MOST(TEXTURE1D_LINEAR_WIDTH, 1 << 28), MOST(TEXTURE2D_LINEAR_PITCH, 2097120),
      MOST(TEXTURE2D_LINEAR_WIDTH, 131072), MOST(TEXTURE2D_LINEAR_HEIGHT, 65000),
      MOST(TEXTURE1D_WIDTH, 131072), MOST(TEXTURE1D_MIPMAPPED_WIDTH, 16384),
      MOST(TEXTURE2D_WIDTH, 131072), MOST(TEXTURE2D_HEIGHT, 65536),
      MOST(TEXTURE2D_MIPMAPPED_WIDTH, 32768), MOST(TEXTURE2D_MIPMAPPED_HEIGHT, 32768),
      MOST(TEXTURE2D_GATHER_WIDTH, 32768), MOST(TEXTURE2D_GATHER_HEIGHT, 32768),
      MOST(TEXTURE3D_WIDTH, 16384), MOST(TEXTURE3D_HEIGHT, 16384), MOST(TEXTURE3D_DEPTH, 16384),
      MOST(TEXTURE1D_LAYERED_WIDTH, 32768), MOST(TEXTURE1D_LAYERED_LAYERS, 2048),
      MOST(TEXTURE2D_LAYERED_WIDTH, 32768), MOST(TEXTURE2D_LAYERED_HEIGHT, 32768),
      MOST(TEXTURE2D_LAYERED_LAYERS, 2048), MOST(TEXTURECUBEMAP_WIDTH, 32768),
      MOST(TEXTURECUBEMAP_LAYERED_WIDTH, 32768), MOST(TEXTURECUBEMAP_LAYERED_LAYERS, 2046),
      MOST(SURFACE1D_WIDTH, 32768), MOST(SURFACE2D_WIDTH, 131072), MOST(SURFACE2D_HEIGHT, 65536),
      MOST(SURFACE3D_WIDTH, 16384), MOST(SURFACE3D_HEIGHT, 16384), MOST(SURFACE3D_DEPTH, 16384),
      MOST(SURFACE1D_LAYERED_WIDTH, 32768), MOST(SURFACE1D_LAYERED_LAYERS, 2048),
      MOST(SURFACE2D_LAYERED_WIDTH, 32768), MOST(SURFACE2D_LAYERED_HEIGHT, 32768),
      MOST(SURFACE2D_LAYERED_LAYERS, 2048), MOST(SURFACECUBEMAP_WIDTH, 32768),
      MOST(SURFACECUBEMAP_LAYERED_WIDTH, 32768), MOST(SURFACECUBEMAP_LAYERED_LAYERS, 2046)};
  // clang-format on
#undef MOST
#undef IS
}

CUresult with_gpu(CUdevice gpu, const std::function<void()>& body) {
  return with_driver([&] {
    require(gpu >= 0 && gpu < gpu_count(), "no such GPU", CUDA_ERROR_INVALID_DEVICE);
    body();
  });
}

}  // namespace

int gpu_count() { return number_setting("GPUS", 1); }
int compute_capability() { return std::stoi(setting("ARCH", "sm_90").substr(3)); }
std::size_t memory_bytes() {
  return static_cast<std::size_t>(number_setting("MEMORY_MB", 1024)) << 20;
}

int attribute(CUdevice_attribute name) {
  static const auto attributes = gpu_attributes();
  require(attributes.contains(name), "the stand-in doesn't know this attribute");
  return attributes.at(name);
}

}  // namespace stand_in

using namespace stand_in;

CUresult cuDriverGetVersion(int* driverVersion) {
  *driverVersion = version_setting("DRIVER");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  return with_driver([&] { *count = gpu_count(); });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return with_gpu(ordinal, [&] { *device = ordinal; });
}

CUresult cuDeviceGetName(char* name, int len, CUdevice dev) {
  return with_gpu(dev, [&] { std::snprintf(name, len, "CUDA stand-in on the CPU, not a GPU"); });
}

CUresult cuDeviceGetPCIBusId(char* pciBusId, int len, CUdevice dev) {
  return with_gpu(dev, [&] { std::snprintf(pciBusId, len, "ffff:%02x:00.0", dev); });
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice dev) {
  return with_gpu(dev, [&] {
    *uuid = {"stand-in"};
    uuid->bytes[15] = static_cast<char>(dev);
  });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice dev) {
  return with_gpu(dev, [&] { *bytes = memory_bytes(); });
}

CUresult cuDeviceGetAttribute(int* pi, CUdevice_attribute attrib, CUdevice dev) {
  return with_gpu(dev, [&] { *pi = attribute(attrib); });
}

CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t* maxWidthInElements, CUarray_format /*format*/,
                                            unsigned /*numChannels*/, CUdevice dev) {
  return with_gpu(dev, [&] {
    *maxWidthInElements = attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH);
  });
}
