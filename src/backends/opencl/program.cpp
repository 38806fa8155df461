#include "backends/opencl/program.hpp"

#include <fmt/format.h>

#include "backends/opencl/cache_repair.hpp"
#include "backends/opencl/images.hpp"
#include "setup/disk_cache.hpp"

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

cl::Program from_source(const cl::Context& context, const cl::Device& device,
                        const std::string& source, const std::string& options) {
  auto program = create<cl::Program>("clCreateProgramWithSource", context, source, false);
  const cl_int status = program.build(std::vector{device}, options.c_str());
  if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS) {
    const std::string log = trimmed(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
    throw CompileError(log.empty() ? "the build failed with no log; options: " + options : log);
  }
  check(status, "clBuildProgram");
  return program;
}

/// The program is null where the runtime no longer accepts the binary.
cl::Program from_binary(const cl::Context& context, const cl::Device& device,
                        const std::string& binary, const std::string& options) {
  const cl::Program program(context, {device}, {{binary.begin(), binary.end()}});
  const bool builds =
      program() != nullptr && program.build(std::vector{device}, options.c_str()) == CL_SUCCESS;
  return builds ? program : cl::Program();
}

std::string binary_of(const cl::Program& program) {
  const cl::Program::Binaries binaries = program.getInfo<CL_PROGRAM_BINARIES>();
  return binaries.empty() ? "" : std::string(binaries[0].begin(), binaries[0].end());
}

class ArgumentSetter {
 public:
  ArgumentSetter(cl::Kernel& kernel, std::string_view entry) : kernel_(kernel), entry_(entry) {}

  void operator()(const Buffer* buffer) {
    set_handle(buffer == nullptr ? nullptr : memory_of(*buffer)());
  }
  void operator()(const ConstantArgument& constant) { (*this)(constant.buffer); }
  void operator()(const Bytes& value) { set(value.size(), value.data()); }
  void operator()(const Texture* texture) {
    (*this)(ImageArgument{texture});
    (*this)(SamplerArgument{texture});
  }
  void operator()(const ImageArgument& of) {
    set_handle(static_cast<const ClTexture*>(of.texture)->image());
  }
  void operator()(const SamplerArgument& of) {
    set_handle(static_cast<const ClTexture*>(of.texture)->sampler());
  }
  void operator()(const LocalArgument& memory) { set(memory.size_bytes, nullptr); }

 private:
  void set_handle(const void* handle) { set(sizeof handle, &handle); }
  void set(std::size_t size, const void* value) {
    const cl_int status = kernel_.setArg(next_++, size, value);
    if (status != CL_SUCCESS) check(status, fmt::format("parameter {} of {}", next_, entry_));
  }

  cl::Kernel& kernel_;
  std::string_view entry_;
  cl_uint next_ = 0;
};

}  // namespace

ClProgram::ClProgram(const cl::Context& context, const ListedDevice& device,
                     const std::string& source, const std::vector<std::string>& options) {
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
  if (program_() != nullptr) return;
  program_ = from_source(context, device.handle, source, line);
  if (const auto binary = binary_of(program_); !binary.empty()) cache.store(key, binary);
}

const cl::Kernel& ClProgram::bind(const Launch& launch) const {
  cl::Kernel& kernel = kernels_[launch.entry];
  if (kernel() == nullptr)
    kernel = create<cl::Kernel>(launch.entry, program_, launch.entry.c_str());
  // A kernel keeps its old arguments, so too few would silently pass stale ones.
  std::size_t given = 0;
  for (const Argument& argument : launch.arguments) {
    given += std::holds_alternative<const Texture*>(argument) ? 2 : 1;
  }
  const auto wanted = kernel.getInfo<CL_KERNEL_NUM_ARGS>();
  if (given != wanted) {
    refuse_call(
        fmt::format("{} takes {} parameters and was given {}", launch.entry, wanted, given));
  }
  ArgumentSetter setter(kernel, launch.entry);
  for (const Argument& argument : launch.arguments) std::visit(setter, argument);
  return kernel;
}

}  // namespace textune::opencl
