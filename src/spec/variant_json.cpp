#include "spec/variant_json.hpp"

#include <nlohmann/json.hpp>

#include "model/error.hpp"
#include "space/variant_settings.hpp"

namespace textune {
namespace {

nlohmann::ordered_json method_json(const Method& method) {
  nlohmann::ordered_json json{{"storage", name_of(method.storage)},
                              {"fetch", name_of(method.fetch)},
                              {"layout", name_of(method.layout)},
                              {"packing", name_of(method.packing)},
                              {"narrow", name_of(method.narrow)},
                              {"level_choice", name_of(method.level_choice)},
                              {"trilinear_optimisation", method.trilinear_optimisation}};
  if (method.fetch == Fetch::hybrid) json["texture_quarters"] = method.texture_quarters;
  if (method.untouched) json["untouched"] = true;
  return json;
}

void collect_pins(const nlohmann::ordered_json& json, const std::string& prefix, Pins& pins) {
  for (const auto& [key, value] : json.items()) {
    if (value.is_object()) {
      collect_pins(value, key == "inputs" && prefix.empty() ? "" : prefix + key + ".", pins);
    } else if (value.is_array()) {
      std::string& text = pins[prefix + key];
      for (const auto& count : value) text += (text.empty() ? "" : "x") + count.dump();
    } else {
      pins[prefix + key] = value.is_string() ? value.get<std::string>() : value.dump();
    }
  }
}

}  // namespace

std::string to_json_text(const Problem& problem, const Variant& variant) {
  nlohmann::ordered_json json = method_json(variant.methods[0]);
  json["block"] = variant.block;
  json["outputs_per_thread"] = variant.outputs_per_thread;
  for (const auto& [name, value] : variant.parameters)
    json["parameters"][name] = nlohmann::ordered_json::parse(value.json());
  for (std::size_t i = 1; i < variant.methods.size(); ++i) {
    json["inputs"][problem.inputs[i].name] = method_json(variant.methods[i]);
  }
  return json.dump();
}

Variant parse_variant(const Problem& problem, std::string_view text) {
  const auto json = nlohmann::ordered_json::parse(text, nullptr, false);
  if (!json.is_object()) throw InputError("a case's variant is not a JSON object");
  Pins pins;
  collect_pins(json, "", pins);
  Variant variant;
  apply_pins(problem, pins, variant);
  for (Method& method : variant.methods) {
    if (method.fetch != Fetch::hybrid) method.texture_quarters = Method{}.texture_quarters;
  }
  return variant;
}

}  // namespace textune
