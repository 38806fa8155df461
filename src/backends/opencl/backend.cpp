#include "backends/opencl/backend.hpp"

#include <fmt/format.h>

#include "backends/opencl/cache_repair.hpp"
#include "backends/opencl/formats.hpp"
#include "backends/opencl/opencl_device.hpp"

namespace textune::opencl {
namespace {

/// A desktop GPU with the images of OpenCL 1.2.
DeviceInfo modest_device() {
  DeviceInfo info;
  info.backend = dialect.name;
  info.limits.max_box = image_boxes({16384, 16384, 2048, 1 << 27, {2048, 2048, 2048}});
  info.limits.memory_bytes = std::int64_t{1} << 39;
  info.limits.max_allocation_bytes = info.limits.max_pitch_bytes = info.limits.memory_bytes;
  info.limits.shared_bytes = 32 << 10;
  info.limits.constant_bytes = 64 << 10;
  info.lacks = lacks_of_every_device();
  info.lacks[Feature::texture_offset] = "some runtimes misread an image over part of a buffer";
  for (const Format format : texture_formats()) {
    if (info.format_lack(format)) continue;
    if (!has_image_format(format) || format.scalar == Scalar::srgb8)
      info.lacks_formats[to_string(format)] = "OpenCL 1.2 has no such images";
  }
  return info;
}

}  // namespace

const Dialect dialect{
    .name = "opencl",
    .source_extension = ".cl",
    .batches_user_kernels = true,
    .pads_vectors = true,
    .user_preamble = "#pragma clang diagnostic ignored \"-Weverything\"\n",
    .takes_option = [](std::string_view option) { return option.starts_with("-cl-"); },
    .declare_constant =
        [](std::string_view type, std::string_view name, std::int64_t /*count*/) {
          return fmt::format(", __constant {}* {}", type, name);
        },
    // The user's kernel is launched as it stands.
    .adapt_user_kernel = [](std::string& /*text*/, const std::string& entry_name,
                            Defines& /*defines*/) { return entry_name; },
};

const Backend backend{
    .dialect = dialect,
    .survey = survey,
    .open = [](int index, Probes probes) { return make_device(probed_device(index, probes)); },
    .bounds_gpu_caches = true,
    .header_language = &header_language,
    .modest_device = modest_device,
    .probed = [](int index, Probes probes) { return probed_device(index, probes).info; },
    .repair_cache = repair_pocl_cache,
    .compiler_folder_variable = "POCL_CACHE_DIR",
};

}  // namespace textune::opencl
