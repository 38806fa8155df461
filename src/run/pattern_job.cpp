#include "run/pattern_job.hpp"

#include <algorithm>

#include "data/problem_data.hpp"
#include "run/call_parameters.hpp"
#include "run/fitted_problem.hpp"
#include "setup/pattern_call.hpp"

namespace textune {
namespace {

ProblemData tables_of_the_spec(const Problem& problem) try {
  return load_tables(problem);
} catch (const InputError& error) {
  throw InputError(std::string(error.what()) + "; or give the table by its name in the spec");
}

}  // namespace

PatternJob::PatternJob(Device& device, KernelPool& kernels, const Problem& tuned,
                       const Problem& problem, const Call& call)
    : device_(device),
      kernels_(kernels),
      problem_(problem),
      output_{pattern_output_name, element_type_of(problem.output.format),
              output_shape(tuned, problem.output.box, problem.output.format)} {
  for (const CallParameter& parameter : call_parameters(problem)) {
    if (parameter.role != Role::image && call.arrays.contains(parameter.name))
      given_.push_back(parameter.name);
  }
  if (given_.empty()) {
    load_table(tables_of_the_spec(problem));
  } else if (problem.pattern.name == "remap") {
    model_given_map(call);
  } else {
    load_table(given_tables(call));
  }
}

ProblemData PatternJob::given_tables(const Call& call) const {
  ProblemData data;
  for (const std::string& name : given_) {
    const ArrayView& array = call.arrays.at(name);
    const std::span<std::byte> memory = array.memory();
    FileArray numbers{.kind = array.type.kind, .element_bytes = array.type.bytes};
    numbers.elements.resize(memory.size());
    if (array.on_device()) {
      device_.read(PlacedArray(device_).for_reading(array), 0, numbers.elements);
    } else {
      std::ranges::copy(memory, numbers.elements.begin());
    }
    Table& table = data.tables[name] = {array.shape, std::vector<double>(array.elements())};
    for (std::size_t i = 0; i < table.values.size(); ++i) table.values[i] = element_at(numbers, i);
  }
  return data;
}

/// The kernel reads the map as it is given, so the host never looks at its numbers. The model is
/// made for a map of one point, and then gets the real map's pitches.
void PatternJob::model_given_map(const Call& call) {
  const std::size_t axes = dimensions(problem_.inputs[0].image.type);
  ProblemData data;
  std::int64_t numbers = 0;
  for (const std::string& name : given_) {
    data.tables[name] = {call.arrays.at(name).shape, std::vector<double>(axes / given_.size())};
    numbers += call.arrays.at(name).elements();
  }
  model_.fields = pattern_model(problem_, data).fields;
  const auto plane = static_cast<std::int32_t>(numbers / axes);
  const auto slice = static_cast<std::int32_t>(problem_.output.box[0] * problem_.output.box[1]);
  for (PatternField& field : model_.fields) {
    if (field.name == "plane_pitch") field.value = plane;
    if (field.name == "slice_pitch") field.value = plane == slice ? 0 : slice;
  }
  if (given_.size() > 1) table_ = device_.allocate(numbers * std::int64_t{sizeof(float)});
}

void PatternJob::load_table(const ProblemData& data) {
  PatternModel model = pattern_model(problem_, data);
  if (model.table.empty()) model.table.resize(1);  // There are no empty buffers.
  const auto bytes = std::as_bytes(std::span(model.table));
  if (!table_) table_ = device_.allocate(std::ssize(bytes));
  device_.write(*table_, 0, bytes);
  model_.fields = std::move(model.fields);
}

const Buffer& PatternJob::table_for(const Call& call) {
  if (given_.empty()) return *table_;
  if (problem_.pattern.name != "remap") {
    load_table(given_tables(call));
    return *table_;
  }
  if (given_.size() == 1) return placed_map_.for_reading(call.arrays.at(given_[0]));
  std::int64_t offset_bytes = 0;
  for (const std::string& name : given_) {
    const ArrayView& plane = call.arrays.at(name);
    copy_in(device_, plane, *table_, offset_bytes);
    offset_bytes += std::ssize(plane.memory());
  }
  return *table_;
}

void PatternJob::run(const Staging& staging, const Call& call) {
  const KernelSource& kernel = staging.kernel;
  const StagedInput& input = *staging.inputs[0];
  const ArrayView& output = call.outputs.at(output_.name);
  const Buffer& table = table_for(call);
  Launch launch{.program = &kernels_.program_of(kernel),
                .entry = kernel.entry,
                .block = staging.variant.block,
                .arguments = input.arguments(kernel.scopes[0])};
  complete_pattern_launch(launch, problem_, staging.variant, input.plan(), model_,
                          placed_output_.for_writing(output), table);
  device_.launch(launch);
  placed_output_.deliver(output);
}

}  // namespace textune
