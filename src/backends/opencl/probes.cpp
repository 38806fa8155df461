#include <fmt/format.h>

#include "backends/device_kernels.hpp"
#include "backends/opencl/opencl_device.hpp"
#include "backends/prober.hpp"

namespace textune::opencl {
namespace {

constexpr auto probe_file = "probes/opencl_features.cl";
constexpr std::string_view host_timer_finding = "timer host\n";

bool keeps_normalized_layers(Device& device, Prober& prober) {
  const Format format{Scalar::f32, 4};
  const auto array = prober.filled({ImageType::d2_array, {1, 1, 4}, format},
                                   {Prober::encoded(format, {{0}, {1}, {2}, {3}})});
  const auto texture = device.array_texture(*array, {.normalized = true});
  return prober.run("read_layer_one", 1, {texture.get()})[0][0] == 1;
}

/// The result is empty where a texture can be made over a buffer, that far into it.
std::string buffer_view_fault(Device& device, std::int64_t offset_bytes) {
  const auto buffer = device.allocate(offset_bytes + 256);
  try {
    device.linear_texture({buffer.get(), offset_bytes}, {Scalar::f32, 4}, 16);
    return {};
  } catch (const DeviceError& error) {
    if (error.kind != DeviceError::Kind::refused) throw;
    return error.what();
  }
}

std::string probe_images(Device& device) {
  Prober prober(device, probe_file);
  std::string findings = prober.format_findings();
  if (!keeps_normalized_layers(device, prober)) {
    findings += "feature normalized_layers the runtime scales the layer like a coordinate\n";
  }
  if (const auto fault = buffer_view_fault(device, 0); !fault.empty()) {
    findings += fmt::format("feature linear_texture {}\n", fault);
  }
  const std::int64_t offset_bytes = device.info().limits.base_alignment_for(sizeof(Prober::Float4));
  if (!buffer_view_fault(device, offset_bytes).empty()) {
    findings += "feature texture_offset the runtime can't make an image over part of a buffer\n";
  }
  return findings + fmt::format("weight_bits {}\n", prober.weight_bits());
}

bool has_event_timers(Device& device) {
  constexpr std::int64_t size_bytes = 4 << 20;  // No device fills this in ten nanoseconds.
  const auto buffer = device.allocate(size_bytes);
  return device.time_ms([&] { device.fill(*buffer, size_bytes, 1); }) > 1e-5;
}

std::string probe(const ListedDevice& listed) {
  const auto device = make_device(listed);
  std::string findings(has_event_timers(*device) ? "" : host_timer_finding);
  if (listed.info.lacks.contains(Feature::textures)) return findings;
  try {
    return findings + probe_images(*device);
  } catch (const CompileError& error) {
    // Where a kernel without images fails too, the compiler itself is broken: let that escape.
    build_device_kernel(*device, "device/flush_cache.h");
    return findings + "feature textures the runtime can't compile a kernel that reads an image\n";
  } catch (const DeviceError& error) {
    if (error.kind != DeviceError::Kind::refused) throw;
    return findings + fmt::format("feature textures the probe failed: {}\n", error.what());
  }
}

}  // namespace

ListedDevice probed_device(int index, Probes probes) {
  ListedDevice listed = listed_device(index);
  if (probes == Probes::without_textures)
    listed.info.lacks.try_emplace(Feature::textures, textures_not_probed);
  const std::string findings =
      cached_findings(listed.info, probe_file, [&] { return probe(listed); });
  apply_findings(findings, listed.info);
  listed.event_timers = !findings.starts_with(host_timer_finding);
  return listed;
}

}  // namespace textune::opencl
