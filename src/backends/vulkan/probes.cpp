#include <fmt/format.h>

#include <cmath>

#include "backends/prober.hpp"
#include "backends/vulkan/vulkan_device.hpp"

namespace textune::vulkan {
namespace {

constexpr auto probe_file = "probes/vulkan_features.slang";

/// Vulkan doesn't say how closely sRGB is decoded, so this reads every code.
std::string srgb_finding(Prober& prober) {
  Bytes texels;
  std::vector<float> xs;
  for (int code = 0; code < 256; ++code) {
    texels.insert(texels.end(), 4, static_cast<std::byte>(code));
    xs.push_back(static_cast<float>(code) + 0.5F);
  }
  const auto values = prober.read_row({Scalar::srgb8, 4}, texels, {}, xs);
  double worst = 0;
  for (int code = 0; code < 256; ++code)
    worst = std::max(worst, std::abs(values[code][0] - srgb_to_linear(code / 255.0)));
  return fmt::format("srgb_error {}\n", worst);
}

/// A texel's red is the number of its level. Its green is its distance from the middle column, in
/// texels of level 0.
std::unique_ptr<Array> telltale_levels(Prober& prober) {
  constexpr int side = 64;
  const ArrayShape shape{.box = {side, side, 1}, .format = {Scalar::f16, 4}, .levels = 7};
  std::vector<Bytes> levels;
  for (int level = 0; level < shape.levels; ++level) {
    const int width = side >> level;
    std::vector<Texel> texels(static_cast<std::size_t>(width) * width);
    for (int i = 0; i < std::ssize(texels); ++i)
      texels[i] = {1.0 * level, std::abs(std::ldexp(i % width + 0.5, level) - side / 2.0)};
    levels.push_back(Prober::encoded(shape.format, texels));
  }
  return prober.filled(shape, levels);
}

/// Vulkan promises no value under anisotropy, but on any working driver more taps keep more detail.
/// So a long, thin footprint must read a finer level with each step in anisotropy, and its taps
/// must spread along it.
std::string anisotropy_findings(Device& device, Prober& prober) {
  const auto array = telltale_levels(prober);
  const auto read_with = [&](int anisotropy) {
    const auto texture = device.array_texture(*array, {.linear = true,
                                                       .mip_linear = true,
                                                       .normalized = true,
                                                       .anisotropy = anisotropy,
                                                       .max_lod = 6});
    const std::array<float, 2> sides{16.0F / 64, 1.0F / 64};
    constexpr int quad = 4;
    return prober.run("read_footprint", quad, {texture.get(), by_value(sides)}, quad)[0];
  };
  Prober::Float4 fewer = read_with(1);
  for (int taps = 4; taps <= device.info().limits.max_anisotropy; taps *= 4) {
    const Prober::Float4 more = read_with(taps);
    // Four times the taps should be two levels finer. Half of that shows that they are at work.
    if (!(more[0] <= fewer[0] - 1)) {
      return fmt::format(
          "feature anisotropy more taps keep no more detail: the driver reads a 16x1 footprint "
          "from level {:.2g} at anisotropy {}, and from level {:.2g} at {}\n",
          fewer[0], taps / 4, more[0], taps);
    }
    fewer = more;
  }
  // Even taps lie 4 texels from the middle on average. Taps that all lie in the middle give 0.5.
  if (fewer[1] > 1) return "";
  return "feature lone_gradients the driver spreads anisotropic taps by the coordinates of "
         "neighbouring threads, so each such fetch is made four times\n";
}

std::string loop_finding(Prober& prober) {
  constexpr std::uint32_t wanted = 200'000;
  const float count = prober.run("count_iterations", 1, {by_value(wanted)})[0][0];
  if (count == wanted) return "";
  return fmt::format("feature long_loops the driver ends a thread's loops after {} iterations\n",
                     count);
}

std::string probe(const ListedDevice& listed) {
  const auto device = make_device(listed);
  Prober prober(*device, probe_file);
  std::string findings = prober.format_findings() + srgb_finding(prober) + loop_finding(prober);
  if (!listed.info.lacks.contains(Feature::anisotropy))
    findings += anisotropy_findings(*device, prober);
  return findings;
}

}  // namespace

ListedDevice probed_device(int index) {
  ListedDevice listed = listed_device(index);
  apply_findings(cached_findings(listed.info, probe_file, [&] { return probe(listed); }),
                 listed.info);
  return listed;
}

}  // namespace textune::vulkan
