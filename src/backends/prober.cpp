#include "backends/prober.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "backends/device_kernels.hpp"
#include "model/error.hpp"
#include "setup/disk_cache.hpp"
#include "setup/trace_range.hpp"

namespace textune {
namespace {

/// Positions between the centres of texels 0 and 1.
std::vector<float> awkward_fractions() {
  std::vector<float> xs(64);
  for (std::size_t i = 0; i < xs.size(); ++i) xs[i] = 0.5F + static_cast<float>(i) / 67;
  return xs;
}

}  // namespace

Prober::Prober(Device& device, const std::string& kernel_file)
    : device_(device), program_(build_device_kernel(device, kernel_file)) {}

Bytes Prober::encoded(Format format, const std::vector<Texel>& texels) {
  Bytes bytes(texels.size() * block_bytes(format));
  for (std::size_t i = 0; i < texels.size(); ++i) {
    encode(format, texels[i], &bytes[i * block_bytes(format)]);
  }
  return bytes;
}

std::unique_ptr<Array> Prober::filled(const ArrayShape& shape, const std::vector<Bytes>& levels) {
  auto array = device_.create_array(shape);
  for (int level = 0; level < shape.levels; ++level)
    device_.copy_to_array({upload(device_, levels[level]).get()}, *array, level);
  return array;
}

std::vector<Prober::Float4> Prober::run(const char* entry, std::int64_t count,
                                        std::vector<Argument> arguments, int block) {
  std::vector<Float4> values(count);
  const auto out = upload(device_, std::as_bytes(std::span(values)));
  arguments.emplace_back(out.get());
  device_.launch(
      {program_.get(), entry, {count / block, 1, 1}, {block, 1, 1}, std::move(arguments)});
  device_.read(*out, 0, std::as_writable_bytes(std::span(values)));
  return values;
}

std::vector<Prober::Float4> Prober::read_row(Format format, const Bytes& texels,
                                             const TextureState& state,
                                             const std::vector<float>& xs) {
  const ScalarTraits& type = traits(format.scalar);
  const char* entry = type.kind == ChannelKind::unsigned_integer ? "read_unsigned" : "read_signed";
  if (type.normalized || type.kind == ChannelKind::floating) entry = "read_floats";
  const std::int64_t width = std::ssize(texels) / block_bytes(format);
  const auto array = filled({ImageType::d2, {width, 1, 1}, format}, {texels});
  const auto texture = device_.array_texture(*array, state);
  const auto coordinates = upload(device_, std::as_bytes(std::span(xs)));
  return run(entry, std::ssize(xs), {texture.get(), coordinates.get()});
}

/// The result is empty where textures hold the format and read it back right.
std::string Prober::format_fault(Format format) {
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

/// Blends two neighbouring codes of a normalised format, and counts the results between them.
int Prober::result_bits(Format format) {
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
bool Prober::skips_zero_weights() {
  const Format wide{Scalar::f32, 4};
  const Format format =
      device_.info().format_lack(wide, filtered_use) ? Format{Scalar::f16, 4} : wide;
  const auto beside_nan = [&](const std::vector<Texel>& texels, float x) {
    return read_row(format, encoded(format, texels), {.linear = true}, {x})[0][0];
  };
  return beside_nan({{1}, {NAN}}, 0.5F) == 1 && beside_nan({{NAN}, {1}}, 1.5F) == 1;
}

std::string Prober::format_findings() {
  std::string findings;
  for (const Format format : texture_formats()) {
    if (device_.info().format_lack(format)) continue;
    const Scalar scalar = format.scalar;
    if (const auto fault = format_fault(format); !fault.empty()) {
      findings += fmt::format("format {} {}\n", to_string(format), fault);
      continue;
    }
    if (device_.info().format_lack(format, filtered_use)) continue;
    // sRGB is blended after it is decoded, so that its results lie on no grid of codes.
    const bool on_grid = traits(scalar).normalized && scalar != Scalar::srgb8;
    const int bits = on_grid ? result_bits(format) : 16;
    if (bits < 16) findings += fmt::format("result_bits {} {}\n", name_of(scalar), bits);
    if (scalar == Scalar::f32 || scalar == Scalar::unorm8)
      result_steps_.emplace_back(format, bits < 16 ? 1.0 / ((1 << bits) - 1) : 0);
  }
  if (skips_zero_weights()) return findings;
  return findings + "feature skip_zero_weights the hardware filter takes in a NaN of weight 0\n";
}

/// Blends 0 and 1 by fractions that few bits can't hold. A result that is rounded to a step says
/// nothing finer about the weights.
int Prober::weight_bits() {
  const std::vector<float> xs = awkward_fractions();
  int bits = 23;
  for (const auto& [format, result_step] : result_steps_) {
    const auto got = read_row(format, encoded(format, {{0}, {1}}), {.linear = true}, xs);
    double worst = 0;
    for (std::size_t i = 0; i < xs.size(); ++i) {
      worst = std::max(worst, std::abs(got[i][0] - (xs[i] - 0.5)));
    }
    worst = std::max(worst - result_step / 2, result_step / 4);
    if (worst >= 0x1p-20) bits = std::clamp(static_cast<int>(-std::log2(worst)) - 1, 1, bits);
  }
  return bits;
}

std::string cached_findings(const DeviceInfo& device, const std::string& kernel_file,
                            const std::function<std::string()>& probe) {
  const DiskCache cache = DiskCache::from_environment();
  const auto key =
      program_key(fmt::format("{}\n{}\n{}", device.name, device.driver, device.compiler),
                  {"findings of textune " TEXTUNE_VERSION,
                   device.lacks.contains(Feature::textures) ? "without textures" : "with textures"},
                  device_kernel_files().at(kernel_file));
  if (const auto findings = cache.load(key)) return *findings;
  try {
    const TraceRange range("probe");
    std::string findings = probe();
    cache.store(key, findings);
    return findings;
  } catch (const std::runtime_error& error) {
    const std::string_view cause = error.what();
    throw UnavailableError(fmt::format("{} ({}) fails a first small kernel: {}; check its driver",
                                       device.id, device.name, cause.substr(0, cause.find('\n'))));
  }
}

void apply_findings(const std::string& findings, DeviceInfo& device) {
  std::istringstream lines(findings);
  for (std::string topic, subject, reason;
       lines >> topic >> subject && std::getline(lines, reason);) {
    reason.erase(0, 1);
    if (topic == "format") device.lacks_formats[subject] = reason;
    if (topic == "feature") device.lacks[from_name<Feature>(subject).value()] = reason;
    if (topic == "weight_bits") device.weight_bits = std::stoi(subject);
    if (topic == "srgb_error") device.srgb_error = std::stod(subject);
    if (topic == "result_bits") {
      int& bits = device.filter_result_bits.try_emplace(subject, 16).first->second;
      bits = std::min(bits, std::stoi(reason));
    }
  }
}

}  // namespace textune
