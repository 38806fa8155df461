#include "backends/cuda/gpu.hpp"

#include <fmt/format.h>

#include "backends/cuda/architecture.hpp"
#include "backends/cuda/backend.hpp"
#include "backends/cuda/descriptors.hpp"
#include "backends/cuda/monitor.hpp"
#include "model/error.hpp"

namespace textune::cuda {
namespace {

constexpr int packed_format_since = 12080;

int attribute(CUdevice device, CUdevice_attribute name) {
  int value = 0;
  check(cu().DeviceGetAttribute(&value, name, device), "cuDeviceGetAttribute");
  return value;
}
#define TEXTUNE_ASK(name) attribute(device, CU_DEVICE_ATTRIBUTE_##name)
#define TEXTUNE_MOST(name) TEXTUNE_ASK(MAXIMUM_##name)

// The limit depends on the texel; the widest one's holds for all.
std::int64_t linear_texels(CUdevice device) {
  std::size_t texels = 0;
  if (cu().DeviceGetTexture1DLinearMaxWidth(&texels, CU_AD_FORMAT_FLOAT, 4, device) !=
      CUDA_SUCCESS) {
    return 1 << 27;  // The least that any supported architecture documents.
  }
  return static_cast<std::int64_t>(texels);
}

std::map<std::string, Extent> queried_boxes(CUdevice device) {
  const Extent linear{linear_texels(device), 1, 1};
  const auto faces = [](std::int64_t side, std::int64_t count) {
    return Extent{side, side, count};
  };
  std::map<std::string, Extent> boxes{
      {"linear", linear},
      {"1d_buffer", linear},
      {"pitch2d", {TEXTUNE_MOST(TEXTURE2D_LINEAR_WIDTH), TEXTUNE_MOST(TEXTURE2D_LINEAR_HEIGHT), 1}},
      {"gather", {TEXTUNE_MOST(TEXTURE2D_GATHER_WIDTH), TEXTUNE_MOST(TEXTURE2D_GATHER_HEIGHT), 1}},
      {"1d", {TEXTUNE_MOST(TEXTURE1D_WIDTH), 1, 1}},
      {"1d_array",
       {TEXTUNE_MOST(TEXTURE1D_LAYERED_WIDTH), 1, TEXTUNE_MOST(TEXTURE1D_LAYERED_LAYERS)}},
      {"2d", {TEXTUNE_MOST(TEXTURE2D_WIDTH), TEXTUNE_MOST(TEXTURE2D_HEIGHT), 1}},
      {"2d_array",
       {TEXTUNE_MOST(TEXTURE2D_LAYERED_WIDTH), TEXTUNE_MOST(TEXTURE2D_LAYERED_HEIGHT),
        TEXTUNE_MOST(TEXTURE2D_LAYERED_LAYERS)}},
      {"3d",
       {TEXTUNE_MOST(TEXTURE3D_WIDTH), TEXTUNE_MOST(TEXTURE3D_HEIGHT),
        TEXTUNE_MOST(TEXTURE3D_DEPTH)}},
      {"cube", faces(TEXTUNE_MOST(TEXTURECUBEMAP_WIDTH), 6)},
      {"cube_array", faces(TEXTUNE_MOST(TEXTURECUBEMAP_LAYERED_WIDTH),
                           TEXTUNE_MOST(TEXTURECUBEMAP_LAYERED_LAYERS))},
      {"mipmapped_1d", {TEXTUNE_MOST(TEXTURE1D_MIPMAPPED_WIDTH), 1, 1}},
      {"mipmapped_2d",
       {TEXTUNE_MOST(TEXTURE2D_MIPMAPPED_WIDTH), TEXTUNE_MOST(TEXTURE2D_MIPMAPPED_HEIGHT), 1}},
      {"surface_1d", {TEXTUNE_MOST(SURFACE1D_WIDTH), 1, 1}},
      {"surface_1d_array",
       {TEXTUNE_MOST(SURFACE1D_LAYERED_WIDTH), 1, TEXTUNE_MOST(SURFACE1D_LAYERED_LAYERS)}},
      {"surface_2d", {TEXTUNE_MOST(SURFACE2D_WIDTH), TEXTUNE_MOST(SURFACE2D_HEIGHT), 1}},
      {"surface_2d_array",
       {TEXTUNE_MOST(SURFACE2D_LAYERED_WIDTH), TEXTUNE_MOST(SURFACE2D_LAYERED_HEIGHT),
        TEXTUNE_MOST(SURFACE2D_LAYERED_LAYERS)}},
      {"surface_3d",
       {TEXTUNE_MOST(SURFACE3D_WIDTH), TEXTUNE_MOST(SURFACE3D_HEIGHT),
        TEXTUNE_MOST(SURFACE3D_DEPTH)}},
      {"surface_cube", faces(TEXTUNE_MOST(SURFACECUBEMAP_WIDTH), 6)},
      {"surface_cube_array", faces(TEXTUNE_MOST(SURFACECUBEMAP_LAYERED_WIDTH),
                                   TEXTUNE_MOST(SURFACECUBEMAP_LAYERED_LAYERS))}};
  for (const std::string type : {"1d_array", "2d_array", "3d", "cube", "cube_array"}) {
    boxes["mipmapped_" + type] = boxes.at(type);
  }
  return boxes;
}

Limits queried_limits(CUdevice device) {
  std::size_t memory_bytes = 0;
  check(cu().DeviceTotalMem(&memory_bytes, device), "cuDeviceTotalMem");
  return {.max_box = queried_boxes(device),
          .max_pitch_bytes = TEXTUNE_MOST(TEXTURE2D_LINEAR_PITCH),
          .base_alignment_bytes = TEXTUNE_ASK(TEXTURE_ALIGNMENT),
          .pitch_alignment_bytes = TEXTUNE_ASK(TEXTURE_PITCH_ALIGNMENT),
          .memory_bytes = static_cast<std::int64_t>(memory_bytes),
          .max_allocation_bytes = static_cast<std::int64_t>(memory_bytes),
          .shared_bytes = TEXTUNE_ASK(MAX_SHARED_MEMORY_PER_BLOCK),
          .constant_bytes = TEXTUNE_ASK(TOTAL_CONSTANT_MEMORY),
          .max_threads = TEXTUNE_ASK(MAX_THREADS_PER_BLOCK),
          .max_block = {TEXTUNE_ASK(MAX_BLOCK_DIM_X), TEXTUNE_ASK(MAX_BLOCK_DIM_Y),
                        TEXTUNE_ASK(MAX_BLOCK_DIM_Z)},
          .max_grid = {TEXTUNE_ASK(MAX_GRID_DIM_X), TEXTUNE_ASK(MAX_GRID_DIM_Y),
                       TEXTUNE_ASK(MAX_GRID_DIM_Z)}};
}

template <class Function>
std::string text_of(CUdevice device, Function get, std::string_view call) {
  std::array<char, 256> text{};
  check(get(text.data(), text.size() - 1, device), call);
  return text.data();
}

DeviceInfo queried_info(CUdevice device, int sm) {
  DeviceInfo info;
  info.backend = dialect.name;
  info.integrated = TEXTUNE_ASK(INTEGRATED) != 0;
  info.watchdog = TEXTUNE_ASK(KERNEL_EXEC_TIMEOUT) != 0;
  CUuuid uuid{};
  check(cu().DeviceGetUuid(&uuid, device), "cuDeviceGetUuid");
  for (const char byte : uuid.bytes)
    info.uuid += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  info.architecture = fmt::format("sm_{}", sm);
  info.driver = "CUDA " + version_text(cu().version);
  if (const auto release = Monitor::driver_release(); !release.empty())
    info.driver += " (" + release + ")";
  info.compute_units = TEXTUNE_ASK(MULTIPROCESSOR_COUNT);
  info.clock_mhz = TEXTUNE_ASK(CLOCK_RATE) / 1000.0;
  info.l1_bytes = l1_bytes_of(sm);
  info.l2_bytes = TEXTUNE_ASK(L2_CACHE_SIZE);
  info.limits = queried_limits(device);
  info.lacks[Feature::packed_floats] = no_packed_floats;
  if (cu().version < packed_format_since) {
    info.lacks_formats["rgb10a2"] =
        "it needs a driver for CUDA " + version_text(packed_format_since);
  }
  return info;
}

}  // namespace

Gpu describe_gpu(int index) {
  const std::string id = fmt::format("cuda:{}", index);
  std::string name = "an NVIDIA GPU";
  try {
    CUdevice device = 0;
    check(cu().DeviceGet(&device, index), "cuDeviceGet");
    name = text_of(device, cu().DeviceGetName, "cuDeviceGetName");
    if (TEXTUNE_ASK(COMPUTE_MODE) == CU_COMPUTEMODE_PROHIBITED) {
      throw UnavailableError("its compute mode is Prohibited; ask for `nvidia-smi -c DEFAULT`");
    }
    const int sm =
        10 * TEXTUNE_ASK(COMPUTE_CAPABILITY_MAJOR) + TEXTUNE_ASK(COMPUTE_CAPABILITY_MINOR);
    Gpu gpu{device, text_of(device, cu().DeviceGetPCIBusId, "cuDeviceGetPCIBusId"),
            queried_info(device, sm), Compiler::for_gpu(sm, cu().version)};
    gpu.exclusive = TEXTUNE_ASK(COMPUTE_MODE) == CU_COMPUTEMODE_EXCLUSIVE_PROCESS;
    gpu.info.id = id;
    gpu.info.name = name;
    gpu.info.compiler = gpu.compiler.name();
    return gpu;
  } catch (const std::runtime_error& error) {
    throw UnavailableError(fmt::format("{} ({}) can't be used: {}", id, name, error.what()));
  }
}
#undef TEXTUNE_MOST
#undef TEXTUNE_ASK

}  // namespace textune::cuda
