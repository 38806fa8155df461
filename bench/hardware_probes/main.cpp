// textune-probe PROBES.jsonl [GPU [FIRST]]
// Prints each probe again, with the GPU's answer as its "result". A record is so its own input.
#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "backends/discovery.hpp"
#include "measurements.hpp"
#include "model/error.hpp"

namespace textune::cuda {
namespace {

void answer_all(const char* path, const std::string& index, long first) {
  std::ifstream lines(path);
  if (!lines)
    throw InputError(
        fmt::format("can't read {}; bench/hardware_probes/catalogue.py writes one", path));
  choose_device("cuda:" + index, true);  // For its explanation, where there is none.
  const Gpu gpu = describe_gpu(std::stoi(index));
  Prober prober(gpu);
  long number = 0;
  for (std::string line; std::getline(lines, line);) {
    if (number++ < first || line.empty()) continue;
    auto probe = nlohmann::json::parse(line);
    bool context_lost = false;
    try {
      probe["result"] = prober.answer(probe);
    } catch (const DeviceError& error) {
      probe["result"] = {{"error", error.what()}};
      context_lost = error.kind == DeviceError::Kind::fault;
    } catch (const CompileError& error) {
      probe["result"] = {{"error", error.what()}};
    }
    probe["device"] = gpu.info.name + ", " + gpu.info.driver;
    fmt::print("{}\n", probe.dump());
    std::fflush(stdout);
    if (!context_lost) continue;
    execl("/proc/self/exe", "textune-probe", path, index.c_str(), std::to_string(number).c_str(),
          nullptr);
    throw std::runtime_error("can't start again after a fault");
  }
}

}  // namespace
}  // namespace textune::cuda

int main(int argc, char** argv) {
  try {
    if (argc < 2 || argv[1][0] == '-')
      throw textune::InputError("usage: textune-probe PROBES.jsonl [GPU]");
    textune::cuda::answer_all(argv[1], argc > 2 ? argv[2] : "0", argc > 3 ? std::stol(argv[3]) : 0);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "textune-probe: {}\n", error.what());
    return dynamic_cast<const textune::UnavailableError*>(&error) != nullptr ? 3 : 2;
  }
}
