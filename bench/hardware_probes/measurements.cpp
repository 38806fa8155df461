#include "measurements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "probed_texture.hpp"

namespace textune {
const std::map<std::string, std::string_view>& hardware_probe_kernels();
}

namespace textune::cuda {
namespace {

using nlohmann::json;

constexpr std::int64_t result_bytes = 16;

/// The kernel's Fetch structs. JSON has no NaN, so null stands for it.
std::vector<float> fetch_fields(const json& probe) {
  constexpr std::size_t fields = 11;
  std::vector<float> all;
  for (const json& fetch : probe.at("fetches")) {
    for (const json& field : fetch) all.push_back(field.is_null() ? NAN : field.get<float>());
    all.resize(all.size() + fields - fetch.size());
  }
  return all;
}

}  // namespace

Prober::Prober(const Gpu& gpu)
    : gpu_(gpu), monitor_(gpu.pci_bus_id), stream_(gpu.handle), device_(make_device(gpu)) {}

const Module& Prober::module_for(const json& probe) {
  const std::string form = probe.at("form");
  const bool timed = probe.at("measure") != "values";
  std::vector<std::string> options{
      "-DGEOMETRY=" + probe.at("geometry").get<std::string>(), "-DFORM_" + form,
      "-DMEASURE_" + probe.at("measure").get<std::string>(),
      fmt::format("-DCHANNELS={}", timed ? probe.at("channels").get<int>() : 4)};
  if (form == "surface") options.push_back("-DTEXEL_BYTES=" + probe.at("block_bytes").dump());
  if ((probe.at("flags").get<int>() & CU_TRSF_READ_AS_INTEGER) != 0)
    options.emplace_back("-DINTEGER");
  std::unique_ptr<Module>& module = modules_[options];
  if (!module) {
    const std::string source(hardware_probe_kernels().at("texture_unit.cu"));
    module = std::make_unique<Module>(stream_, gpu_.compiler.compile(source, options));
  }
  return *module;
}

std::vector<std::uint32_t> Prober::download(const CudaBuffer& buffer, std::size_t words) {
  std::vector<std::uint32_t> values(words);
  check(
      cu().MemcpyDtoHAsync(values.data(), buffer.address(0, 0), 4 * words, stream_.for_queueing()),
      "cuMemcpyDtoH");
  stream_.finish();
  return values;
}

json Prober::values(const json& probe, Launch launch) {
  const std::size_t count = probe.at("fetches").size();
  launch.grid[0] = static_cast<std::int64_t>(count);
  const CudaBuffer out(stream_, result_bytes * launch.grid[0]);
  launch.arguments.emplace_back(&out);
  module_for(probe).launch(launch);
  return {{"words", fmt::format("{:08x}", fmt::join(download(out, 4 * count), " "))}};
}

json Prober::rate(const json& probe, Launch launch) {
  constexpr double fetches_per_thread = 64;
  constexpr double long_enough_ms = 1;
  constexpr std::int64_t most_blocks = 1 << 17;
  launch.block = {probe.at("block").at(0), probe.at("block").at(1), 1};
  const std::int64_t threads = std::int64_t{launch.block[0]} * launch.block[1];
  const CudaBuffer out(
      stream_,
      result_bytes * threads * std::min(most_blocks, std::int64_t{1024} * gpu_.info.compute_units));
  launch.arguments.insert(launch.arguments.end(), {&out, by_value(probe.at("step").get<float>())});
  const Module& module = module_for(probe);
  const auto time_ms = [&] {
    module.launch(launch);  // Covers the host's delay, as holding the stream would.
    stream_.start_timer();
    module.launch(launch);
    return stream_.stop_timer_ms();
  };
  launch.grid[0] = gpu_.info.compute_units;
  for (int doublings = 0;
       doublings < 10 && 2 * launch.grid[0] <= most_blocks && time_ms() < long_enough_ms;
       ++doublings)
    launch.grid[0] *= 2;
  std::vector<double> samples_ms(probe.at("samples").get<std::size_t>());
  int throttled = 0;
  for (double& sample : samples_ms) {
    sample = time_ms();
    throttled += monitor_.is_throttled(gpu_.info.clock_mhz) ? 1 : 0;
  }
  const double per_ms = fetches_per_thread * static_cast<double>(threads * launch.grid[0]) /
                        std::ranges::min(samples_ms);
  return {{"gfetches_per_s", per_ms * 1e-6},
          {"per_clock_per_sm", per_ms * 1e-3 / gpu_.info.clock_mhz / gpu_.info.compute_units},
          {"samples_ms", samples_ms},
          {"throttled_samples", throttled}};
}

json Prober::latency(const json& probe, Launch launch) {
  const int side = probe.at("side");
  const CudaBuffer out(stream_, result_bytes);
  const CudaBuffer cache_sized(stream_, gpu_.info.l2_bytes);
  launch.arguments.insert(launch.arguments.end(), {&out, by_value(probe.at("step").get<float>()),
                                                   by_value(side), by_value(0U)});
  std::vector<double> cycles(probe.at("samples").get<std::size_t>());
  for (double& sample : cycles) {
    module_for(probe).launch(launch);
    if (probe.at("between") == "fill") {
      check(cu().MemsetD8Async(cache_sized.address(0, 0), 1, gpu_.info.l2_bytes,
                               stream_.for_queueing()),
            "cuMemsetD8");
    } else if (probe.at("between") == "flush") {
      stream_.finish();
      device_->flush_cache();
      device_->finish();
    }
    module_for(probe).launch(launch);
    sample = download(out, 1)[0] / (1.0 * side * side);
  }
  return {{"cycles_per_fetch", cycles}};
}

json Prober::answer(const json& probe) {
  const ProbedTexture texture(stream_, probe);
  const std::vector<float> fields = fetch_fields(probe);
  const auto fetches = upload(*device_, std::as_bytes(std::span(fields)));
  const std::string measure = probe.at("measure");
  const Launch launch{.entry = measure, .arguments = {by_value(texture.handle()), fetches.get()}};
  json result = measure == "values" ? values(probe, launch)
                : measure == "rate" ? rate(probe, launch)
                                    : latency(probe, launch);
  if (probe.at("resource") == "mipmapped") result["levels"] = texture.levels();
  if (std::size_t most = 0;
      probe.at("resource") == "linear" &&
      cu().DeviceGetTexture1DLinearMaxWidth(&most, probe.at("format"), probe.at("channels"),
                                            gpu_.handle) == CUDA_SUCCESS) {
    result["most_texels"] = most;
  }
  return result;
}

}  // namespace textune::cuda
