// Every way to sample against the reference, over random images and samplers. The workbench judges
// fetches on every edge by itself; a trace adds hostile coordinates, and a file hostile texels.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "data/problem_data.hpp"
#include "measure/workbench.hpp"
#include "model/pattern_shapes.hpp"
#include "reference/arbitrary_fetches.hpp"
#include "run/sampling.hpp"
#include "space/legality.hpp"
#include "space/variant_settings.hpp"
#include "space/variants.hpp"
#include "spec/problem_json.hpp"
#include "variants/on_device.hpp"

namespace textune {
namespace {

class ScratchFile {
 public:
  explicit ScratchFile(const std::string& name)
      : path_(fmt::format("{}textune-{}-{}", testing::TempDir(), getpid(), name)) {}
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { std::remove(path_.c_str()); }

  [[nodiscard]] const std::string& holding(std::string_view content) const {
    std::ofstream(path_, std::ios::binary) << content;
    return path_;
  }

 private:
  std::string path_;
};

std::string trace_text(const Problem& problem, std::span<const Coordinate> coordinates) {
  const std::vector<std::string> columns = trace_columns(problem);
  std::string text = fmt::format("{}\n", fmt::join(columns, ","));
  for (const Coordinate& at : coordinates) {
    std::vector<double> row;
    for (const std::string& name : columns) {
      const auto& vector = name.ends_with("_dx") ? at.dx : name.ends_with("_dy") ? at.dy : at.at;
      row.push_back(name == "layer" ? at.layer : name == "lod" ? at.lod : vector[name[0] - 'x']);
    }
    text += fmt::format("{}\n", fmt::join(row, ","));
  }
  return text;
}

/// Random texels of both signs and very different sizes, and a NaN and an infinity of each sign.
std::string hostile_texels(const Image& image) {
  Bytes bytes = load_input({.image = image}, 1).levels[0];
  const std::size_t step = block_bytes(image.format);
  const std::array<double, 3> hostile{NAN, HUGE_VAL, -HUGE_VAL};
  for (std::size_t n = 0; n * step < bytes.size(); ++n) {
    Texel texel = decode(image.format, &bytes[n * step]);
    for (double& channel : texel) channel = (channel - 0.5) * (n % 7 == 0 ? 1e4 : 1e-3);
    if (n % 61 == 5) texel[n % image.format.channels] = hostile[n / 61 % 3];
    encode(image.format, texel, &bytes[n * step]);
  }
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// PoCL's samplers overflow an int at 2^31 texels, which is rightly judged wrong.
void keep_within_int_range(std::vector<Coordinate>& coordinates) {
  for (Coordinate& coordinate : coordinates) {
    for (double& part : coordinate.at) part = std::isinf(part) ? part : std::clamp(part, -1e6, 1e6);
  }
}

/// The plain global variant, one that leaves all it can to a texture, and any other two.
std::vector<Variant> some_variants(const Problem& problem, const DeviceInfo& device) {
  std::vector<Variant> variants{sampling_variant(problem, {}, device, false),
                                sampling_variant(problem, {}, device, true)};
  const std::array<Pins, 1> one_shape{{{{"block", "32x1"}, {"outputs_per_thread", "1"}}}};
  const std::vector<Variant> space = tuning_space(problem, one_shape, device);
  for (int n = 0; n < 2; ++n) variants.push_back(one_of(space));
  std::erase_if(variants, [&](const Variant& v) { return refusal_of(problem, v, device); });
  return variants;
}

TEST_F(OnDevice, EveryMethodAgreesWithTheReferenceForAnyDescriptor) {
  check_seeded(3, [] {
    const ScratchFile trace("trace.csv");
    const ScratchFile texels("texels.raw");
    const bool simulated = device->info().name.starts_with("Oclgrind");
    Input input{.image = any_image(simulated)};
    input.sampler = any_sampler(input.image);
    if (traits(input.image.format.scalar).kind == ChannelKind::floating && any_below(2) == 1) {
      input.data = {texels.holding(hostile_texels(input.image))};
    }
    const LevelFrom level_from = any_level_from(input.image, input.sampler);
    Problem problem = sampler_only_problem({.inputs = {input}, .max_error = 1e30}, level_from);
    auto coordinates = edgy_and_hostile_coordinates(input.image, input.sampler, level_from, 100);
    if (device->info().backend == "opencl") keep_within_int_range(coordinates);
    problem.pattern.parameters["coordinates"] = trace.holding(trace_text(problem, coordinates));
    problem.output.box = {std::ssize(coordinates), 1, 1};
    RC_PRE(!refusal_of(problem, Variant{}, device->info()));

    const std::vector<Variant> variants = some_variants(problem, device->info());
    Workbench workbench(*device, problem);
    workbench.compile(variants);
    for (const Variant& variant : variants) {
      const Case result = workbench.prepare(variant).result;
      // Narrowing an infinite texel is an infinite error.
      if (result.status == Status::ok || result.status == Status::over_error) continue;
      RC_FAIL(fmt::format("{}\n{} is {}: {}", to_json_text(problem), variant_id(problem, variant),
                          name_of(result.status), result.reason));
    }
  });
}

}  // namespace
}  // namespace textune
