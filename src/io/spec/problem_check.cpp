#include "io/spec/problem_check.hpp"

#include <fmt/format.h>

#include "io/input_file.hpp"
#include "io/spec/problem_outline.hpp"
#include "io/spec/problem_rules.hpp"
#include "model/error.hpp"
#include "model/fingerprint.hpp"
#include "model/spelling.hpp"
#include "space/kernel_launch.hpp"
#include "space/variant_settings.hpp"

namespace textune {

void ProblemCheck::complete(const Draft& draft, Problem& problem) {
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    check_input({spec_name_, draft.inputs[i]}, problem.inputs[i]);
  }
  const Blame blame{spec_name_, draft.top()};
  check_work(blame, draft, problem);
  const TableShapes tables = files_ != nullptr ? files_->table_shapes(problem) : TableShapes{};
  in_the_name_of(spec_name_,
                 [&] { problem.output = outline_output(draft, problem, tables, device_); });
  check_sizes(blame, problem, device_);
  if (files_ == nullptr) return;
  in_the_name_of(spec_name_, [&] { check_pattern(problem, tables); });
  in_the_name_of(spec_name_, [&] {
    check_kernel(problem);
    check_kernel_buffers(problem, device_);
  });
  check_against_files(draft, problem);
  check_variants(draft, problem);
  note_parameters(draft, problem);
}

void ProblemCheck::check_against_files(const Draft& draft, const Problem& problem) {
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    const Input& input = problem.inputs[i];
    if (input.data.empty()) continue;
    const Image& image = input.image;
    const Settings& given = draft.inputs[i];
    if (!passed_.insert(texels_fingerprint(input)).second) continue;
    const bool sized = given[Key::extent] || given[Key::width] || given[Key::layout];
    if (!sized && !files_->describe(input.data.front(), image.type)) {
      given[Key::data]->field.fail(
          fmt::format("{} is no .npy or picture file, and raw bytes say nothing of their shape; "
                      "give image.extent and image.format",
                      input.data.front()));
    }
    in_the_name_of(spec_name_, [&] { check_data(input); });
  }
}

void ProblemCheck::check_variants(const Draft& draft, const Problem& problem) {
  const Settings& given = draft.top();
  if (!given[Key::variant] && !given[Key::baseline]) return;
  Fingerprint print;
  for (const Key key : {Key::variant, Key::baseline, Key::kernel}) {
    print.add(given[key] ? given[key]->fingerprint : 0);
  }
  for (const Input& input : problem.inputs) print.add(input.name);
  if (!passed_.insert(print.value()).second) return;
  in_the_name_of(spec_name_, [&] {
    for (const Pins& pins : pinned_variants(draft, problem)) check_pins(problem, pins);
  });
  if (!problem.baseline) return;
  in_the_name_of(spec_name_ + ": baseline", [&] { check_pins(problem, *problem.baseline); });
}

void ProblemCheck::note_parameters(const Draft& draft, const Problem& problem) {
  const Setting* name = draft.top()[Key::pattern];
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
