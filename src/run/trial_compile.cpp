#include "run/trial_compile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <future>

#include "backends/discovery.hpp"
#include "backends/timed_kernel.hpp"
#include "data/problem_data.hpp"
#include "model/fingerprint.hpp"
#include "results/atomic_file.hpp"
#include "setup/kernel_pool.hpp"
#include "space/kernel_launch.hpp"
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

struct Candidate {
  KernelSource kernel;
  Launch launch;  ///< It has no program and no arguments.
};

struct Compiled {
  std::string listing;
  TrialOutcome outcome;
};

/// Compiles with no device where the back end can, and otherwise on the device.
class TrialCompiler {
 public:
  TrialCompiler(const DeviceInfo& device, const TrialOptions& options)
      : info_(device), options_(options), backend_(backend_of(device)) {
    if (backend_.offline == nullptr) device_ = open_device(device.id);
  }

  [[nodiscard]] Compiled compile(const Candidate& candidate) const try {
    const KernelSource& kernel = candidate.kernel;
    const std::string source = program_source(backend_.dialect, {&kernel, 1});
    Compiled compiled;
    if (device_) {
      device_->build(source, kernel.options);
      return compiled;
    }
    const OfflineCompiler& compiler = *backend_.offline;
    if (options_.wants_facts)
      compiled.outcome.facts =
          compiler.facts(source, kernel.options, info_.architecture, candidate.launch);
    if (!options_.wants_facts || !options_.folder.empty())
      compiled.listing =
          compiler.compile(source, kernel.options, info_.architecture, kernel.symbol());
    return compiled;
  } catch (const CompileError& error) {
    return {.outcome = {error.what()}};
  }

  /// The kernels that `wanted` lists, several at a time where the compiler allows that.
  void compile(const std::vector<Candidate>& kernels, std::span<const std::size_t> wanted,
               std::vector<Compiled>& results) const {
    const std::size_t threads = device_ ? 1 : compile_threads(backend_.dialect);
    std::vector<std::future<void>> work;
    for (std::size_t first = 0; first < threads; ++first) {
      work.push_back(
          std::async(threads == 1 ? std::launch::deferred : std::launch::async, [&, first] {
            for (std::size_t i = first; i < wanted.size(); i += threads)
              results[wanted[i]] = compile(kernels[wanted[i]]);
          }));
    }
    for (std::future<void>& part : work) part.get();
  }

 private:
  const DeviceInfo& info_;
  const TrialOptions& options_;
  const Backend& backend_;
  std::unique_ptr<Device> device_;
};

/// A mistake in the user's own text would fail each variant again, with the same parameters.
std::vector<Compiled> compile_all(const Problem& problem, std::span<const Variant> variants,
                                  const std::vector<Candidate>& kernels,
                                  const TrialCompiler& compiler) {
  std::vector<Compiled> results(kernels.size());
  results[0] = compiler.compile(kernels[0]);
  const bool blames_user =
      problem.kernel && results[0].outcome.log.find(problem.kernel->file) != std::string::npos;
  std::vector<std::size_t> rest;
  for (std::size_t i = 1; i < kernels.size(); ++i) {
    if (blames_user && variants[i].parameters == variants[0].parameters &&
        variants[i].block == variants[0].block) {
      results[i] = results[0];
    } else {
      rest.push_back(i);
    }
  }
  compiler.compile(kernels, rest, results);
  return results;
}

}  // namespace

std::vector<TrialOutcome> trial_compile(const Problem& problem, std::span<const Variant> variants,
                                        const DeviceInfo& device, const TrialOptions& options,
                                        const OutputGuard& guard) {
  const std::filesystem::path& folder = options.folder;
  std::vector<TrialOutcome> outcomes(variants.size());
  if (variants.empty() || (folder.empty() && !options.wants_facts && !problem.kernel))
    return outcomes;
  const bool reads_model = problem.fixed_sizes && !problem.kernel;
  const PatternModel model =
      reads_model ? pattern_model(problem, load_tables(problem)) : PatternModel{};
  const Backend& backend = backend_of(device);
  const auto write = [&](const Variant& variant, std::string_view extension,
                         std::string_view text) {
    if (folder.empty()) return;
    const std::string name = fmt::format("{}_{}{}", file_part(problem_id(problem)),
                                         file_part(variant_id(problem, variant)), extension);
    OutputGuard(guard).writes(folder / name);  // A variant that a spec lists twice has one name.
    write_file_atomically(folder / name, text);
  };
  std::vector<Candidate> kernels;
  for (const Variant& variant : variants) {
    KernelSource kernel = timed_kernel(problem, variant, plan_storages(problem, variant, device),
                                       model, backend.dialect);
    write(variant, backend.dialect.source_extension, program_source(backend.dialect, {&kernel, 1}));
    Launch launch{.entry = kernel.symbol(),
                  .block = variant.block,
                  .shared_bytes = problem.kernel ? dynamic_shared_bytes(problem, variant) : 0};
    kernels.push_back({std::move(kernel), std::move(launch)});
  }
  if (backend.offline == nullptr && !problem.kernel) return outcomes;
  const std::vector<Compiled> results =
      compile_all(problem, variants, kernels, TrialCompiler(device, options));
  for (std::size_t i = 0; i < variants.size(); ++i) {
    outcomes[i] = results[i].outcome;
    if (!results[i].listing.empty())
      write(variants[i], backend.offline->listing_extension, results[i].listing);
  }
  return outcomes;
}

}  // namespace textune
