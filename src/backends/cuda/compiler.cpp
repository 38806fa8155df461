#include "backends/cuda/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <sstream>

#include "backends/cuda/as_written.hpp"
#include "backends/cuda/backend.hpp"
#include "backends/cuda/compiler_options.hpp"
#include "backends/cuda/driver.hpp"
#include "backends/cuda/nvcc.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "backends/cuda/nvrtc_headers.hpp"
#include "backends/cuda/nvrtc_search.hpp"
#include "model/error.hpp"
#include "model/fingerprint.hpp"
#include "setup/disk_cache.hpp"

namespace textune::cuda {
namespace {

constexpr int oldest_sm_in_cuda_13 = 75;
constexpr int own_cache_since = 12090;

bool knows(const Nvrtc& nvrtc, int sm) {
  return std::ranges::binary_search(nvrtc.architectures, sm);
}

std::string how_to_install(bool needs_12) {
  return fmt::format(
      "install the CUDA {} toolkit or `pip install nvidia-cuda-nvrtc{}` (in a checkout, run "
      "scripts/setup), or set TEXTUNE_NVRTC",
      needs_12 ? 12 : 13, needs_12 ? "-cu12" : "");
}

[[noreturn]] void throw_no_nvrtc(const std::string& purpose, bool needs_12) {
  throw UnavailableError(fmt::format("no NVRTC suits {}: {}; {}", purpose, nvrtc_search_report(),
                                     how_to_install(needs_12)));
}

// Patch releases share a version number, so the file has to tell them apart.
template <class Tool>
std::string identity_of(std::string_view name, const Tool& tool) {
  std::error_code ignored;
  return fmt::format(
      "{} {} of {} bytes, written at {}", name, tool.version,
      std::filesystem::file_size(tool.path, ignored),
      std::filesystem::last_write_time(tool.path, ignored).time_since_epoch().count());
}

/// Lets a build wait for the same program's compile on another thread, and not repeat it.
std::mutex& lock_for(const std::string& key) {
  static std::array<std::mutex, 251> locks;
  return locks[std::hash<std::string>{}(key) % locks.size()];
}

/// An entry holds the report, a zero byte and the image.
MachineCode through_cache(const std::string& program, int sm,
                          const std::function<MachineCode()>& compile) {
  const std::string key = "the report and code of " + program;
  const std::scoped_lock lock(lock_for(key));
  const DiskCache cache = DiskCache::from_environment();
  if (const auto entry = cache.load(key)) {
    const std::size_t end = entry->find('\0');
    return {entry->substr(end + 1), entry->substr(0, end), sm};
  }
  MachineCode code = compile();
  std::erase(code.report, '\0');  // NVRTC leaves some within its log.
  cache.store(key, code.report + '\0' + code.image);
  return code;
}

bool is_as_written(const std::vector<std::string>& options) {
  return std::ranges::find(options, as_written_option) != options.end();
}

std::string first_error_in(const std::string& log) {
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("error") != std::string::npos) return line;
  }
  return log.substr(0, log.find('\n'));
}

/// Where NVRTC complains of something that nvcc may take, this cuts its log down to the first error
/// and says so. Any other log is left whole.
std::string explained(const std::string& log, const std::string& why_no_nvcc) {
  const auto says = [&](const char* words) { return log.find(words) != std::string::npos; };
  const bool has_host_code = says("JIT mode") || says("host function") || says("host variable");
  if (!has_host_code && !says("open source file")) return log;
  return fmt::format(
      "{}\nNVRTC can't take that line. {}, which only nvcc compiles: {}", first_error_in(log),
      has_host_code ? "The file seems to hold host code"
                    : "If the header is yours, add its folder to kernel.options with "
                      "-I. Otherwise the file seems to hold host code",
      why_no_nvcc);
}

/// Whether nvcc's log is about the source, and not about nvcc itself or the host's compiler.
bool blames_source(const std::string& log) {
  const std::string line = first_error_in(log);
  return line.find("error") != std::string::npos &&
         line.find("host_config.h") == std::string::npos && !line.starts_with("gcc") &&
         !line.starts_with("cc1plus");
}

}  // namespace

Compiler Compiler::for_gpu(int sm, int driver_version) {
  // A cubin loads on any driver of NVRTC's major version or later.
  const Nvrtc* exact = find_nvrtc([&](const Nvrtc& nvrtc) {
    return knows(nvrtc, sm) && nvrtc.version / 1000 <= driver_version / 1000;
  });
  if (exact != nullptr) return {*exact, sm, false, driver_version};
  // PTX needs a driver at least as new as NVRTC, and then runs on any later GPU.
  const Nvrtc* older = find_nvrtc([&](const Nvrtc& nvrtc) {
    return nvrtc.architectures.front() < sm && nvrtc.version <= driver_version;
  });
  if (older != nullptr)
    return {*older, *(std::ranges::lower_bound(older->architectures, sm) - 1), true,
            driver_version};
  throw_no_nvrtc(fmt::format("sm_{} with a CUDA {} driver", sm, version_text(driver_version)),
                 sm < oldest_sm_in_cuda_13 || driver_version < 13000);
}

Compiler Compiler::without_gpu(int sm, bool makes_ptx) {
  const Nvrtc* nvrtc = find_nvrtc([&](const Nvrtc& found) { return knows(found, sm); });
  if (nvrtc == nullptr) throw_no_nvrtc(fmt::format("sm_{}", sm), sm < oldest_sm_in_cuda_13);
  return {*nvrtc, sm, makes_ptx, 0};
}

std::string Compiler::name() const { return "NVRTC " + version_text(nvrtc_->version); }

std::vector<std::string> Compiler::full_options(const std::vector<std::string>& options) const {
  std::vector<std::string> all{
      fmt::format("--gpu-architecture={}_{}", makes_ptx_ ? "compute" : "sm", sm_),
      "--disable-warnings"};
  // NVRTC's own cache would start the driver, and make cold timings warm.
  if (nvrtc_->version >= own_cache_since) all.emplace_back("--no-cache");
  if (!makes_ptx_) all.emplace_back(report_option);
  all.insert(all.end(), options.begin(), options.end());
  return all;
}

MachineCode Compiler::compile(const std::string& source,
                              const std::vector<std::string>& options) const {
  if (is_as_written(options)) return compile_as_written(source, options);
  std::vector<std::string> all = full_options(options);
  if (!is_self_contained(source, options)) {
    for (const auto& folder : include_folders_near(nvrtc_->path))
      all.push_back("-I" + folder.string());
    return nvrtc_->run(source, all, sm_, makes_ptx_);
  }
  return through_cache(program_key(identity_of("NVRTC", *nvrtc_), all, source), sm_,
                       [&] { return nvrtc_->run(source, all, sm_, makes_ptx_); });
}

bool Compiler::is_cached(const std::string& source, const std::vector<std::string>& options) {
  return is_as_written(options) || is_self_contained(source, options);
}

const Nvcc* Compiler::suitable_nvcc() const {
  return find_nvcc(nvrtc_->path, [&](const Nvcc& nvcc) {
    const bool loads = makes_ptx_ ? nvcc.version <= driver_version_
                                  : nvcc.version / 1000 <= driver_version_ / 1000;
    return (loads || driver_version_ == 0) && std::ranges::binary_search(nvcc.architectures, sm_);
  });
}

std::string Compiler::missing_nvcc() const {
  const int major = nvrtc_->version / 1000;
  return fmt::format("textune {}; for sm_{}, install the CUDA {} toolkit{}, or set TEXTUNE_NVCC",
                     nvcc_search_report(nvrtc_->path), sm_, major,
                     major >= 13 ? fmt::format(" or `pip install 'cuda-toolkit[nvcc,cccl]=={}.*'`",
                                               version_text(nvrtc_->version))
                                 : "");
}

MachineCode Compiler::compile_as_written(const std::string& source,
                                         const std::vector<std::string>& options) const {
  const auto toolkit = include_folders_near(nvrtc_->path);
  const Nvrtc::Headers headers = nvrtc_headers(toolkit);
  std::vector<std::string> for_nvrtc = full_options(options_for_nvrtc(options));
  for (const auto& folder : toolkit) for_nvrtc.push_back("-I" + folder.string());
  const Nvcc* nvcc = suitable_nvcc();
  const std::string compilers =
      fmt::format("{} with headers {:x} and options {:x}, then {}", identity_of("NVRTC", *nvrtc_),
                  Fingerprint().add(headers).value(), Fingerprint().add(for_nvrtc).value(),
                  nvcc == nullptr ? "nothing" : identity_of("nvcc", *nvcc));
  return through_cache(program_key(compilers, options, source), sm_, [&] {
    std::string log;
    try {
      return nvrtc_->run(source, for_nvrtc, sm_, makes_ptx_, headers);
    } catch (const CompileError& error) {
      log = error.what();
    }
    std::string why_no_nvcc;
    try {
      if (nvcc != nullptr) return nvcc->run(source, options_for_nvcc(options), sm_, makes_ptx_);
      why_no_nvcc = missing_nvcc();
    } catch (const CompileError& error) {
      if (blames_source(error.what())) throw;
      why_no_nvcc = fmt::format("{} fails: {}", nvcc->path.string(), error.what());
    }
    throw CompileError(explained(log, why_no_nvcc));
  });
}

std::string missing_nvrtc() {
  if (find_nvrtc([](const Nvrtc&) { return true; }) != nullptr) return {};
  return fmt::format("NVRTC, which NVIDIA GPUs and `check --dump` need: {}; {}",
                     nvrtc_search_report(), how_to_install(false));
}

}  // namespace textune::cuda
