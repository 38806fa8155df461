#include "source/entry_signature.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "source/kernel_file.hpp"

namespace textune {
namespace {

std::string without_default(const Declaration& declaration) {
  if (declaration.specifiers.empty()) return spelled(declaration.declarator);
  return spelled({declaration.specifiers.data(),
                  declaration.specifiers.size() + declaration.declarator.size()});
}

bool name_is_only_the_kernels(const KernelFile& file, const OutlinedFunction& entry) {
  if (file.source.called_in_macros.contains(entry.name)) return false;
  const TokenSpan tokens = file.source.tokens;
  std::ptrdiff_t uses = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i)
    uses += tokens[i].text == entry.name && text_at(tokens, i + 1) == "(" ? 1 : 0;
  const auto declares_entry = [&](const OutlinedFunction& other) {
    const auto same_type = [](const Declaration& a, const Declaration& b) {
      return spelled(a.specifiers) == spelled(b.specifiers);
    };
    return other.name == entry.name && other.is_kernel() && other.namespaces == entry.namespaces &&
           other.is_template == entry.is_template && (&other == &entry || other.body.empty()) &&
           (other.parameter_list.data() - 2)->text == entry.name &&
           std::ranges::equal(other.parameters, entry.parameters, same_type);
  };
  return uses == std::ranges::count_if(file.outline.functions, declares_entry);
}

}  // namespace

std::optional<EntrySignature> entry_signature_of(const UserKernel& kernel,
                                                 const ParameterValues& macros) {
  const auto file = read_kernel_file(kernel, macros);
  const OutlinedFunction* entry = file->entry_function();
  if (entry == nullptr) return {};
  EntrySignature signature{.name = entry->name,
                           .namespaces = entry->namespaces,
                           .name_is_its_own = name_is_only_the_kernels(*file, *entry)};
  std::vector<std::string> head;
  for (const Declaration& parameter : entry->template_parameters) {
    head.push_back(without_default(parameter));
    signature.template_names.push_back(parameter.name);
  }
  if (!head.empty()) signature.template_head = fmt::format("template <{}>", fmt::join(head, ", "));
  for (const Declaration& parameter : entry->parameters)
    signature.parameters.push_back({parameter.name, without_default(parameter)});
  return signature;
}

}  // namespace textune
