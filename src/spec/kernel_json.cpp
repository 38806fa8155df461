#include <fmt/format.h>
#include <fmt/ranges.h>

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
  return SparseObject()
      .add("name", json_quoted(argument.name))
      .add("kind", json_quoted(name_of(argument.kind)))
      .add("type", json_quoted(to_string(argument.format)))
      .add("value", json_quoted(argument.value))
      .add("count", json_quoted(argument.count))
      .add("data", json_quoted(argument.data))
      .add("values", json_list_of(argument.values, json_number))
      .add("expected", json_quoted(argument.expected))
      .json();
}

}  // namespace

std::string to_json_text(const UserKernel& kernel) {
  const auto integers = [](const auto& list) { return fmt::format("[{}]", fmt::join(list, ",")); };
  SparseObject parameters;
  for (const auto& [name, values] : kernel.parameters) parameters.add(name, integers(values));
  const Tolerance& limit = kernel.tolerance;
  SparseObject tolerance;
  tolerance.add("absolute", limit.absolute).add("relative", limit.relative).add("rms", limit.rms);
  if (limit.outliers > 0) tolerance.add("outliers", limit.outliers);
  return SparseObject()
      .add("file", json_quoted(kernel.file))
      .add("entry", json_quoted(kernel.entry))
      .add("options", json_list_of(kernel.options, json_quoted))
      .add("arguments", json_list_of(kernel.arguments, argument_json))
      .add("parameters", parameters.json())
      .add("threads", json_list_of(kernel.threads, json_quoted))
      .add("blocks", json_list_of(kernel.blocks, integers))
      .add("constraints", json_list_of(kernel.constraints, json_quoted))
      .add("tolerance", tolerance.json())
      .json();
}

}  // namespace textune
