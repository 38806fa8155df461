#include "results/export/flat_json.hpp"

#include <nlohmann/json.hpp>

namespace textune {
namespace {

using OrderedJson = nlohmann::ordered_json;

std::string leaf_text(const OrderedJson& value) {
  if (value.is_null()) return "";
  return value.is_string() ? value.get<std::string>() : value.dump();
}

void add_leaves(const OrderedJson& value, const std::string& key, std::vector<FlatValue>& leaves) {
  const auto inner = [&](const std::string& name) { return key.empty() ? name : key + "." + name; };
  if (value.is_object()) {
    for (const auto& member : value.items())
      add_leaves(member.value(), inner(member.key()), leaves);
  } else if (!value.is_array()) {
    leaves.push_back({key, leaf_text(value), value.is_string()});
  } else if (!value.empty() && value.front().contains("name")) {
    for (const OrderedJson& item : value) {
      if (item.contains("name")) add_leaves(item, inner(leaf_text(item["name"])), leaves);
    }
  } else {
    const char* separator = key.ends_with("extent") || key.ends_with("block") ? "x" : " ";
    std::string text;
    for (const OrderedJson& item : value) text += (text.empty() ? "" : separator) + leaf_text(item);
    leaves.push_back({key, text, true});
  }
}

}  // namespace

std::vector<FlatValue> flattened(std::string_view json, const std::string& prefix) {
  std::vector<FlatValue> leaves;
  const auto object = OrderedJson::parse(json, nullptr, /*allow_exceptions=*/false);
  if (object.is_object()) add_leaves(object, prefix, leaves);
  return leaves;
}

}  // namespace textune
