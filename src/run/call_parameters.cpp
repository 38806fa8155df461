#include "run/call_parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/array_shape.hpp"
#include "model/spelling.hpp"

namespace textune {
namespace {

const CallParameter& parameter_named(std::span<const CallParameter> parameters,
                                     std::string_view name) {
  const std::string_view stem = name.substr(0, name.find('['));
  for (const CallParameter& parameter : parameters) {
    if (parameter.name == (parameter.role == Role::image ? stem : name)) return parameter;
  }
  std::vector<std::string_view> names;
  for (const CallParameter& parameter : parameters) names.emplace_back(parameter.name);
  throw ArgumentTypeError(fmt::format("the spec has no input, table or argument named {}; {}",
                                      in_quotes(name), suggestion(name, names)));
}

void check_array(const CallParameter& parameter, const std::string& name, const ArrayView& array,
                 const std::string& device) {
  if (parameter.role == Role::scalar)
    throw ArgumentTypeError(name + ": the kernel takes it by value; give numbers, not an array");
  if (parameter.role != Role::table && array.type != parameter.type) {
    throw ArgumentTypeError(fmt::format("{}: holds {}, but it was tuned as {}; convert it{}", name,
                                        array.type.name(), parameter.type.name(),
                                        parameter.role == Role::image ? ", or tune again" : ""));
  }
  if (array.on_device() && array.device != device) {
    throw InputError(fmt::format("{}: lies on {}, but this runs on {}; move it, or run on {}", name,
                                 array.device, device, array.device));
  }
  if (array.elements() == 0) {
    throw InputError(fmt::format("{}: its shape {} holds nothing; give every axis a length", name,
                                 numpy_shape(array.shape)));
  }
  if (reinterpret_cast<std::uintptr_t>(array.data) % array.type.bytes != 0)
    throw InputError(name + ": its elements are not aligned to their size; copy it");
  if ((parameter.role != Role::image || name != parameter.name) && !array.is_dense())
    throw InputError(name + ": only an image may have strides; make it contiguous, in C order");
}

void check_apart(const std::string& name, const ArrayView& written, const Call& call) {
  const std::span<const std::byte> ours = written.memory();
  for (const NamedArrays* arrays : {&call.arrays, &call.outputs}) {
    for (const auto& [other_name, other] : *arrays) {
      const std::span<const std::byte> theirs = other.memory();
      if (&other == &written || other.device != written.device ||
          ours.data() >= theirs.data() + theirs.size() ||
          theirs.data() >= ours.data() + ours.size())
        continue;
      throw InputError(fmt::format("{}: it is written, and shares memory with {}; copy one of them",
                                   name, other_name));
    }
  }
}

}  // namespace

std::vector<CallParameter> call_parameters(const Problem& problem) {
  std::vector<CallParameter> all;
  for (const Input& input : problem.inputs) {
    if (!problem.kernel || problem.kernel->reads_inputs())
      all.push_back({input.name, Role::image, element_type_of(input.image.format)});
  }
  if (!problem.kernel) {
    for (const PatternParameter& parameter : find_pattern(problem.pattern.name)->parameters) {
      if (parameter.kind != PatternParameter::Kind::file) continue;
      all.push_back({parameter.name, problem.pattern.name == "remap" ? Role::map : Role::table});
    }
    all.push_back({pattern_output_name, Role::out, element_type_of(problem.output.format)});
    return all;
  }
  for (const KernelArgument* argument : problem.kernel->leaves()) {
    if (argument->kind != ArgumentKind::scalar && !argument->has_contents()) continue;
    const Role role = !argument->has_contents()   ? Role::scalar
                      : !argument->is_written()   ? Role::in
                      : argument->starts_filled() ? Role::inout
                                                  : Role::out;
    all.push_back({argument->name, role, element_type_of(argument->format)});
  }
  return all;
}

void check_call(std::span<const CallParameter> parameters, const Call& call,
                const std::string& device) {
  for (const auto& [name, numbers] : call.scalars) {
    if (parameter_named(parameters, name).role == Role::scalar) continue;
    throw ArgumentTypeError(name + ": it takes an array, not a number");
  }
  for (const auto& [name, array] : call.arrays) {
    const CallParameter& parameter = parameter_named(parameters, name);
    if (parameter.role == Role::out) throw ArgumentTypeError(name + ": it is an output");
    check_array(parameter, name, array, device);
  }
  for (const auto& [name, array] : call.outputs)
    check_array(parameter_named(parameters, name), name, array, device);
  for (const auto& [name, array] : call.outputs) check_apart(name, array, call);
  for (const auto& [name, array] : call.arrays) {
    if (parameter_named(parameters, name).role == Role::inout) check_apart(name, array, call);
  }
}

}  // namespace textune
