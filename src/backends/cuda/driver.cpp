#include "backends/cuda/driver.hpp"

#include <fmt/format.h>

#include "backends/shared_library.hpp"
#include "model/error.hpp"
#include "setup/device.hpp"

namespace textune::cuda {
namespace {

constexpr int oldest_driver = 12000;
constexpr int parameter_info_since = 12040;

int version_of(const SharedLibrary& library) {
  PFN_cuDriverGetVersion_v2020 get_version = nullptr;
  PFN_cuInit_v2000 init = nullptr;
  library.require("cuDriverGetVersion", get_version);
  library.require("cuInit", init);
  if (init(0) == CUDA_ERROR_STUB_LIBRARY) {
    throw UnavailableError(
        fmt::format("{} is the toolkit's stub, not a driver; take its folder off LD_LIBRARY_PATH",
                    library.path().string()));
  }
  int version = 0;
  get_version(&version);
  if (version < oldest_driver) {
    throw BadDriverError(fmt::format(
        "the NVIDIA driver supports CUDA {} and {} is needed; install driver 525 or newer",
        version_text(version), version_text(oldest_driver)));
  }
  return version;
}

Driver load_driver() {
  std::string why_not;
  const auto library = SharedLibrary::open("libcuda.so.1", why_not);
  if (!library && !SharedLibrary::is_absent("libcuda.so.1", why_not)) {
    throw BadDriverError(SharedLibrary::describe_failure("libcuda.so.1", why_not));
  }
  if (!library) {
    throw UnavailableError(fmt::format(
        "looked for libcuda.so.1 ({}); for an NVIDIA GPU install driver 525 or newer, and give a "
        "container the GPU (docker run --gpus all)",
        why_not));
  }
  Driver driver;
  driver.version = version_of(*library);
  PFN_cuGetProcAddress_v12000 get_address = nullptr;
  library->require("cuGetProcAddress_v2", get_address);
  const auto load = [&]<class Function>(const char* name, int since, Function*& function) {
    void* address = nullptr;
    get_address(name, &address, since, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr);
    if (address == nullptr) {
      throw UnavailableError(fmt::format("the NVIDIA driver has no {}; reinstall it", name));
    }
    function = reinterpret_cast<Function*>(address);
  };
#define TEXTUNE_LOAD(name, since) load("cu" #name, since, driver.name);
  TEXTUNE_CUDA_FUNCTIONS(TEXTUNE_LOAD)
#undef TEXTUNE_LOAD
  if (driver.version >= parameter_info_since) {
    load("cuFuncGetParamInfo", parameter_info_since, driver.FuncGetParamInfo);
  }
  return driver;
}

// Any error not known to leave the context sound is taken for a sticky one.
DeviceError::Kind kind_of(CUresult result) {
  switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY:
      return DeviceError::Kind::out_of_memory;
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_NOT_FOUND:
    case CUDA_ERROR_NOT_SUPPORTED:
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND:
    case CUDA_ERROR_SHARED_OBJECT_INIT_FAILED:
      return DeviceError::Kind::refused;
    default:
      return DeviceError::Kind::fault;
  }
}

}  // namespace

const Driver& cu() {
  static const Driver driver = load_driver();
  return driver;
}

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string error_text(CUresult result) {
  const char* name = nullptr;
  const char* meaning = nullptr;
  cu().GetErrorName(result, &name);
  cu().GetErrorString(result, &meaning);
  if (name == nullptr || meaning == nullptr)
    return fmt::format("CUDA error {}", static_cast<int>(result));
  return fmt::format("{} ({})", meaning, name);
}

void check(CUresult result, std::string_view call) {
  if (result == CUDA_SUCCESS) return;
  throw DeviceError(kind_of(result), fmt::format("{}: {}", call, error_text(result)));
}

}  // namespace textune::cuda
