#include <dlfcn.h>
#include <nvrtc.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "stand_in/nvrtc/host_compiler.hpp"
#include "stand_in/settings.hpp"

struct _nvrtcProgram {  // NOLINT(bugprone-reserved-identifier): nvrtc.h names it
  std::string source;
  std::map<std::string, std::string> headers;
  std::string log;
  std::string image;
  bool is_ptx = false;
};

namespace stand_in {
namespace {

/// With STAND_IN_REAL_NVRTC, that library has to accept every source too, and lends its version.
void* real_nvrtc() {
  static void* const library = []() -> void* {
    const std::string path = setting("REAL_NVRTC");
    if (path.empty()) return nullptr;
    void* opened = dlopen(path.c_str(), RTLD_NOW);
    if (opened == nullptr) throw std::runtime_error(dlerror());
    return opened;
  }();
  return library;
}
#define STAND_IN_REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(real_nvrtc(), #name))

int nvrtc_version() {
  if (real_nvrtc() == nullptr) return version_setting("NVRTC");
  int major = 0;
  int minor = 0;
  STAND_IN_REAL(nvrtcVersion)(&major, &minor);
  return 1000 * major + 10 * minor;
}

std::vector<int> architectures() { return ModuleBuild(nvrtc_version()).architectures; }

nvrtcResult compile_for_real(_nvrtcProgram& program, int count, const char* const* options) {
  nvrtcProgram real = nullptr;
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const auto& [name, text] : program.headers) {
    names.push_back(name.c_str());
    texts.push_back(text.c_str());
  }
  STAND_IN_REAL(nvrtcCreateProgram)
  (&real, program.source.c_str(), "kernel.cu", static_cast<int>(names.size()), texts.data(),
   names.data());
  const nvrtcResult result = STAND_IN_REAL(nvrtcCompileProgram)(real, count, options);
  std::size_t size = 0;
  STAND_IN_REAL(nvrtcGetProgramLogSize)(real, &size);
  std::vector<char> log(size + 1);
  STAND_IN_REAL(nvrtcGetProgramLog)(real, log.data());
  STAND_IN_REAL(nvrtcDestroyProgram)(&real);
  program.log = log.data();
  return result;
}

/// A source that was given no headers is most likely textune's own, so it is first tried without
/// the intrinsics that only users' kernels call.
std::optional<std::string> compile_program(_nvrtcProgram& program, ModuleBuild& module) {
  module.build.headers = program.headers;
  std::vector<std::string>& options = module.build.preprocessor_options;
  // Like NVRTC, it finds no standard header.
  options.insert(options.end(), {"-nostdinc", "-D__CUDACC__", "-D__CUDACC_RTC__"});
  std::optional<std::string> image;
  if (program.headers.empty()) image = module.compile(program.source, program.log);
  options.emplace_back("-DSTAND_IN_INTRINSICS");
  if (!image) image = module.compile(program.source, program.log);
  constexpr std::string_view absent = "No such file or directory";
  if (const auto at = program.log.find(absent); at != std::string::npos)
    program.log.replace(at, absent.size(), "cannot open source file");
  return image;
}

nvrtcResult copy_out(const std::string& bytes, char* to) {
  std::ranges::copy(bytes, to);
  return NVRTC_SUCCESS;
}

nvrtcResult size_out(const std::string& bytes, std::size_t* size) {
  *size = bytes.size();
  return NVRTC_SUCCESS;
}

std::string cubin_of(nvrtcProgram program) { return program->is_ptx ? "" : program->image; }

}  // namespace
}  // namespace stand_in

using namespace stand_in;

nvrtcResult nvrtcVersion(int* major, int* minor) {
  *major = nvrtc_version() / 1000;
  *minor = nvrtc_version() % 1000 / 10;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int* numArchs) {
  *numArchs = static_cast<int>(architectures().size());
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int* supportedArchs) {
  std::ranges::copy(architectures(), supportedArchs);
  return NVRTC_SUCCESS;
}

const char* nvrtcGetErrorString(nvrtcResult result) {
  return result == NVRTC_SUCCESS ? "NVRTC_SUCCESS" : "an error in the stand-in NVRTC";
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* prog, const char* src, const char* /*name*/,
                               int numHeaders, const char* const* headers,
                               const char* const* includeNames) {
  *prog = new _nvrtcProgram{src};
  for (int i = 0; i < numHeaders; ++i) (*prog)->headers[includeNames[i]] = headers[i];
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* prog) {
  delete *prog;
  *prog = nullptr;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram prog, int numOptions, const char* const* options) {
  if (real_nvrtc() != nullptr) {
    if (const nvrtcResult result = compile_for_real(*prog, numOptions, options)) return result;
  }
  // The stand-in makes no machine code, so only the real compiler can report on any.
  const std::string report = prog->log;
  ModuleBuild module(nvrtc_version());
  // From 12.9 on, NVRTC starts the driver and fills a cache of its own, unless told not to.
  bool uses_cache = nvrtc_version() >= 12090;
  for (const std::string& option : std::vector<std::string>(options, options + numOptions)) {
    if (option == "-default-device" || option == "--device-as-default-execution-space") {
      module.build.unit = Unit::module;
    } else if (!(option == "--no-cache" ? std::exchange(uses_cache, false) : module.take(option))) {
      prog->log = "nvrtc: error: unrecognized option " + option;
      return NVRTC_ERROR_INVALID_OPTION;
    }
  }
  if (uses_cache) {
    prog->log = "the stand-in has no cache of its own; pass --no-cache";
    return NVRTC_ERROR_INVALID_OPTION;
  }
  const auto image = compile_program(*prog, module);
  if (!image) return NVRTC_ERROR_COMPILATION;
  prog->is_ptx = module.header.is_ptx != 0;
  prog->image = *image;
  prog->log = report;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram prog, size_t* logSizeRet) {
  return size_out(prog->log + '\0', logSizeRet);
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram prog, char* log) {
  return copy_out(prog->log + '\0', log);
}
nvrtcResult nvrtcGetPTXSize(nvrtcProgram prog, size_t* ptxSizeRet) {
  return size_out(prog->image + '\0', ptxSizeRet);
}
nvrtcResult nvrtcGetPTX(nvrtcProgram prog, char* ptx) { return copy_out(prog->image + '\0', ptx); }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t* cubinSizeRet) {
  return size_out(cubin_of(prog), cubinSizeRet);
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char* cubin) {
  return copy_out(cubin_of(prog), cubin);
}
