#include "backends/cuda/module.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "backends/cuda/symbols.hpp"
#include "backends/cuda/textures.hpp"

namespace textune::cuda {
namespace {

std::optional<std::vector<std::size_t>> parameter_bytes_of(CUfunction function) {
  if (cu().FuncGetParamInfo == nullptr) return std::nullopt;
  for (std::vector<std::size_t> all;;) {
    std::size_t offset = 0;
    std::size_t size = 0;
    const CUresult result = cu().FuncGetParamInfo(function, all.size(), &offset, &size);
    if (result == CUDA_ERROR_INVALID_VALUE && !all.empty()) return all;  // Past the last.
    if (result != CUDA_SUCCESS) return std::nullopt;
    all.push_back(size);
  }
}

/// A launch's arguments as cuLaunchKernel takes them.
class Parameters {
 public:
  explicit Parameters(const std::vector<Argument>& arguments) {
    handles_.reserve(arguments.size());  // `addresses` points into it.
    for (const Argument& argument : arguments) std::visit(*this, argument);
  }

  void operator()(const Buffer* buffer) {
    add_handle(buffer == nullptr ? 0 : address_in(*buffer, 0, 0));
  }
  void operator()(const Texture* texture) {
    add_handle(static_cast<const CudaTexture*>(texture)->object.get());
  }
  void operator()(const ImageArgument& image) { (*this)(image.texture); }
  void operator()(const SamplerArgument& /*sampler*/) { refuse_call("CUDA has no samplers"); }
  void operator()(const LocalArgument& /*memory*/) { refuse_call("CUDA has no local arguments"); }
  void operator()(const ConstantArgument& /*takes no parameter*/) {}
  void operator()(const Bytes& value) { add(const_cast<std::byte*>(value.data()), value.size()); }

  std::vector<void*> addresses;
  std::vector<std::size_t> sizes;

 private:
  void add_handle(std::uint64_t handle) { add(&handles_.emplace_back(handle), sizeof handle); }
  void add(void* address, std::size_t size) {
    addresses.push_back(address);
    sizes.push_back(size);
  }

  std::vector<std::uint64_t> handles_;
};

/// Calls the driver's `look_up` for the symbol behind a C++ name.
void look_up_symbol(std::string_view image, const std::string& name, std::string_view sort,
                    const std::function<CUresult(const char*)>& look_up) {
  const auto is_there = [&](const std::string& symbol) {
    const CUresult result = look_up(symbol.c_str());
    if (result != CUDA_ERROR_NOT_FOUND) check(result, "finding " + name);
    return result == CUDA_SUCCESS;
  };
  try {
    const std::string symbol = find_symbol(image, name, sort, is_there);
    if (symbol != name) is_there(symbol);
  } catch (const SymbolError& error) {
    refuse_call(error.what());
  }
}

}  // namespace

Module::Module(Stream& stream, MachineCode code)
    : stream_(stream), code_(std::move(code)), module_(stream, cu().ModuleUnload) {
  check(cu().ModuleLoadData(module_.out(), code_.image.c_str()), "loading the compiled program");
}

Module::Kernel& Module::kernel(const std::string& entry) const {
  if (const auto found = kernels_.find(entry); found != kernels_.end()) return found->second;
  stream_.before_blocking();  // Kernels load lazily, and loading may wait for the GPU.
  Kernel loaded;
  look_up_symbol(code_.image, entry, "kernel", [&](const char* symbol) {
    loaded.symbol = symbol;
    return cu().ModuleGetFunction(&loaded.function, module_.get(), symbol);
  });
  loaded.parameter_bytes = parameter_bytes_of(loaded.function);
  return kernels_[entry] = loaded;
}

const Module::Variable& Module::variable(const std::string& name) const {
  if (const auto found = variables_.find(name); found != variables_.end()) return found->second;
  Variable found;
  look_up_symbol(code_.image, name, "variable", [&](const char* symbol) {
    return cu().ModuleGetGlobal(&found.address, &found.size_bytes, module_.get(), symbol);
  });
  return variables_[name] = found;
}

CUfunction Module::function(const std::string& entry) const { return kernel(entry).function; }

KernelFacts Module::facts_of(const Launch& launch) const {
  return code_.facts_of(kernel(launch.entry).symbol, launch.block, launch.shared_bytes);
}

void Module::fill_constants(const Launch& launch) const {
  for (const Argument& argument : launch.arguments) {
    const auto* constant = std::get_if<ConstantArgument>(&argument);
    if (constant == nullptr || constant->size_bytes == 0) continue;
    CUstream stream = stream_.for_queueing();
    const auto [array, room_bytes] = variable(constant->symbol);
    if (std::cmp_greater(constant->size_bytes, room_bytes)) {
      refuse_call(fmt::format("{} holds {} bytes and was given {}", constant->symbol, room_bytes,
                              constant->size_bytes));
    }
    check(cu().MemcpyDtoDAsync(array, address_in(*constant->buffer, 0, constant->size_bytes),
                               constant->size_bytes, stream),
          "filling " + constant->symbol);
  }
}

void Module::launch(const Launch& launch) const {
  Kernel& chosen = kernel(launch.entry);
  Parameters parameters(launch.arguments);
  // The driver reads as many parameters as the kernel has, whatever it is given.
  if (chosen.parameter_bytes && *chosen.parameter_bytes != parameters.sizes) {
    refuse_call(fmt::format("{} takes parameters of ({}) bytes and was given ({})", launch.entry,
                            fmt::join(*chosen.parameter_bytes, ", "),
                            fmt::join(parameters.sizes, ", ")));
  }
  // Static and dynamic shared memory together may pass 48 KiB only if the kernel has asked.
  if (launch.shared_bytes > chosen.allowed_shared_bytes) {
    const auto bytes = std::min<std::int64_t>(launch.shared_bytes, std::numeric_limits<int>::max());
    check(cu().FuncSetAttribute(chosen.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                static_cast<int>(bytes)),
          fmt::format("giving {} {} bytes of dynamic shared memory, which may be more than a block "
                      "can have",
                      launch.entry, launch.shared_bytes));
    chosen.allowed_shared_bytes = launch.shared_bytes;
  }
  const auto blocks = [&](int axis) {
    return static_cast<unsigned>(
        std::clamp<std::int64_t>(launch.grid[axis], 0, std::numeric_limits<unsigned>::max()));
  };
  const CUresult result =
      cu().LaunchKernel(chosen.function, blocks(0), blocks(1), blocks(2), launch.block[0],
                        launch.block[1], launch.block[2], launch.shared_bytes,
                        stream_.for_queueing(), parameters.addresses.data(), nullptr);
  if (result == CUDA_SUCCESS) return;
  check(result, fmt::format("launching {} in {} blocks of {} threads", launch.entry,
                            fmt::join(launch.grid, "x"), fmt::join(launch.block, "x")));
}

}  // namespace textune::cuda
