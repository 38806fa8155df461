#include "run/emit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "device/discovery.hpp"
#include "io/problem_data.hpp"
#include "io/problem_json.hpp"
#include "io/variant_json.hpp"
#include "model/spelling.hpp"
#include "space/legality.hpp"
#include "space/variants.hpp"

namespace textune {
namespace {

// What one header's code depends on: the problem without its sizes, data and budgets.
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

// The device to plan for: the one that was measured, or else a modest one of the language's kind.
DeviceInfo target_for(const DeviceInfo& measured, Backend language) {
  if (measured.backend == language) return measured;
  DeviceInfo target = cuda_target("sm_75");
  target.backend = language;
  if (language == Backend::cuda) return target;
  for (const Feature feature :
       {Feature::mipmaps, Feature::cubemaps, Feature::gather, Feature::surfaces,
        Feature::border_colour, Feature::address_per_axis, Feature::texture_offset}) {
    target.lacks[feature] = fmt::format("OpenCL has no {}", name_of(feature));
  }
  for (const char* format : {"srgb8", "srgb8x2", "srgb8x4", "rgb10a2"})
    target.lacks_formats[format] = "OpenCL 1.2 has no such images";
  return target;
}

NarrowedRange tuned_range(const Tuned& tuned, std::size_t input,
                          std::vector<std::string>& warnings) {
  const Scalar stored = stored_scalar(Scalar::f32, tuned.variant.methods[input].narrow);
  if (!traits(stored).normalized) return {.scale = 0};
  try {
    return narrowed_range(load_problem_data(tuned.problem).inputs[input], stored);
  } catch (const InputError& error) {
    warnings.push_back(fmt::format(
        "{}; set the source's lowest and highest, or the header falls back to global loads",
        error.what()));
    return {.scale = 0};
  }
}

Tuned tuned_result(const Results& results, const Case& measured, Problem problem, Backend language,
                   std::vector<std::string>& warnings) {
  const auto device = std::ranges::find(results.devices, measured.device,
                                        [](const DeviceRecord& d) { return d.info.id; });
  if (device == results.devices.end())
    throw InputError(fmt::format("case {} names no device of the file", in_quotes(measured.id)));
  const DeviceInfo& info = device->info;
  Tuned tuned{.problem = std::move(problem),
              .measured_on = info,
              .target = target_for(info, language),
              .case_id = measured.id,
              .time_ms = measured.time_ms};
  tuned.variant = parse_variant(tuned.problem, measured.variant);
  if (info.backend != language) {
    warnings.push_back(fmt::format(
        "these results come from another kind of device ({}, {}, {}): the winner may not be the "
        "fastest under {}; tune on the device that will run it",
        in_quotes(info.name), name_of(info.backend), name_of(info.kind), name_of(language)));
  }
  if (const auto refusal = refusal_of(tuned.problem, tuned.variant, tuned.target);
      refusal && info.backend != language) {
    warnings.push_back(fmt::format("the header uses global loads in place of {}: {}",
                                   in_quotes(measured.id), refusal->message()));
    tuned.variant = complete_variant(tuned.problem, {}, tuned.target);
  }
  if (!tuned.problem.kernel) tuned.model = pattern_model(tuned.problem, load_tables(tuned.problem));
  for (std::size_t input = 0; input < tuned.problem.inputs.size(); ++input)
    tuned.ranges.push_back(tuned_range(tuned, input, warnings));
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

Selection select_for_header(const Results& results, const std::string& case_id, Backend language) {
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
        tuned_result(results, *measured, std::move(problem), language, selection.warnings));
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
