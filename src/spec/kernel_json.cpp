#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>

#include "data/json_text.hpp"
#include "spec/kernel_spec.hpp"

namespace textune {
namespace {

template <class Items, class Print>
std::string json_list_of(const Items& items, Print print) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const auto& item : items) texts.push_back(print(item));
  return fmt::format("[{}]", fmt::join(texts, ","));
}

/// Members are added one at a time, and those with nothing in them are left out.
class SparseObject {
 public:
  SparseObject& add(std::string_view key, const std::string& json) {
    if (json != "\"\"" && json != "[]" && json != "{}") {
      members_.push_back(json_quoted(key) + ":" + json);
    }
    return *this;
  }
  SparseObject& add(std::string_view key, const std::optional<double>& number) {
    return number ? add(key, json_number(*number)) : *this;
  }
  [[nodiscard]] std::string json() const { return fmt::format("{{{}}}", fmt::join(members_, ",")); }

 private:
  std::vector<std::string> members_;
};

std::string argument_json(const KernelArgument& argument) {
  const bool has_type = !argument.is_struct() && argument.kind != ArgumentKind::texture &&
                        argument.kind != ArgumentKind::sampler;
  SparseObject json;
  json.add("name", json_quoted(argument.name.substr(argument.name.rfind('.') + 1)))
      .add("kind", json_quoted(name_of(argument.kind)))
      .add("type", json_quoted(has_type ? argument.type_name() : ""))
      .add("value", argument.value.size() == 1 ? json_quoted(argument.value[0])
                                               : json_list_of(argument.value, json_quoted))
      .add("count", json_quoted(argument.count))
      .add("data", json_quoted(argument.data))
      .add("values", json_list_of(argument.values, json_number))
      .add("expected", json_quoted(argument.expected))
      .add("members", json_list_of(argument.members, argument_json))
      .add("input", json_quoted(argument.input))
      .add("extent", json_list_of(argument.extent, json_quoted));
  if (argument.align_bytes > 0) json.add("align", std::to_string(argument.align_bytes));
  if (argument.gathers) json.add("gathers", "true");
  if (argument.layered) json.add("layered", "true");
  return json.json();
}

}  // namespace

std::string to_json_text(const UserKernel& kernel) {
  const auto integers = [](const auto& list) { return fmt::format("[{}]", fmt::join(list, ",")); };
  SparseObject parameters;
  for (const auto& [name, values] : kernel.parameters)
    parameters.add(name, json_list_of(values, std::mem_fn(&ParameterValue::json)));
  const Tolerance& limit = kernel.tolerance;
  SparseObject tolerance;
  tolerance.add("absolute", limit.absolute).add("relative", limit.relative).add("rms", limit.rms);
  if (limit.outliers > 0) tolerance.add("outliers", limit.outliers);
  return SparseObject()
      .add("file", json_quoted(kernel.file))
      .add("entry", json_quoted(kernel.entry))
      .add("language", json_quoted(kernel.language))
      .add("options", json_list_of(kernel.options, json_quoted))
      .add("arguments", json_list_of(kernel.arguments, argument_json))
      .add("parameters", parameters.json())
      .add("threads", json_list_of(kernel.threads, json_quoted))
      .add("shared_bytes", json_quoted(kernel.shared_bytes))
      .add("blocks", json_list_of(kernel.blocks, integers))
      .add("constraints", json_list_of(kernel.constraints, json_quoted))
      .add("tolerance", tolerance.json())
      .json();
}

}  // namespace textune
