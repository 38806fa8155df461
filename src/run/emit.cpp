#include "run/emit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "data/input_file.hpp"
#include "data/problem_data.hpp"
#include "data/user_source.hpp"
#include "model/spelling.hpp"
#include "reference/narrowing.hpp"
#include "results/named_files.hpp"
#include "space/as_written.hpp"
#include "space/legality.hpp"
#include "space/variants.hpp"
#include "spec/problem_json.hpp"
#include "spec/variant_json.hpp"

namespace textune {
namespace {

// A case that is past its limit was asked for by its id, so it is held to about its own error.
double error_limit(const Problem& problem, const Case& measured) {
  const double limit = problem.max_error.value_or(0);
  const double own = measured.status == Status::over_error ? measured.max_error.value_or(0) : 0;
  return std::min<double>(std::max(limit, 2 * own), std::numeric_limits<float>::max());
}

// A filter's bound is for the worst weights on the worst texels, and may be twice what the search
// of the tuned data found. Were it held against that very data, the winner might never be used.
DataLimit measured_limit(const HostImage& image, const StoragePlan& plan, const DataCheck& check,
                         double measured_error, DataLimit limit) {
  constexpr double familiar_ratio = 1.25;
  const NarrowedRange range =
      check.narrows ? narrowed_range(image, plan.texel.piece.scalar) : NarrowedRange{};
  const double bound = bound_for_data(*check.filter, image, range.scale);
  const double share = std::max(measured_error - check.gain * range.error, 0.0) / bound;
  if (!std::isfinite(share) || !std::isfinite(bound)) return limit;
  limit.filter_share = share;
  limit.familiar_bound = familiar_ratio * bound;
  return limit;
}

// What was measured of one version of a file says nothing of another.
ProblemData load_tuned_data(const Problem& problem, std::span<const FileRecord> tuned_files) {
  for (const FileRecord& tuned : tuned_files) {
    const auto reads_it = [&](const Input& input) {
      return std::ranges::any_of(input.data, [&](const std::filesystem::path& file) {
        return file.lexically_normal() == std::filesystem::path(tuned.path).lexically_normal();
      });
    };
    if (std::ranges::any_of(problem.inputs, reads_it) &&
        record_files({tuned.path}) != std::vector{tuned})
      throw file_error(tuned.path, "is not as it was when it was tuned");
  }
  return load_problem_data(problem);
}

std::optional<std::string> kernel_text(const UserKernel& kernel,
                                       std::vector<std::string>& warnings) {
  try {
    return load_user_source(kernel).text;
  } catch (const InputError& error) {
    warnings.push_back(fmt::format(
        "{}; without the kernel, the header defines every name that it might use", error.what()));
    return std::nullopt;
  }
}

void refuse_needless_header(const UserKernel& kernel, const Case& measured,
                            const Backend& backend) {
  if (kernel.language != backend.name()) {
    throw InputError(fmt::format("--lang {}: {}; use --lang {}", backend.name(),
                                 language_in_words(kernel), kernel.language));
  }
  if (kernel.reads_inputs()) return;
  throw InputError(
      fmt::format("{} reads no texture, so it needs no header; compile and launch it with {}",
                  kernel.entry, measured.id.substr(measured.id.rfind("block="))));
}

Tuned tuned_result(const Results& results, const Case& measured, Problem problem,
                   const Backend& backend, std::vector<std::string>& warnings) {
  const auto device = std::ranges::find(results.devices, measured.device,
                                        [](const DeviceRecord& d) { return d.info.id; });
  if (device == results.devices.end())
    throw InputError(fmt::format("case {} names no device of the file", in_quotes(measured.id)));
  if (problem.has_kernel_as_written()) refuse_needless_header(*problem.kernel, measured, backend);
  const DeviceInfo& info = device->info;
  const bool is_native = info.backend == backend.name();
  Tuned tuned{.problem = std::move(problem),
              .measured_on = info,
              .target = is_native ? info : backend.modest_device(),
              .case_id = measured.id,
              .time_ms = measured.time_ms};
  tuned.variant = parse_variant(tuned.problem, measured.variant);
  if (!is_native) {
    warnings.push_back(fmt::format(
        "these results come from another kind of device ({}, {}, {}): the winner may not be the "
        "fastest under {}; tune on the device that will run it",
        in_quotes(info.name), info.backend, name_of(info.kind), backend.name()));
  }
  if (const auto refusal = refusal_of(tuned.problem, tuned.variant, tuned.target);
      refusal && !is_native) {
    warnings.push_back(fmt::format("the header uses global loads in place of {}: {}",
                                   in_quotes(measured.id), refusal->message()));
    tuned.variant = complete_variant(tuned.problem, {}, tuned.target);
  }
  if (tuned.problem.has_kernel_as_written()) {
    tuned.kernel_text = load_user_source(*tuned.problem.kernel).text;
    if (tuned.variant.is_untouched())
      warnings.emplace_back(
          "this case is your kernel as it is, so the header won't make it faster");
  } else if (tuned.problem.kernel) {
    tuned.kernel_text = kernel_text(*tuned.problem.kernel, warnings);
  } else {
    tuned.model = pattern_model(tuned.problem, load_tables(tuned.problem));
  }
  tuned.limits = data_limits(tuned, measured, results.files, warnings);
  return tuned;
}

std::vector<const Case*> chosen_cases(const Results& results, const std::string& case_id) {
  std::set<std::pair<std::string, std::string>> winners;
  for (const Best& best : results.best) winners.emplace(best.device, best.case_id);
  std::vector<const Case*> cases;
  for (const Case& c : results.cases) {
    if (case_id.empty() ? winners.contains({c.device, c.id}) || winners.contains({"", c.id})
                        : c.id == case_id)
      cases.push_back(&c);
  }
  if (case_id.empty()) return cases;
  if (cases.empty())
    throw InputError(
        fmt::format("--case: no case has the id {}; `textune export --format csv` lists them",
                    in_quotes(case_id)));
  const Case first = *cases[0];
  // Each of these three was verified as right.
  std::erase_if(cases, [](const Case* c) {
    return c->status != Status::ok && c->status != Status::dropped &&
           c->status != Status::over_error;
  });
  if (cases.empty()) {
    throw InputError(fmt::format("--case: {} is {} ({}); choose a case that ran",
                                 in_quotes(case_id), name_of(first.status),
                                 first.reason.substr(0, first.reason.find('\n'))));
  }
  return cases;
}

}  // namespace

Problem without_sizes(Problem problem) {
  for (Input& input : problem.inputs) {
    const bool strided = !input.image.strides.empty() || !input.image.layout.empty();
    input.data.clear();
    if (!strided)
      input.image = {.type = input.image.type,
                     .levels = std::min(input.image.levels, 2),
                     .format = input.image.format};
  }
  return {.inputs = problem.inputs,
          .pattern = problem.pattern,
          .kernel = problem.kernel,
          .output = {.format = problem.output.format},
          .max_error = problem.max_error,
          .reuse = problem.reuse,
          .cache = problem.cache,
          .fixed_sizes = problem.fixed_sizes};
}

std::vector<DataLimit> data_limits(const Tuned& tuned, const Case& measured,
                                   std::span<const FileRecord> tuned_files,
                                   std::vector<std::string>& warnings) {
  const Problem& problem = tuned.problem;
  std::vector limits(problem.inputs.size(), DataLimit{error_limit(problem, measured)});
  const std::vector<StoragePlan> plans = plan_storages(problem, tuned.variant, tuned.target);
  std::optional<ProblemData> data;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const DataCheck check = header_check(problem.inputs[i], plans[i], tuned.target);
    const bool was_coarse =
        data_check(problem.inputs[i], plans[i], tuned.measured_on).filter.has_value();
    if (!check.filter || !was_coarse || !measured.max_error) continue;
    try {
      if (!data) data = load_tuned_data(problem, tuned_files);
    } catch (const InputError& error) {
      warnings.push_back(fmt::format(
          "{}; without the tuned data, the hardware filter is held to its worst case, and "
          "global loads take over sooner",
          error.what()));
      break;
    }
    limits[i] = measured_limit(data->inputs[i], plans[i], check, *measured.max_error, limits[i]);
  }
  return limits;
}

Selection select_for_header(const Results& results, const std::string& case_id,
                            const Backend& backend) {
  Selection selection;
  std::size_t others = 0;
  for (const Case* measured : chosen_cases(results, case_id)) {
    Problem problem = parse_problem(measured->problem);
    if (!selection.results.empty() &&
        without_sizes(problem) != without_sizes(selection.results[0].problem)) {
      ++others;
      continue;
    }
    if (measured->status == Status::over_error)
      selection.warnings.push_back("this case is past its limit: " + measured->reason);
    selection.results.push_back(
        tuned_result(results, *measured, std::move(problem), backend, selection.warnings));
  }
  if (others > 0) {
    selection.warnings.push_back(
        fmt::format("{} other winners compute something else and are left out; the header is for "
                    "{}. Choose another with --case",
                    others, selection.results[0].case_id));
  }
  std::set<std::string> said;
  std::erase_if(selection.warnings,
                [&](const std::string& warning) { return !said.insert(warning).second; });
  return selection;
}

}  // namespace textune
