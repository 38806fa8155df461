#include "model/user_kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/fingerprint.hpp"

namespace textune {
namespace {

std::string_view file_name_alone(std::string_view path) { return path.substr(path.rfind('/') + 1); }

void add_leaves(const std::vector<KernelArgument>& arguments,
                std::vector<const KernelArgument*>& leaves) {
  for (const KernelArgument& argument : arguments) {
    if (!argument.is_struct()) leaves.push_back(&argument);
    add_leaves(argument.members, leaves);
  }
}

}  // namespace

std::vector<const KernelArgument*> UserKernel::leaves() const {
  std::vector<const KernelArgument*> all;
  add_leaves(arguments, all);
  return all;
}

bool UserKernel::reads_inputs() const {
  return !as_written() ||
         std::ranges::count(leaves(), ArgumentKind::texture, &KernelArgument::kind) > 0;
}

ParameterValues UserKernel::default_parameters() const {
  ParameterValues first;
  for (const auto& [name, values] : parameters) first[name] = values.at(0);
  return first;
}

Format as_integer_format(Format format) {
  const ScalarTraits& type = traits(format.scalar);
  if (!type.normalized || type.is_packed()) return format;
  const bool is_signed = type.kind == ChannelKind::signed_integer;
  if (type.bytes == 1) return {is_signed ? Scalar::i8 : Scalar::u8, format.channels};
  return {is_signed ? Scalar::i16 : Scalar::u16, format.channels};
}

// The source and the lists of what to try stay out, so that editing them renames no case.
std::string kernel_id(const UserKernel& kernel) {
  Fingerprint hash;
  hash.add(file_name_alone(kernel.file), kernel.entry, kernel.threads);
  for (const std::string& option : kernel.options) {
    if (!option.starts_with("-I")) hash.add(option);
  }
  for (const KernelArgument* argument : kernel.leaves()) {
    hash.add(argument->name, argument->kind, argument->format.scalar, argument->format.channels,
             fmt::format("{}", fmt::join(argument->value, ",")), argument->count,
             file_name_alone(argument->data), argument->values,
             file_name_alone(argument->expected));
    if (argument->is_long) hash.add(argument->type_name());
    if (!argument->input.empty()) hash.add(argument->input);
    if (!argument->extent.empty()) hash.add(argument->extent, argument->layered);
  }
  if (!kernel.shared_bytes.empty()) hash.add(kernel.shared_bytes);
  const Tolerance& limit = kernel.tolerance;
  hash.add(limit.absolute, limit.relative, limit.rms, limit.outliers);
  return fmt::format("{}-{:08x}", kernel.entry.substr(0, kernel.entry.find_first_of("< ")),
                     hash.value() >> 32);
}

}  // namespace textune
