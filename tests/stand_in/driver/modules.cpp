#include <dlfcn.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <utility>
#include <vector>

#include "stand_in/driver/faults.hpp"
#include "stand_in/driver/launch.hpp"
#include "stand_in/driver/memory.hpp"
#include "stand_in/driver/symbol_table.hpp"
#include "stand_in/settings.hpp"

namespace stand_in {
namespace {

std::shared_ptr<void> load_library(std::string_view elf) {
  std::string path = std::filesystem::temp_directory_path() / "stand-in-XXXXXX";
  close(mkstemp(path.data()));
  std::ofstream(path, std::ios::binary) << elf;
  void* library = dlopen(path.c_str(), RTLD_NOW);
  unlink(path.c_str());
  if (library == nullptr) throw Failure{CUDA_ERROR_INVALID_IMAGE, dlerror()};
  return {library, dlclose};
}

struct Module : Object {
  explicit Module(std::string_view elf) : library(load_library(elf)), table(elf, library.get()) {}

  std::shared_ptr<void> library;
  SymbolTable table;
  std::vector<const void*> functions;
  std::vector<CUdeviceptr> symbols;
};

struct Function : Object {
  Kernel kernel{};
  std::optional<std::size_t> allowed_shared_bytes;
};

void check_compatibility(const ImageHeader& image) {
  const int sm = compute_capability();
  const int driver = version_setting("DRIVER");
  if (image.is_ptx != 0) {
    require(image.nvrtc_version <= driver, "the PTX is newer than the driver",
            CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
    require(image.sm <= sm, "the PTX is for a later GPU", CUDA_ERROR_NO_BINARY_FOR_GPU);
  } else {
    require(image.nvrtc_version / 1000 <= driver / 1000, "the cubin is from a later major version",
            CUDA_ERROR_INVALID_IMAGE);
    require(image.sm / 10 == sm / 10 && image.sm <= sm, "the cubin is for another GPU",
            CUDA_ERROR_NO_BINARY_FOR_GPU);
  }
}

}  // namespace
}  // namespace stand_in

using namespace stand_in;

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return with_context([&](Context& context) {
    ImageHeader header;
    std::memcpy(&header, image, sizeof header);
    require(header.magic == ImageHeader::expected_magic,
            "the stand-in runs only what its own NVRTC made", CUDA_ERROR_INVALID_IMAGE);
    check_compatibility(header);
    context.drain();
    const auto loaded = std::make_shared<Module>(
        std::string_view(static_cast<const char*>(image) + sizeof header, header.library_bytes));
    require(std::cmp_less_equal(loaded->table.constant_bytes,
                                attribute(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY)),
            "the program uses too much constant memory", CUDA_ERROR_INVALID_IMAGE);
    *reinterpret_cast<Machine**>(loaded->table.variables.at("stand_in_machine").bytes.data()) =
        &machine();
    *module = context.add<CUmodule>(loaded);
  });
}

CUresult cuModuleUnload(CUmodule hmod) {
  return with_context([&](Context& context) {
    const auto module = context.find<Module>(hmod);
    context.drain();
    for (const void* function : module->functions) context.objects.erase(function);
    for (const CUdeviceptr symbol : module->symbols) context.memory.erase(symbol);
    context.objects.erase(hmod);
  });
}

CUresult cuModuleGetFunction(CUfunction* hfunc, CUmodule hmod, const char* name) {
  return with_context([&](Context& context) {
    const auto module = context.find<Module>(hmod);
    require(module->table.kernels.contains(name), "no kernel has this symbol",
            CUDA_ERROR_NOT_FOUND);
    context.drain();  // Lazy loading may wait for the GPU.
    const auto function = std::make_shared<Function>();
    function->kernel = module->table.kernels.at(name).kernel;
    *hfunc = context.add<CUfunction>(function);
    module->functions.push_back(*hfunc);
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* dptr, size_t* bytes, CUmodule hmod, const char* name) {
  return with_context([&](Context& context) {
    const auto module = context.find<Module>(hmod);
    require(module->table.variables.contains(name), "no variable has this symbol",
            CUDA_ERROR_NOT_FOUND);
    const std::span<std::byte> variable = module->table.variables.at(name).bytes;
    *dptr = reinterpret_cast<CUdeviceptr>(variable.data());
    *bytes = variable.size();
    if (context.memory.contains(*dptr)) return;
    context.memory[*dptr] =
        std::make_shared<Allocation>(Allocation{Allocation::Kind::symbol, variable});
    module->symbols.push_back(*dptr);
  });
}

extern "C" CUresult cuFuncGetParamInfo(CUfunction func, size_t paramIndex, size_t* paramOffset,
                                       size_t* paramSize) {
  return with_context([&](Context& context) {
    const Kernel& kernel = context.find<Function>(func)->kernel;
    require(paramIndex < static_cast<std::size_t>(kernel.parameter_count), "no such parameter");
    *paramOffset = std::accumulate(kernel.parameter_bytes, kernel.parameter_bytes + paramIndex,
                                   std::size_t{0});
    *paramSize = kernel.parameter_bytes[paramIndex];
  });
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream, void** kernelParams,
                        void** extra) {
  return with_context([&](Context& context) {
    trace_call("cuLaunchKernel", hStream);
    require(extra == nullptr, "the stand-in has no packed parameters");
    const auto function = context.find<Function>(f);
    enqueue_launch(context, hStream, function->kernel,
                   {{gridDimX, gridDimY, gridDimZ},
                    {blockDimX, blockDimY, blockDimZ},
                    sharedMemBytes,
                    function->allowed_shared_bytes},
                   kernelParams);
  });
}

CUresult cuFuncSetAttribute(CUfunction hfunc, CUfunction_attribute attrib, int value) {
  return with_context([&](Context& context) {
    context.find<Function>(hfunc)->allowed_shared_bytes = allowed_shared_bytes(attrib, value);
  });
}
