#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <vector>

#include "stand_in/driver/grid.hpp"
#include "stand_in/driver/launch.hpp"
#include "stand_in/driver/memory.hpp"
#include "stand_in/settings.hpp"

namespace stand_in {
namespace {

struct Module : Object {
  std::shared_ptr<void> library;
  std::vector<const void*> functions;
  std::vector<CUdeviceptr> symbols;

  template <class T>
  T* find(const std::string& name) const {
    return reinterpret_cast<T*>(dlsym(library.get(), name.c_str()));
  }
};

struct Function : Object {
  std::string name;
  Kernel kernel{};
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

std::shared_ptr<void> load_library(const char* bytes, std::uint64_t size) {
  std::string path = std::filesystem::temp_directory_path() / "stand-in-XXXXXX";
  close(mkstemp(path.data()));
  std::ofstream(path, std::ios::binary).write(bytes, static_cast<std::streamsize>(size));
  void* library = dlopen(path.c_str(), RTLD_NOW);
  unlink(path.c_str());
  if (library == nullptr) throw Failure{CUDA_ERROR_INVALID_IMAGE, dlerror()};
  return {library, dlclose};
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
    const auto loaded = std::make_shared<Module>();
    loaded->library =
        load_library(static_cast<const char*>(image) + sizeof header, header.library_bytes);
    require(loaded->find<long()>("stand_in_constant_bytes")() <=
                attribute(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY),
            "the program uses too much constant memory", CUDA_ERROR_INVALID_IMAGE);
    *loaded->find<Machine*>("stand_in_machine") = &machine();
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
    auto* describe = module->find<Kernel()>(std::string("stand_in_kernel_") + name);
    require(describe != nullptr && module->find<void>(name) != nullptr,
            "no extern \"C\" kernel has this name", CUDA_ERROR_NOT_FOUND);
    context.drain();  // Lazy loading may wait for the GPU.
    const auto function = std::make_shared<Function>();
    function->name = name;
    function->kernel = describe();
    *hfunc = context.add<CUfunction>(function);
    module->functions.push_back(*hfunc);
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* dptr, size_t* bytes, CUmodule hmod, const char* name) {
  return with_context([&](Context& context) {
    const auto module = context.find<Module>(hmod);
    auto* start = module->find<std::byte>(name);
    Dl_info place{};
    void* entry = nullptr;
    require(
        start != nullptr && dladdr1(start, &place, &entry, RTLD_DL_SYMENT) != 0 && entry != nullptr,
        "no variable has this name", CUDA_ERROR_NOT_FOUND);
    *dptr = reinterpret_cast<CUdeviceptr>(start);
    *bytes = static_cast<const ElfW(Sym)*>(entry)->st_size;
    if (context.memory.contains(*dptr)) return;
    context.memory[*dptr] =
        std::make_shared<Allocation>(Allocation{Allocation::Kind::symbol, {start, *bytes}});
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
    require(sharedMemBytes == 0 && extra == nullptr,
            "the stand-in has no dynamic shared memory or packed parameters");
    const auto function = context.find<Function>(f);
    enqueue_launch(context, hStream, function->name, function->kernel,
                   {gridDimX, gridDimY, gridDimZ}, {blockDimX, blockDimY, blockDimZ}, kernelParams);
  });
}
