#include "spec/problem_check.hpp"

#include <fmt/format.h>

#include "data/input_file.hpp"
#include "model/error.hpp"
#include "model/fingerprint.hpp"
#include "model/spelling.hpp"
#include "space/kernel_launch.hpp"
#include "space/variant_settings.hpp"
#include "spec/kernel_inputs.hpp"
#include "spec/problem_outline.hpp"
#include "spec/problem_rules.hpp"
#include "spec/table_units.hpp"

namespace textune {

namespace {

void check_raw_keys(const Settings& given, const Input& input, bool sized) {
  if (!sized) {
    given["data"]->field.fail(
        fmt::format("{} is no .npy or picture file, and raw bytes say nothing of their shape; "
                    "give image.extent and image.format",
                    input.data.front()));
  }
  const int axis = given.get("image.channel_axis", -1);
  if (axis == -1 || axis == no_channel_axis) return;
  given["image.channel_axis"]->field.fail(
      "raw bytes have no axes; describe their planes by image.layout, such as "
      "['c' 0 to 2]['y' 0 to 99]['x' 0 to 127] 4");
}

}  // namespace

void ProblemCheck::complete(const Draft& draft, Problem& problem) {
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    check_input({spec_name_, draft.inputs[i]}, problem.inputs[i]);
  }
  const Blame blame{spec_name_, draft.top()};
  check_work(blame, draft, problem);
  const TableShapes tables = files_ != nullptr ? files_->table_shapes(problem) : TableShapes{};
  with_error_prefix(spec_name_,
                    [&] { problem.output = outline_output(draft, problem, tables, device_); });
  check_sizes(blame, problem, device_);
  if (files_ == nullptr) return;
  with_error_prefix(spec_name_, [&] { check_pattern(problem, tables); });
  with_error_prefix(spec_name_, [&] {
    check_kernel(problem);
    check_kernel_buffers(problem, device_);
  });
  if (problem.has_kernel_as_written() && problem.kernel->reads_inputs()) {
    const auto& kernel = *draft.top().find<std::shared_ptr<const UserKernel>>("kernel");
    check_kernel_inputs(spec_name_, draft, files_->reads_of(kernel), problem);
  }
  check_against_files(draft, problem);
  check_table_units(draft, problem, tables);
  note_readings(problem, tables);
  check_variants(draft, problem);
  note_parameters(draft, problem);
}

void ProblemCheck::check_against_files(const Draft& draft, const Problem& problem) {
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    const Input& input = problem.inputs[i];
    if (input.data.empty()) continue;
    const Settings& given = draft.inputs[i];
    if (!passed_.insert(texels_fingerprint(input)).second) continue;
    const bool sized = given["image.extent"] || given["image.width"] || given["image.layout"];
    if (files_->is_raw(input.data.front())) check_raw_keys(given, input, sized);
    if (input.file_per == FilePer::slice && !given["image.file_per"]) {
      with_error_prefix(spec_name_, [&] { check_slice_order(input.data); });
    }
    with_error_prefix(spec_name_, [&] { check_data(input); });
  }
}

void ProblemCheck::check_table_units(const Draft& draft, const Problem& problem,
                                     const TableShapes& tables) {
  if (tables.empty() || spec_gives_table_units(draft, problem)) return;
  Fingerprint print;
  print.add(problem.inputs.front().image.type, problem.inputs.front().image.extent);
  for (const auto& [name, shape] : tables) print.add(name, problem.pattern.text(name));
  if (!passed_.insert(print.value()).second) return;
  with_error_prefix(spec_name_, [&] { refuse_unit_grid(problem); });
}

void ProblemCheck::note_readings(const Problem& problem, const TableShapes& tables) {
  constexpr std::size_t most_readings = 20;
  const auto has_data = [](const Input& input) { return !input.data.empty(); };
  if (readings_.size() >= most_readings ||
      (tables.empty() && !problem.kernel && std::ranges::none_of(problem.inputs, has_data))) {
    return;
  }
  Fingerprint print;
  for (const Input& input : problem.inputs)
    print.add(has_data(input) ? texels_fingerprint(input) : 0);
  if (!tables.empty()) {
    const Sampler& sampler = problem.inputs.front().sampler;
    print.add(sampler.normalized, sampler.centre);
    for (const auto& [name, value] : problem.pattern.parameters) {
      if (const auto* text = std::get_if<std::string>(&value)) print.add(*text);
    }
  }
  if (problem.kernel) {
    for (const KernelArgument* argument : problem.kernel->leaves()) print.add(argument->data);
  }
  if (!passed_.insert(print.value()).second) return;
  for (std::string& line : data_readings(problem)) {
    if (std::ranges::count(readings_, line) == 0) readings_.push_back(std::move(line));
  }
}

void ProblemCheck::check_variants(const Draft& draft, const Problem& problem) {
  const Settings& given = draft.top();
  if (!given["variant"] && !given["baseline"]) return;
  Fingerprint print;
  for (const Key key : {Key("variant"), Key("baseline"), Key("kernel")}) {
    print.add(given[key] ? given[key]->fingerprint : 0);
  }
  for (const Input& input : problem.inputs) print.add(input.name);
  if (!passed_.insert(print.value()).second) return;
  with_error_prefix(spec_name_, [&] {
    for (const Pins& pins : pinned_variants(draft, problem)) check_pins(problem, pins);
  });
  if (!problem.baseline) return;
  with_error_prefix(spec_name_ + ": baseline", [&] { check_pins(problem, *problem.baseline); });
}

void ProblemCheck::note_parameters(const Draft& draft, const Problem& problem) {
  const Setting* name = draft.top()["pattern.name"];
  const bool replaced = name != nullptr && name->field.place->origin->is_flag;
  for (const Setting* parameter : draft.parameters) {
    const Field& field = parameter->field;
    ParameterUse& use = parameters_[field.place.get()];
    if (use.used) continue;
    // A flag that replaces the pattern leaves the file's parameters behind.
    use.used = problem.pattern.parameters.contains(field.key) ||
               (replaced && !field.place->origin->is_flag);
    use.field = field;
    use.passed_over = find_pattern(problem.pattern.name);
  }
}

void ProblemCheck::refuse_unused_parameters() const {
  for (const auto& [place, use] : parameters_) {
    if (use.used) continue;
    std::vector<std::string_view> names;
    for (const PatternParameter& own : use.passed_over->parameters) names.emplace_back(own.name);
    use.field.fail(fmt::format("the pattern {} has no such parameter; {}", use.passed_over->name,
                               suggestion(use.field.key, names)));
  }
}

}  // namespace textune
