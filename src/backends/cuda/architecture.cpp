#include "backends/cuda/architecture.hpp"

#include <cuda_occupancy.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "backends/cuda/backend.hpp"
#include "backends/cuda/compiler.hpp"
#include "backends/cuda/descriptors.hpp"
#include "model/error.hpp"

// Figures from the CUDA C++ Programming Guide's tables of compute capabilities.
namespace textune::cuda {
namespace {

struct Architecture {
  int sm;
  int l1_kib;
  int linear_texels_log2;
  // One multiprocessor has room for this many threads, and this much shared memory.
  int threads;
  int shared_kib;
};

constexpr auto architecture_table = std::to_array<Architecture>({
    {50, 24, 27, 2048, 64},    {52, 48, 27, 2048, 96},    {53, 24, 27, 2048, 64},
    {60, 24, 28, 2048, 64},    {61, 48, 27, 2048, 96},    {62, 24, 27, 2048, 64},
    {70, 128, 28, 2048, 96},   {72, 128, 27, 2048, 96},   {75, 96, 28, 1024, 64},
    {80, 192, 28, 2048, 164},  {86, 128, 28, 1536, 100},  {87, 192, 28, 1536, 164},
    {88, 0, 28, 1536, 100},    {89, 128, 28, 1536, 100},  {90, 256, 28, 2048, 228},
    {100, 256, 28, 2048, 228}, {103, 256, 28, 2048, 228}, {110, 256, 28, 1536, 228},
    {120, 128, 28, 1536, 100}, {121, 128, 28, 1536, 100},
});

/// Takes "sm_90", and what people write for it: "SM90", "sm_90a", "compute_90", "9.0".
const Architecture& parse_architecture(const std::string& name) {
  std::string plain;
  for (const unsigned char c : name) {
    if (c != '_' && c != '.') plain += static_cast<char>(std::tolower(c));
  }
  if (plain.ends_with('a') || plain.ends_with('f')) plain.pop_back();
  std::vector<std::string> known;
  for (const Architecture& architecture : architecture_table) {
    const std::string digits = std::to_string(architecture.sm);
    if (plain == digits || plain == "sm" + digits || plain == "compute" + digits)
      return architecture;
    known.push_back("sm_" + digits);
  }
  throw InputError(fmt::format("--target: '{}' is not a known architecture; use one of {}", name,
                               fmt::join(known, ", ")));
}

std::map<std::string, Extent> documented_boxes(const Architecture& architecture) {
  const bool maxwell = architecture.sm < 60;
  const std::int64_t wide = maxwell ? 65536 : 131072;
  const std::int64_t side = maxwell ? 16384 : 32768;
  const std::int64_t depth = maxwell ? 4096 : 16384;
  const Extent linear{std::int64_t{1} << architecture.linear_texels_log2, 1, 1};
  std::map<std::string, Extent> boxes{{"linear", linear},
                                      {"1d_buffer", linear},
                                      {"pitch2d", {wide, 65000, 1}},
                                      {"gather", {side, side, 1}},
                                      {"1d", {wide, 1, 1}},
                                      {"mipmapped_1d", {16384, 1, 1}},
                                      {"surface_1d", {side, 1, 1}},
                                      {"2d", {wide, 65536, 1}},
                                      {"mipmapped_2d", {side, side, 1}},
                                      {"surface_2d", {wide, 65536, 1}}};
  for (const std::string prefix : {"", "mipmapped_", "surface_"}) {
    boxes[prefix + "3d"] = {depth, depth, depth};
    boxes[prefix + "1d_array"] = {side, 1, 2048};
    boxes[prefix + "2d_array"] = {side, side, 2048};
    boxes[prefix + "cube"] = {side, side, 6};
    boxes[prefix + "cube_array"] = {side, side, 2046};
  }
  return boxes;
}

}  // namespace

std::int64_t l1_bytes_of(int sm) {
  const auto* found = std::ranges::find(architecture_table, sm, &Architecture::sm);
  return found == architecture_table.end() ? 0 : std::int64_t{found->l1_kib} << 10;
}

int sm_of(const std::string& architecture) { return parse_architecture(architecture).sm; }

std::optional<double> occupancy_on(int sm, int block_threads, int registers,
                                   std::int64_t shared_bytes) {
  const auto* known = std::ranges::find(architecture_table, sm, &Architecture::sm);
  if (known == architecture_table.end()) return {};
  cudaOccDeviceProp device;
  device.computeMajor = sm / 10;
  device.computeMinor = sm % 10;
  device.maxThreadsPerBlock = 1024;
  device.maxThreadsPerMultiprocessor = known->threads;
  device.regsPerMultiprocessor = 65536;
  device.regsPerBlock = sm == 53 || sm == 62 ? 32768 : 65536;
  device.warpSize = 32;
  device.numSms = 1;
  device.sharedMemPerBlock = 48 << 10;
  device.sharedMemPerMultiprocessor = known->shared_kib << 10;
  device.reservedSharedMemPerBlock = sm >= 80 ? 1024 : 0;
  device.sharedMemPerBlockOptin =
      sm >= 70 ? device.sharedMemPerMultiprocessor - device.reservedSharedMemPerBlock
               : device.sharedMemPerBlock;
  // The calculator treats static and dynamic shared memory alike, and a launch asks for all it
  // needs.
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = device.maxThreadsPerBlock;
  kernel.numRegs = registers;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = shared_bytes;
  const cudaOccDeviceState state;
  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, block_threads,
                                              shared_bytes) != CUDA_OCC_SUCCESS)
    return {};
  const std::int64_t whole_warps_threads = round_up(block_threads, device.warpSize);
  return static_cast<double>(result.activeBlocksPerMultiprocessor * whole_warps_threads) /
         known->threads;
}

DeviceInfo target(const std::string& architecture) {
  const Architecture& known = parse_architecture(architecture);
  DeviceInfo info;
  info.backend = dialect.name;
  info.id = info.name = info.architecture = fmt::format("sm_{}", known.sm);
  info.l1_bytes = l1_bytes_of(known.sm);
  info.limits.max_box = documented_boxes(known);
  info.limits.max_pitch_bytes = 2097120;
  // Memory belongs to a card, not to an architecture: refuse only what fits no card.
  info.limits.memory_bytes = info.limits.max_allocation_bytes = std::int64_t{1} << 39;
  info.limits.shared_bytes = 48 << 10;
  info.limits.constant_bytes = 64 << 10;
  info.lacks[Feature::packed_floats] = no_packed_floats;
  return info;
}

std::string compile_to_ptx(const std::string& source, const std::vector<std::string>& options,
                           const std::string& architecture) {
  return Compiler::without_gpu(sm_of(architecture), true).compile(source, options).image;
}

}  // namespace textune::cuda
