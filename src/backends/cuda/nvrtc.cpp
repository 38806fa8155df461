#include "backends/cuda/nvrtc.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "backends/cuda/driver.hpp"
#include "backends/cuda/nvrtc_search.hpp"
#include "backends/shared_library.hpp"
#include "model/error.hpp"
#include "setup/device.hpp"

namespace textune::cuda {
namespace {

struct Attempt {
  std::optional<Nvrtc> nvrtc;
  std::string why_not;
};

Nvrtc bind_nvrtc(const SharedLibrary& library) {
  Nvrtc nvrtc;
#define TEXTUNE_LOAD(name) library.require("nvrtc" #name, nvrtc.name);
  TEXTUNE_NVRTC_FUNCTIONS(TEXTUNE_LOAD)
#undef TEXTUNE_LOAD
  nvrtc.path = library.path();
  int major = 0;
  int minor = 0;
  nvrtc.Version(&major, &minor);
  nvrtc.version = 1000 * major + 10 * minor;
  int count = 0;
  nvrtc.GetNumSupportedArchs(&count);
  if (count < 1) throw UnavailableError(nvrtc.path.string() + " knows no architecture");
  nvrtc.architectures.resize(count);
  nvrtc.GetSupportedArchs(nvrtc.architectures.data());
  std::ranges::sort(nvrtc.architectures);
  // NVRTC opens this by its bare name, which finds a wheel's copy only once it is loaded.
  std::string ignored;
  SharedLibrary::open(
      nvrtc.path.parent_path() / ("libnvrtc-builtins.so." + version_text(nvrtc.version)), ignored);
  return nvrtc;
}

const Attempt& attempt_nvrtc(const std::filesystem::path& path) {
  static std::mutex mutex;
  static std::map<std::filesystem::path, Attempt> attempts;
  const std::scoped_lock lock(mutex);
  const auto [at, is_new] = attempts.try_emplace(path);
  Attempt& attempt = at->second;
  if (!is_new) return attempt;
  try {
    if (const auto library = SharedLibrary::open(path, attempt.why_not))
      attempt.nvrtc = bind_nvrtc(*library);
  } catch (const UnavailableError& error) {
    attempt.why_not = error.what();
  }
  return attempt;
}

template <class GetSize, class Get>
std::string output_of(nvrtcProgram program, GetSize get_size, Get get) {
  std::size_t size = 0;
  if (get_size(program, &size) != NVRTC_SUCCESS || size == 0) return {};
  std::string bytes(size, '\0');
  return get(program, bytes.data()) == NVRTC_SUCCESS ? bytes : std::string();
}

std::string without_terminator(std::string text) {
  if (text.ends_with('\0')) text.pop_back();
  return text;
}

}  // namespace

MachineCode Nvrtc::run(const std::string& source, const std::vector<std::string>& options, int sm,
                       bool to_ptx, const Headers& headers) const {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const auto& [name, text] : headers) {
    names.push_back(name.c_str());
    texts.push_back(text.c_str());
  }
  nvrtcProgram program = nullptr;
  nvrtcResult result = CreateProgram(&program, source.c_str(), "kernel.cu",
                                     static_cast<int>(names.size()), texts.data(), names.data());
  if (result != NVRTC_SUCCESS) throw CompileError(GetErrorString(result));
  const std::unique_ptr<nvrtcProgram, decltype(DestroyProgram)> owner(&program, DestroyProgram);
  std::vector<const char*> words(options.size());
  std::ranges::transform(options, words.begin(), &std::string::c_str);
  result = CompileProgram(program, static_cast<int>(words.size()), words.data());
  const auto log = without_terminator(output_of(program, GetProgramLogSize, GetProgramLog));
  if (result != NVRTC_SUCCESS) throw CompileError(log.empty() ? GetErrorString(result) : log);
  auto code = to_ptx ? without_terminator(output_of(program, GetPTXSize, GetPTX))
                     : output_of(program, GetCUBINSize, GetCUBIN);
  if (code.empty()) throw CompileError("NVRTC made no code; leave out options such as -dlto");
  return {std::move(code), log, sm};
}

const Nvrtc* find_nvrtc(const std::function<bool(const Nvrtc&)>& suits) {
  for (const auto& path : nvrtc_candidates()) {
    const auto& nvrtc = attempt_nvrtc(path).nvrtc;
    if (nvrtc && suits(*nvrtc)) return &*nvrtc;
  }
  return nullptr;
}

std::string nvrtc_search_report() {
  std::set<std::string> findings;
  for (const auto& path : nvrtc_candidates()) {
    const auto& [nvrtc, why_not] = attempt_nvrtc(path);
    if (nvrtc) {
      findings.insert(fmt::format("NVRTC {} for sm_{} to sm_{}", version_text(nvrtc->version),
                                  nvrtc->architectures.front(), nvrtc->architectures.back()));
    } else if (path.has_parent_path() || !SharedLibrary::is_absent(path, why_not)) {
      findings.insert("that " + why_not);
    }
  }
  if (findings.empty()) findings.insert("none");
  return fmt::format("looked for libnvrtc.so.13 and .12 {}, and found {}", nvrtc_places(),
                     fmt::join(findings, " and "));
}

}  // namespace textune::cuda
