#include "cli/spec_options.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

#include "model/error.hpp"

namespace textune {
namespace {

struct SpecFlag {
  const char* flag;
  const char* key;
  const char* help;
};

constexpr auto value_flags = std::to_array<SpecFlag>({
    {"--type", "image.type", "Image type: 1d, 2d, 3d, 2d_array, cube..."},
    {"--extent", "image.extent", "Image size in texels, such as 1024x768"},
    {"--layers", "image.layers", "Layers of an array type"},
    {"--levels", "image.levels", "Mip levels: a count, or full"},
    {"--format", "image.format", "Channel format, such as f32 or unorm8x4"},
    {"--channel-axis", "image.channel_axis",
     "The data's axis that counts channels: a number, first, last or none"},
    {"--filter", "sampler.filter", "point, linear, cubic or catmull_rom; one, or X,Y,Z"},
    {"--address", "sampler.address", "wrap, clamp, mirror, border or mirror101; one, or X,Y,Z"},
    {"--anisotropy", "sampler.anisotropy", "Most taps of a gradient fetch, 1 to 16"},
    {"--pattern", "pattern.name", "Access pattern, such as warp"},
    {"--angle", "pattern.angle", "The pattern's angle in degrees"},
    {"--scale", "pattern.scale", "The pattern's scale"},
    {"--max-error", "max_error", "Largest error allowed in one fetch, in sampled units"},
    {"--reuse", "reuse", "Launches that share one set-up"},
    {"--cache", "cache", "warm, or cold to flush the cache before each launch"},
    {"--seed", "seed", "Seed of the random data"},
});

constexpr auto switch_flags = std::to_array<SpecFlag>({
    {"--normalized", "sampler.normalized", "Coordinates run from 0 to 1"},
    {"--fixed-sizes", "fixed_sizes", "Let kernels compile the sizes in"},
});

}  // namespace

void SpecOptions::add_to(std::vector<Option>& options) {
  options.push_back(
      {"SPEC", "A JSON file, or the name of a built-in suite or pattern", &spec, true});
  for (const SpecFlag& row : value_flags)
    options.push_back({row.flag, row.help, &values[row.flag]});
  for (const SpecFlag& row : switch_flags) {
    options.push_back({row.flag, row.help, &switches[row.flag]});
  }
  options.push_back(
      {"--data",
       "The image's file; repeat it, or give 'slice*.png', for one file a slice or mip level",
       &data});
  options.push_back(
      {"--set", "KEY=VALUE for any spec key, such as image.row_pitch=2048", &assignments});
}

std::vector<Override> SpecOptions::overrides() const {
  std::vector<Override> given;
  for (const SpecFlag& row : value_flags) {
    const std::string& value = values.at(row.flag);
    if (!value.empty()) given.push_back({row.key, value, row.flag});
  }
  for (const SpecFlag& row : switch_flags) {
    if (switches.at(row.flag)) given.push_back({row.key, "true", row.flag});
  }
  for (const std::string& file : data) given.push_back({"data", file, "--data"});
  for (const std::string& assignment : assignments) {
    const auto equals = assignment.find('=');
    if (equals == std::string::npos || equals == 0) {
      throw InputError(
          fmt::format("--set {}: write KEY=VALUE, such as image.row_pitch=2048", assignment));
    }
    given.push_back({assignment.substr(0, equals), assignment.substr(equals + 1), "--set"});
  }
  return given;
}

void say_reading(const std::string& line) {
  static std::set<std::string> said;
  if (said.insert(line).second) fmt::print(stderr, "textune: {}\n", line);
}

Spec SpecOptions::load() const {
  Spec loaded = Spec::load(spec, overrides());
  loaded.on_reading(say_reading);
  for (const std::string& warning : loaded.warnings()) {
    fmt::print(stderr, "textune: warning: {}\n", warning);
  }
  return loaded;
}

void DeviceOptions::add_to(std::vector<Option>& options) {
  options.push_back({"--device", "Such as cuda:0 or opencl:0 (default: the best one)", &device});
  options.push_back({"--require-gpu", "Fail rather than run on a CPU", &require_gpu});
}

}  // namespace textune
