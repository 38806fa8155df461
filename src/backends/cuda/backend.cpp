#include "backends/cuda/backend.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "backends/cuda/architecture.hpp"
#include "backends/cuda/gpu.hpp"
#include "backends/cuda/ptx_listing.hpp"
#include "backends/cuda/symbols.hpp"
#include "model/error.hpp"

namespace textune::cuda {
namespace {

bool nvidia_gpu_is_on_the_bus() {
  std::error_code ignored;
  for (const auto& slot : std::filesystem::directory_iterator("/sys/bus/pci/devices", ignored)) {
    std::string vendor;
    std::string kind;
    std::ifstream(slot.path() / "vendor") >> vendor;
    if (vendor == "0x10de" && std::ifstream(slot.path() / "class") >> kind &&
        kind.starts_with("0x03"))
      return true;
  }
  return false;
}

std::string advice_for(CUresult start) {
  if (start == CUDA_ERROR_SYSTEM_DRIVER_MISMATCH) return "reboot, to finish the driver's update";
  if (start == CUDA_ERROR_SYSTEM_NOT_READY) return "start the nvidia-fabricmanager service";
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  if (visible != nullptr) return fmt::format("check CUDA_VISIBLE_DEVICES, which is '{}'", visible);
  return "see whether `nvidia-smi` lists the GPU";
}

void survey_gpus(Survey& found) {
  int count = 0;
  CUresult start = cu().Init(0);
  if (start == CUDA_SUCCESS) start = cu().DeviceGetCount(&count);
  if (start == CUDA_SUCCESS && count == 0) start = CUDA_ERROR_NO_DEVICE;
  if (start != CUDA_SUCCESS) {
    const bool absent = start == CUDA_ERROR_NO_DEVICE && !nvidia_gpu_is_on_the_bus();
    (absent ? found.missing : found.unusable)
        .push_back(fmt::format("CUDA: the driver doesn't start: {}; {}", error_text(start),
                               advice_for(start)));
  }
  for (int index = 0; index < count; ++index) {
    try {
      found.devices.push_back(describe_gpu(index).info);
    } catch (const UnavailableError& error) {
      found.unusable.emplace_back(error.what());
    }
  }
}

Survey survey() {
  Survey found;
  try {
    survey_gpus(found);
  } catch (const BadDriverError& error) {
    found.unusable.push_back(fmt::format("CUDA: {}", error.what()));
  } catch (const UnavailableError& error) {
    if (nvidia_gpu_is_on_the_bus()) {
      found.unusable.push_back(
          fmt::format("CUDA: an NVIDIA GPU is present but can't be used: {}", error.what()));
    } else {
      found.missing.push_back(fmt::format("CUDA: {}", error.what()));
    }
  }
  return found;
}

std::string list_kernel(const std::string& source, const std::vector<std::string>& options,
                        const std::string& architecture, const std::string& entry) {
  return ptx_of_kernel(compile_to_ptx(source, options, architecture), entry);
}

KernelFacts kernel_facts(const std::string& source, const std::vector<std::string>& options,
                         const std::string& architecture, const Launch& launch) try {
  const MachineCode code =
      Compiler::without_gpu(sm_of(architecture), false).compile(source, options);
  const auto is_kernel = [&](const std::string& symbol) { return code.reports_on(symbol); };
  return code.facts_of(find_symbol(code.image, launch.entry, "kernel", is_kernel), launch.block,
                       launch.shared_bytes);
} catch (const SymbolError& error) {
  throw CompileError(error.what());
}

std::string compiler_name(const std::string& architecture) {
  return Compiler::without_gpu(sm_of(architecture), false).name();
}

constexpr OfflineCompiler nvrtc_alone{target,       list_kernel,   ".ptx",
                                      kernel_facts, compiler_name, missing_nvrtc};

}  // namespace

const Backend backend{
    .dialect = dialect,
    .survey = survey,
    .open = [](int index, Probes /*probes*/) { return make_device(describe_gpu(index)); },
    .header_language = &header_language,
    .modest_device = [] { return target("sm_75"); },
    .offline = &nvrtc_alone,
};

}  // namespace textune::cuda
