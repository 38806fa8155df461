#include "measure/probe.hpp"

namespace textune {
namespace {

// As in kernels/entry/probe_kernel.h.
struct KernelProbe {
  std::array<float, 3> at;
  std::int32_t layer;
  float lod;
  std::array<float, 3> dx, dy;
};

std::array<float, 3> in_floats(const std::array<double, 3>& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

}  // namespace

std::vector<Texel> probe_sampler(const DeviceSource& source, KernelPool& kernels,
                                 const StagedInput& staged,
                                 std::span<const Coordinate> coordinates) {
  if (coordinates.empty()) return {};
  Device& device = source.device();
  std::vector<KernelProbe> probes;
  for (const Coordinate& c : coordinates) {
    probes.push_back(
        {in_floats(c.at), c.layer, static_cast<float>(c.lod), in_floats(c.dx), in_floats(c.dy)});
  }
  const Format format{staged.plan().double_precision ? Scalar::f64 : Scalar::f32,
                      source.input().image.format.channels};
  Bytes bytes(probes.size() * block_bytes(format));
  const auto in = upload(device, std::as_bytes(std::span(probes)));
  const auto out = device.allocate(std::ssize(bytes));
  device.fill(*out, std::ssize(bytes), 0xff);

  constexpr int threads = 128;  // Four warps, so that a hybrid takes both its sides.
  const KernelSource kernel =
      probe_kernel(source.input(), staged.plan(), coordinates[0].level_from, device.dialect());
  Launch launch{&kernels.program_of(kernel),
                kernel.entry,
                {ceil_div(std::ssize(probes), threads), 1, 1},
                {threads, 1, 1},
                staged.arguments(kernel.scopes[0])};
  launch.arguments.insert(
      launch.arguments.end(),
      {in.get(), out.get(), by_value(static_cast<std::int32_t>(probes.size()))});
  device.launch(launch);
  device.read(*out, 0, bytes);

  std::vector<Texel> values;
  values.reserve(probes.size());
  for (std::size_t at = 0; at < bytes.size(); at += block_bytes(format))
    values.push_back(decode(format, &bytes[at]));
  return values;
}

}  // namespace textune
