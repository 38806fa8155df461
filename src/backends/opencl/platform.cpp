#include "backends/opencl/platform.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "backends/cache_size.hpp"
#include "backends/opencl/backend.hpp"
#include "backends/opencl/pocl.hpp"
#include "backends/opencl/vendors.hpp"
#include "model/error.hpp"

namespace textune::opencl {
namespace {

// From cl_khr_device_uuid and cl_nv_device_attribute_query; older headers lack them.
constexpr cl_device_info device_uuid_query = 0x106A;
constexpr cl_device_info kernel_timeout_query = 0x4005;
// From OpenCL 2.0, and cl_khr_image2d_from_buffer before it.
constexpr cl_device_info pitch_alignment_query = 0x104A;
constexpr cl_device_info base_alignment_query = 0x104B;

/// The answer is zero or empty where the runtime doesn't know the query.
template <class Value>
Value ask(const cl::Device& device, cl_device_info name) {
  Value value{};
  return device.getInfo(name, &value) == CL_SUCCESS ? value : Value{};
}

template <class Value>
std::int64_t ask_count(const cl::Device& device, cl_device_info name) {
  return static_cast<std::int64_t>(ask<Value>(device, name));
}

std::string ask_text(const cl::Device& device, cl_device_info name) {
  return trimmed(ask<std::string>(device, name));
}

bool has_extension(const cl::Device& device, std::string_view name) {
  return ask_text(device, CL_DEVICE_EXTENSIONS).find(name) != std::string::npos;
}

ImageLimits image_limits(const cl::Device& device) {
  const auto side = [&](cl_device_info name) { return ask_count<std::size_t>(device, name); };
  return {side(CL_DEVICE_IMAGE2D_MAX_WIDTH),
          side(CL_DEVICE_IMAGE2D_MAX_HEIGHT),
          side(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE),
          side(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE),
          {side(CL_DEVICE_IMAGE3D_MAX_WIDTH), side(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
           side(CL_DEVICE_IMAGE3D_MAX_DEPTH)}};
}

Limits limits_of(const cl::Device& device) {
  constexpr std::int64_t widest_texel_bytes = 16;
  constexpr std::int64_t most_blocks = 2147483647;
  Limits limits;
  limits.max_box = image_boxes(image_limits(device));
  limits.memory_bytes = ask_count<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
  limits.max_allocation_bytes = ask_count<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  limits.max_pitch_bytes = limits.max_allocation_bytes;
  const std::int64_t base_alignment_bits =
      ask_count<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN);
  limits.base_alignment_bytes = std::max(base_alignment_bits / 8, widest_texel_bytes);
  limits.base_alignment_texels = std::max(ask<cl_uint>(device, base_alignment_query), 1U);
  if (const auto texels = ask_count<cl_uint>(device, pitch_alignment_query)) {
    // As many bytes is what the narrowest texels need.
    limits.pitch_alignment_bytes = limits.pitch_alignment_texels = texels;
  }
  limits.shared_bytes = ask_count<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
  limits.constant_bytes = ask_count<cl_ulong>(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  limits.max_threads = static_cast<int>(ask<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
  const auto sides = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  for (int axis = 0; axis < 3; ++axis) limits.max_block[axis] = static_cast<int>(sides.at(axis));
  limits.max_grid = {most_blocks, most_blocks, most_blocks};
  return limits;
}

std::map<Feature, std::string> declared_lacks(const cl::Device& device) {
  std::map<Feature, std::string> lacks = lacks_of_every_device();
  if (ask<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE) {
    lacks[Feature::textures] = "the device has no image support";
  }
  if (ask<cl_uint>(device, pitch_alignment_query) == 0) {
    lacks[Feature::pitch2d] = "the runtime can't make a 2D image over a buffer";
  }
  if (!has_extension(device, "cl_khr_fp64")) lacks[Feature::f64] = "the device lacks cl_khr_fp64";
  return lacks;
}

ListedDevice describe(const cl::Platform& platform, const cl::Device& device) {
  const auto platform_name = trimmed(platform.getInfo<CL_PLATFORM_NAME>());
  const auto type = ask<cl_device_type>(device, CL_DEVICE_TYPE);
  ListedDevice listed{platform(), device};
  listed.timer_step_ms =
      1e-6 * static_cast<double>(ask<std::size_t>(device, CL_DEVICE_PROFILING_TIMER_RESOLUTION));
  DeviceInfo& info = listed.info;
  info.name = ask_text(device, CL_DEVICE_NAME);
  info.backend = dialect.name;
  // Simulators claim every type at once, and must not pass for a GPU.
  const bool simulator = (type & CL_DEVICE_TYPE_GPU) != 0 && (type & CL_DEVICE_TYPE_CPU) != 0;
  const bool gpu = (type & CL_DEVICE_TYPE_GPU) != 0 && !simulator;
  info.kind = gpu ? DeviceKind::gpu : DeviceKind::cpu;
  info.integrated = gpu && ask<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE;
  info.watchdog = has_extension(device, "cl_nv_device_attribute_query")
                      ? ask<cl_bool>(device, kernel_timeout_query) == CL_TRUE
                      : gpu;  // Other vendors don't tell, and most have one.
  if (has_extension(device, "cl_khr_device_uuid")) {
    const auto uuid = ask<std::array<unsigned char, 16>>(device, device_uuid_query);
    info.uuid = fmt::format("{:02x}", fmt::join(uuid, ""));
  }
  info.driver = platform_name + " " + ask_text(device, CL_DRIVER_VERSION);
  listed.caches_programs = is_pocl(info);
  info.compiler = trimmed(platform.getInfo<CL_PLATFORM_VERSION>());
  info.compute_units = static_cast<int>(ask<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS));
  info.clock_mhz = ask<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  if (!gpu) info.l1_bytes = std::max(sysconf(_SC_LEVEL1_DCACHE_SIZE), 0L);
  info.limits = limits_of(device);
  info.l2_bytes = ask_count<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  if (!simulator) info.l2_bytes = last_cache_bytes(info, info.l2_bytes);
  info.lacks = declared_lacks(device);
  return listed;
}

void warn_of_moved_cache() {
  const auto& [obstacle, folder] = configure_pocl();
  if (obstacle.empty() || folder.empty()) return;
  fmt::print(stderr,
             "textune: warning: the cache of kernels can't be written ({}), so {} takes its place; "
             "set TEXTUNE_CACHE_DIR to choose another\n",
             obstacle, folder);
}

std::vector<ListedDevice> list_devices() {
  std::vector<ListedDevice> devices;
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> own;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &own);
    for (const cl::Device& device : own) devices.push_back(describe(platform, device));
  }
  // The loader's order of platforms varies, and an id has to mean one device in every process.
  std::ranges::stable_sort(devices, {}, [](const ListedDevice& device) {
    return std::tie(device.info.kind, device.info.driver);
  });
  for (std::size_t i = 0; i < devices.size(); ++i) devices[i].info.id = fmt::format("opencl:{}", i);
  if (std::ranges::any_of(devices, is_pocl, &ListedDevice::info)) warn_of_moved_cache();
  return devices;
}

const std::vector<ListedDevice>& all_listed() {
  // They are never released, since a driver may have shut down by the time the program exits.
  static const auto& devices = *new std::vector(list_devices());
  return devices;
}

std::string why_unusable(const cl::Device& device) {
  const std::string version = ask_text(device, CL_DEVICE_VERSION);
  if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1")) {
    return "it offers " + version + " and 1.2 is needed; install a newer driver";
  }
  if (ask<cl_bool>(device, CL_DEVICE_AVAILABLE) == CL_FALSE) return "its driver reports it busy";
  if (ask<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) {
    return "its driver has no compiler; install the full OpenCL runtime";
  }
  return {};
}

}  // namespace

const ListedDevice& listed_device(int index) { return all_listed().at(index); }

std::map<std::string, Extent> image_boxes(const ImageLimits& limits) {
  const auto& [width, height, layers, buffer_texels, largest_volume] = limits;
  return {{"linear", {buffer_texels, 1, 1}},     {"1d_buffer", {buffer_texels, 1, 1}},
          {"pitch2d", {width, height, 1}},       {"1d", {width, 1, 1}},
          {"1d_array", {width, 1, layers}},      {"2d", {width, height, 1}},
          {"2d_array", {width, height, layers}}, {"3d", largest_volume}};
}

std::map<Feature, std::string> lacks_of_every_device() {
  return {{Feature::mipmaps, "core OpenCL has no mipmapped or anisotropic images"},
          {Feature::cubemaps, "OpenCL has no cube maps"},
          {Feature::gather, "OpenCL has no gather fetch"},
          {Feature::surfaces, "OpenCL has no surface loads"},
          {Feature::block_compression, "OpenCL has no compressed images"},
          {Feature::packed_floats, "OpenCL has no images of packed floats"},
          {Feature::border_colour, "OpenCL's border colour is always 0"},
          {Feature::address_per_axis, "an OpenCL sampler has one address mode for all axes"}};
}

Survey survey() {
  Survey found;
  try {
    const std::string& loader = load_api();
    // Without a cache PoCL may offer no device at all, so this is said either way.
    const auto& cache = configure_pocl();
    const bool has_pocl = std::ranges::any_of(all_listed(), is_pocl, &ListedDevice::info);
    if (cache.folder.empty() && (has_pocl || all_listed().empty())) {
      found.unusable.push_back(fmt::format(
          "OpenCL: PoCL compiles through a cache, and neither its own ({}) nor one in the "
          "temporary folder can be written; set TEXTUNE_CACHE_DIR to a folder that can",
          cache.obstacle));
    }
    for (const auto& device : all_listed()) {
      if (cache.folder.empty() && is_pocl(device.info)) continue;
      if (const auto why = why_unusable(device.handle); !why.empty()) {
        found.unusable.push_back(
            fmt::format("{} ({}) can't be used: {}", device.info.id, device.info.name, why));
      } else {
        found.devices.push_back(device.info);
      }
    }
    if (!loader.empty()) explain_drivers(loader, all_listed().empty(), found);
  } catch (const UnavailableError& error) {
    found.missing.emplace_back(error.what());
  }
  return found;
}

}  // namespace textune::opencl
