#include "run/dump.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "backends/discovery.hpp"
#include "codegen/timed_kernel.hpp"
#include "data/problem_data.hpp"
#include "model/fingerprint.hpp"
#include "results/atomic_file.hpp"
#include "space/problem_id.hpp"
#include "space/variant_settings.hpp"

namespace textune {
namespace {

// An id as part of a file name. One that is too long ends in a hash of the whole.
std::string file_part(const std::string& id) {
  constexpr std::size_t longest = 110;
  std::string name = id;
  std::ranges::replace_if(
      name,
      [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-' && c != '='; },
      '_');
  if (name.size() <= longest) return name;
  return fmt::format("{}_{:08x}", name.substr(0, longest - 9), Fingerprint().add(id).value() >> 32);
}

}  // namespace

std::vector<std::string> dump_kernels(const Problem& problem, std::span<const Variant> variants,
                                      const DeviceInfo& device, const std::filesystem::path& folder,
                                      const OutputGuard& guard) {
  const bool reads_model = problem.fixed_sizes && !problem.kernel;
  const PatternModel model =
      reads_model ? pattern_model(problem, load_tables(problem)) : PatternModel{};
  const Backend& backend = backend_of(device);
  const auto write = [&](const std::string& name, std::string_view text) {
    OutputGuard(guard).writes(folder / name);  // A variant that a spec lists twice has one name.
    write_file_atomically(folder / name, text);
  };
  std::vector<std::string> failures;
  for (const Variant& variant : variants) {
    const KernelSource kernel = timed_kernel(
        problem, variant, plan_storages(problem, variant, device), model, backend.dialect);
    const std::string source = program_source(backend.dialect, {&kernel, 1});
    const std::string stem =
        file_part(problem_id(problem)) + "_" + file_part(variant_id(problem, variant));
    write(stem + std::string(backend.dialect.source_extension), source);
    if (backend.offline == nullptr) continue;
    try {
      write(stem + std::string(backend.offline->listing_extension),
            backend.offline->compile(source, kernel.options, device.architecture,
                                     kernel.launched.empty() ? kernel.entry : kernel.launched));
    } catch (const CompileError& error) {
      failures.push_back(fmt::format("{}: {}", stem, error.what()));
    }
  }
  return failures;
}

}  // namespace textune
