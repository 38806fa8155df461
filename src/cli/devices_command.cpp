#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <memory>
#include <utility>

#include "backends/discovery.hpp"
#include "cli/command.hpp"
#include "cli/report_python.hpp"
#include "model/error.hpp"
#include "results/results.hpp"

namespace textune {
namespace {

std::string binary_size(std::int64_t bytes) {
  auto size = static_cast<double>(bytes) / 1024;
  for (const char* unit : {"KiB", "MiB"}) {
    if (size < 1024) return fmt::format("{:.4g} {}", size, unit);
    size /= 1024;
  }
  return fmt::format("{:.3g} GiB", size);
}

std::string alignment_text(std::int64_t bytes, std::int64_t texels) {
  if (texels == 1) return fmt::format("{} bytes", bytes);
  if (texels == bytes) return fmt::format("{} texels", texels);
  return fmt::format("{} bytes and {} texels", bytes, texels);
}

/// A driver may not tell the count or the clock.
std::string compute_units_text(const DeviceInfo& device) {
  if (device.compute_units == 0) return "";
  const std::string clock =
      device.clock_mhz > 0 ? fmt::format(" at {:g} MHz", device.clock_mhz) : "";
  return fmt::format("{} units{}; ", device.compute_units, clock);
}

void print_device_row(std::string_view label, const std::string& text) {
  fmt::print("  {:<10}{}\n", label, text);
}

std::string largest_images(const Limits& limits) {
  std::vector<std::string> parts;
  for (const auto& [kind, axes] : {std::pair{"linear", 1}, {"2d", 2}, {"2d_array", 3}, {"3d", 3}}) {
    const Extent& box = limits.max_box.at(kind);
    parts.push_back(fmt::format("{} {}", kind, fmt::join(box.begin(), box.begin() + axes, "x")));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

void print_device_lacks(const DeviceInfo& device) {
  std::string_view label = "lacks";
  for (const auto& [feature, reason] : device.lacks) {
    print_device_row(std::exchange(label, ""), fmt::format("{}: {}", name_of(feature), reason));
  }
  std::map<std::string, std::vector<std::string>> formats_by_reason;
  for (const auto& [format, reason] : device.lacks_formats)
    formats_by_reason[reason].push_back(format);
  for (const auto& [reason, formats] : formats_by_reason) {
    print_device_row(std::exchange(label, ""),
                     fmt::format("{} textures: {}", fmt::join(formats, " "), reason));
  }
}

void print_device(const DeviceInfo& device, bool is_default) {
  const Limits& limits = device.limits;
  const bool gpu = device.kind == DeviceKind::gpu;
  fmt::print("{}  {}{}\n", device.id, device.name, is_default ? "  (default)" : "");
  print_device_row("kind",
                   !gpu ? "CPU; its timings predict nothing about GPUs"
                        : fmt::format("{} GPU{}{}", device.integrated ? "integrated" : "discrete",
                                      device.architecture.empty() ? "" : ", " + device.architecture,
                                      device.watchdog ? ", under a display's watchdog" : ""));
  print_device_row("driver", device.driver);
  print_device_row("compiler", device.compiler);
  print_device_row("compute", fmt::format("{}blocks of up to {} threads",
                                          compute_units_text(device), limits.max_threads));
  print_device_row(
      "memory",
      fmt::format("{}; last cache {}{}, shared {}, constant {}", binary_size(limits.memory_bytes),
                  gpu && backend_of(device).bounds_gpu_caches ? "at most " : "",
                  binary_size(device.l2_bytes), binary_size(limits.shared_bytes),
                  binary_size(limits.constant_bytes)));
  if (!device.lacks.contains(Feature::textures)) {
    print_device_row("largest", largest_images(limits));
    print_device_row(
        "textures",
        fmt::format("filter weights of {} bits; base aligned to {}, pitch to {}",
                    device.weight_bits,
                    alignment_text(limits.base_alignment_bytes, limits.base_alignment_texels),
                    alignment_text(limits.pitch_alignment_bytes, limits.pitch_alignment_texels)));
  }
  print_device_lacks(device);
  fmt::print("\n");
}

void print_devices_json(const Discovery& found) {
  std::vector<std::string> devices;
  std::vector<std::string> notes;
  for (const DeviceInfo& device : found.devices)
    devices.push_back(to_json_text(DeviceRecord{device}));
  for (const std::string& note : found.notes) notes.push_back(json_quoted(note));
  fmt::print(
      "{{\"devices\": [{}],\n \"default\": {},\n \"notes\": [{}]}}\n", fmt::join(devices, ",\n  "),
      found.default_id.empty() ? "null" : json_quoted(found.default_id), fmt::join(notes, ",\n  "));
}

int list_devices(bool json) {
  Discovery found = discover_devices();
  if (const auto needs = missing_for_report()) found.notes.push_back(*needs);
  if (json) {
    print_devices_json(found);
  } else {
    for (const DeviceInfo& device : found.devices)
      print_device(device, device.id == found.default_id);
    for (const std::string& note : found.notes) fmt::print("note: {}\n", note);
  }
  if (found.devices.empty()) {
    std::fflush(stdout);
    throw UnavailableError(
        "no usable device; install an NVIDIA driver with NVRTC, a Vulkan driver with Slang, or an "
        "OpenCL runtime such as PoCL "
        "(apt install pocl-opencl-icd)");
  }
  return exit_fine;
}

}  // namespace

Command devices_command() {
  const auto json = std::make_shared<bool>();
  return {.name = "devices",
          .summary = "List devices, their limits and what they lack; say what is missing",
          .example = "textune devices --json",
          .options = {{"--json", "Print JSON, with every limit", json.get()}},
          .run = [json] { return list_devices(*json); }};
}

}  // namespace textune
