#include "backends/opencl/program.hpp"

#include <fmt/format.h>

#include "backends/disk_cache.hpp"
#include "backends/opencl/cache_repair.hpp"
#include "backends/opencl/images.hpp"

namespace textune::opencl {
namespace {

std::string option_line(const std::string& source, const std::vector<std::string>& options) {
  // Some runtimes count their warnings aloud on stderr. A source may choose its own diagnostics.
  std::string line = source.find("#pragma clang diagnostic") == std::string::npos ? "-w" : "";
  for (const std::string& option : options) {
    const bool spaced_path = option.starts_with("-I") && option.find(' ', 3) != std::string::npos;
    line += spaced_path ? fmt::format(" -I \"{}\"", option.substr(2)) : " " + option;
  }
  return line;
}

Handle<cl_program> from_source(cl_context context, cl_device_id device, const std::string& source,
                               const std::string& options) {
  const char* text = source.c_str();
  auto program =
      create("clCreateProgramWithSource", cl().CreateProgramWithSource, context, 1, &text, nullptr);
  const cl_int status =
      cl().BuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS) {
    const auto log =
        query_text(cl().GetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG);
    throw CompileError(log.empty() ? "the build failed with no log; options: " + options : log);
  }
  check(status, "clBuildProgram");
  return program;
}

/// Null where the runtime no longer accepts the binary.
Handle<cl_program> from_binary(cl_context context, cl_device_id device, const std::string& binary,
                               const std::string& options) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t size = binary.size();
  Handle<cl_program> program(
      cl().CreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, nullptr));
  if (program && cl().BuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr) !=
                     CL_SUCCESS) {
    program.reset();
  }
  return program;
}

std::string binary_of(cl_program program) {
  std::string binary(query<std::size_t>(cl().GetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), 0);
  char* bytes = binary.data();
  const cl_int status =
      cl().GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr);
  return status == CL_SUCCESS ? binary : std::string();
}

class ArgumentSetter {
 public:
  ArgumentSetter(cl_kernel kernel, std::string_view entry) : kernel_(kernel), entry_(entry) {}

  void operator()(const Buffer* buffer) {
    set_handle(buffer == nullptr ? nullptr : memory_of(*buffer));
  }
  void operator()(const ConstantArgument& constant) { (*this)(constant.buffer); }
  void operator()(const Bytes& value) { set(value.size(), value.data()); }
  void operator()(const Texture* texture) {
    set_handle(static_cast<const ClTexture*>(texture)->image.get());
    set_handle(static_cast<const ClTexture*>(texture)->sampler.get());
  }

 private:
  void set_handle(const void* handle) { set(sizeof handle, &handle); }
  void set(std::size_t size, const void* value) {
    const cl_int status = cl().SetKernelArg(kernel_, next_++, size, value);
    if (status != CL_SUCCESS) check(status, fmt::format("parameter {} of {}", next_, entry_));
  }

  cl_kernel kernel_;
  std::string_view entry_;
  cl_uint next_ = 0;
};

}  // namespace

ClProgram::ClProgram(cl_context context, const ListedDevice& device, const std::string& source,
                     const std::vector<std::string>& options) {
  const std::string line = option_line(source, options);
  const DiskCache cache = DiskCache::from_environment();
  if (device.caches_programs || !is_self_contained(source, options)) {
    cache.trim_when_due();
    try {
      program_ = from_source(context, device.handle, source, line);
    } catch (const CompileError&) {
      if (!repair_pocl_cache(device.info)) throw;
      program_ = from_source(context, device.handle, source, line);
    }
    return;
  }
  const std::string key = program_key(device.fingerprint(), options, source);
  if (const auto binary = cache.load(key)) {
    program_ = from_binary(context, device.handle, *binary, line);
  }
  if (program_) return;
  program_ = from_source(context, device.handle, source, line);
  if (const auto binary = binary_of(program_.get()); !binary.empty()) cache.store(key, binary);
}

cl_kernel ClProgram::bind(const Launch& launch) const {
  Handle<cl_kernel>& kernel = kernels_[launch.entry];
  if (!kernel)
    kernel = create(launch.entry, cl().CreateKernel, program_.get(), launch.entry.c_str());
  // A kernel keeps its old arguments, so too few would silently pass stale ones.
  std::size_t given = 0;
  for (const Argument& argument : launch.arguments) {
    given += std::holds_alternative<const Texture*>(argument) ? 2 : 1;
  }
  const auto wanted = query<cl_uint>(cl().GetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS);
  if (given != wanted) {
    refuse_call(
        fmt::format("{} takes {} parameters and was given {}", launch.entry, wanted, given));
  }
  ArgumentSetter setter(kernel.get(), launch.entry);
  for (const Argument& argument : launch.arguments) std::visit(setter, argument);
  return kernel.get();
}

}  // namespace textune::opencl
