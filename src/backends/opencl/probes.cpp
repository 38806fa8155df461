#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "backends/device_kernels.hpp"
#include "backends/disk_cache.hpp"
#include "backends/opencl/opencl_device.hpp"
#include "model/error.hpp"

// Findings are lines of "topic subject reason", which is also how the disk cache keeps them.
namespace textune::opencl {
namespace {

constexpr auto probe_file = "probes/opencl_features.cl";
using Float4 = std::array<float, 4>;

class Prober {
 public:
  explicit Prober(Device& device)
      : device_(device), program_(build_device_kernel(device, probe_file)) {}

  /// Empty where textures hold the format and read it back right.
  std::string format_fault(Format format) {
    const double unit = traits(format.scalar).normalized ? 1 : 100;
    const double sign = traits(format.scalar).kind == ChannelKind::unsigned_integer ? 1 : -1;
    const std::vector<Texel> texels{{0.1 * unit, 0.2 * unit, 0.3 * unit, 0.4 * unit},
                                    {sign * 0.9 * unit, 0.8 * unit, sign * 0.7 * unit, 0.6 * unit}};
    try {
      const Bytes stored = encoded(format, texels);
      const auto got = read_row(format, stored, {}, {0.5F, 1.5F});
      const double tolerance = format.scalar == Scalar::srgb8 ? 4e-3 : 1e-5 * unit;
      for (std::size_t i = 0; i < got.size(); ++i) {
        const Texel wanted = decode(format, &stored[i * block_bytes(format)]);
        for (int c = 0; c < format.channels; ++c) {
          if (std::abs(got[i][c] - wanted[c]) <= tolerance) continue;
          return fmt::format("the runtime lists the format, but reads {:g} where {:g} is stored",
                             got[i][c], wanted[c]);
        }
      }
      return {};
    } catch (const DeviceError& error) {
      if (error.kind != DeviceError::Kind::refused) throw;
      return error.what();
    }
  }

  /// Blends 0 and 1 by fractions that few bits can't hold. A result that is rounded to
  /// `result_step` says nothing finer about the weights.
  int weight_bits(Format format, double result_step) {
    const std::vector<float> xs = awkward_fractions();
    const auto got = read_row(format, encoded(format, {{0}, {1}}), {.linear = true}, xs);
    double worst = 0;
    for (std::size_t i = 0; i < xs.size(); ++i) {
      worst = std::max(worst, std::abs(got[i][0] - (xs[i] - 0.5)));
    }
    worst = std::max(worst - result_step / 2, result_step / 4);
    return worst < 0x1p-20 ? 23 : std::max(static_cast<int>(-std::log2(worst)) - 1, 1);
  }

  /// Blends two neighbouring codes of a normalised format, and counts the results between them.
  int result_bits(Format format) {
    const double codes = traits(format.scalar).max_code();
    const auto got = read_row(format, encoded(format, {{100 / codes}, {101 / codes}}),
                              {.linear = true}, awkward_fractions());
    std::set<float> results;
    for (const Float4& value : got) results.insert(value[0]);
    const auto steps = static_cast<double>(std::max<std::size_t>(results.size(), 2) - 1);
    if (steps > 32) return 16;
    return std::min(traits(format.scalar).bits[0] + static_cast<int>(std::log2(steps)), 16);
  }

  /// Reads the centre of a texel that has a NaN on one side, and then on the other.
  bool skips_zero_weights() {
    const Format format{Scalar::f32, 4};
    const auto beside_nan = [&](const std::vector<Texel>& texels, float x) {
      return read_row(format, encoded(format, texels), {.linear = true}, {x})[0][0];
    };
    return beside_nan({{1}, {NAN}}, 0.5F) == 1 && beside_nan({{NAN}, {1}}, 1.5F) == 1;
  }

  bool keeps_normalized_layers() {
    const Format format{Scalar::f32, 4};
    const auto array =
        filled({ImageType::d2_array, {1, 1, 4}, format}, encoded(format, {{0}, {1}, {2}, {3}}));
    const auto texture = device_.array_texture(*array, {.normalized = true});
    return run("read_layer_one", 1, {texture.get()})[0][0] == 1;
  }

  /// Empty where a texture can be made over a buffer, that far into it.
  std::string buffer_view_fault(std::int64_t offset_bytes) {
    const auto buffer = device_.allocate(offset_bytes + 256);
    try {
      device_.linear_texture({buffer.get(), offset_bytes}, {Scalar::f32, 4}, 16);
      return {};
    } catch (const DeviceError& error) {
      if (error.kind != DeviceError::Kind::refused) throw;
      return error.what();
    }
  }

 private:
  /// Positions between the centres of texels 0 and 1.
  static std::vector<float> awkward_fractions() {
    std::vector<float> xs(64);
    for (std::size_t i = 0; i < xs.size(); ++i) xs[i] = 0.5F + static_cast<float>(i) / 67;
    return xs;
  }

  static Bytes encoded(Format format, const std::vector<Texel>& texels) {
    Bytes bytes(texels.size() * block_bytes(format));
    for (std::size_t i = 0; i < texels.size(); ++i) {
      encode(format, texels[i], &bytes[i * block_bytes(format)]);
    }
    return bytes;
  }

  std::unique_ptr<Array> filled(const ArrayShape& shape, const Bytes& texels) {
    auto array = device_.create_array(shape);
    device_.copy_to_array({upload(device_, texels).get()}, *array, 0);
    return array;
  }

  std::vector<Float4> read_row(Format format, const Bytes& two_texels, const TextureState& state,
                               const std::vector<float>& xs) {
    const ScalarTraits& type = traits(format.scalar);
    int kind = type.kind == ChannelKind::unsigned_integer ? 1 : 2;
    if (type.normalized || type.kind == ChannelKind::floating) kind = 0;
    const auto array = filled({ImageType::d2, {2, 1, 1}, format}, two_texels);
    const auto texture = device_.array_texture(*array, state);
    const auto coordinates = upload(device_, std::as_bytes(std::span(xs)));
    return run("read_row", std::ssize(xs), {texture.get(), by_value(kind), coordinates.get()});
  }

  std::vector<Float4> run(const char* entry, std::int64_t count, std::vector<Argument> arguments) {
    std::vector<Float4> values(count);
    const auto out = upload(device_, std::as_bytes(std::span(values)));
    arguments.emplace_back(out.get());
    device_.launch({program_.get(), entry, {count, 1, 1}, {1, 1, 1}, std::move(arguments)});
    device_.read(*out, 0, std::as_writable_bytes(std::span(values)));
    return values;
  }

  Device& device_;
  std::unique_ptr<Program> program_;
};

std::string probe_images(Device& device) {
  Prober prober(device);
  std::string findings;
  int weight_bits = 23;
  for (const Format format : texture_formats()) {
    const Scalar scalar = format.scalar;
    if (const auto fault = prober.format_fault(format); !fault.empty()) {
      findings += fmt::format("format {} {}\n", to_string(format), fault);
      continue;
    }
    // sRGB is blended after it is decoded, so that its results lie on no grid of codes.
    const bool on_grid = traits(scalar).normalized && scalar != Scalar::srgb8;
    const int bits = on_grid ? prober.result_bits(format) : 16;
    if (bits < 16) findings += fmt::format("result_bits {} {}\n", name_of(scalar), bits);
    if (scalar != Scalar::f32 && scalar != Scalar::unorm8) continue;
    const double result_step = bits < 16 ? 1.0 / ((1 << bits) - 1) : 0;
    weight_bits = std::min(weight_bits, prober.weight_bits(format, result_step));
  }
  if (!prober.skips_zero_weights()) {
    findings += "feature skip_zero_weights the hardware filter takes in a NaN of weight 0\n";
  }
  if (!prober.keeps_normalized_layers()) {
    findings += "feature normalized_layers the runtime scales the layer like a coordinate\n";
  }
  if (const auto fault = prober.buffer_view_fault(0); !fault.empty()) {
    findings += fmt::format("feature linear_texture {}\n", fault);
  }
  if (!prober.buffer_view_fault(device.info().limits.base_alignment_for(sizeof(Float4))).empty()) {
    findings += "feature texture_offset the runtime can't make an image over part of a buffer\n";
  }
  return findings + fmt::format("weight_bits {}\n", weight_bits);
}

bool has_event_timers(Device& device) {
  constexpr std::int64_t size_bytes = 4 << 20;  // No device fills this in ten nanoseconds.
  const auto buffer = device.allocate(size_bytes);
  return device.time_ms([&] { device.fill(*buffer, size_bytes, 1); }) > 1e-5;
}

std::string probe(const ListedDevice& listed) {
  const auto device = make_device(listed);
  std::string findings = has_event_timers(*device) ? "" : "timer host\n";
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

ListedDevice with_findings(ListedDevice listed, const std::string& findings) {
  std::istringstream lines(findings);
  for (std::string topic, subject, reason;
       lines >> topic >> subject && std::getline(lines, reason);) {
    reason.erase(0, 1);
    if (topic == "format") listed.info.lacks_formats[subject] = reason;
    if (topic == "feature") listed.info.lacks[from_name<Feature>(subject).value()] = reason;
    if (topic == "weight_bits") listed.info.weight_bits = std::stoi(subject);
    if (topic == "result_bits") {
      int& bits = listed.info.filter_result_bits.try_emplace(subject, 16).first->second;
      bits = std::min(bits, std::stoi(reason));
    }
    if (topic == "timer") listed.event_timers = false;
  }
  return listed;
}

}  // namespace

ListedDevice probed_device(int index) {
  const ListedDevice& listed = listed_device(index);
  const DiskCache cache = DiskCache::from_environment();
  const auto key = program_key(listed.fingerprint(), {"findings of textune " TEXTUNE_VERSION},
                               device_kernel_files().at(probe_file));
  if (const auto findings = cache.load(key)) return with_findings(listed, *findings);
  try {
    const std::string findings = probe(listed);
    cache.store(key, findings);
    return with_findings(listed, findings);
  } catch (const std::runtime_error& error) {
    const std::string_view cause = error.what();
    throw UnavailableError(fmt::format("{} ({}) fails a first small kernel: {}; check its driver",
                                       listed.info.id, listed.info.name,
                                       cause.substr(0, cause.find('\n'))));
  }
}

}  // namespace textune::opencl
