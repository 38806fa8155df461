#include "spec/overrides.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "model/spelling.hpp"
#include "spec/keys.hpp"
#include "spec/sweeps.hpp"

namespace textune {
namespace {

using KeyPath = std::span<const std::string>;

Field override_value(const Override& given, const std::shared_ptr<Origin>& origin) {
  const Field text{Field::Kind::text,
                   0,
                   given.value,
                   "",
                   {},
                   std::make_shared<const Place>(Place{origin, given.key})};
  // A file may have any name, and a FreeForm layout starts with a bracket.
  if (given.flag == "--data") return text;
  const bool structured = given.value.starts_with('{') ||
                          (given.value.starts_with('[') && !given.key.ends_with("layout"));
  try {
    return parse_fields(given.value, origin, given.key);
  } catch (const InputError&) {
    if (structured) throw;
    return text;
  }
}

Field* find_member(Field& object, std::string_view key, bool exact) {
  const auto found = std::ranges::find_if(object.children, [&](const Field& member) {
    return exact ? member.key == key : same_name(member.key, key);
  });
  return found == object.children.end() ? nullptr : &*found;
}

void assign(Field& node, KeyPath path, const Field& value);

void assign_in_first_input(Field& inputs, KeyPath path, const Field& value) {
  if (inputs.kind == Field::Kind::sweep) {
    for (Field& choice : inputs.children) assign_in_first_input(choice, path, value);
  } else if (!inputs.children.empty()) {
    assign(inputs.children.front(), path, value);
  }
}

void assign(Field& node, KeyPath path, const Field& value) {
  if (path.empty()) {
    std::string key = std::move(node.key);
    node = value;
    node.key = std::move(key);
    return;
  }
  if (node.kind == Field::Kind::sweep) {
    for (Field& choice : node.children) assign(choice, path, value);
    return;
  }
  if (node.kind == Field::Kind::null) node.kind = Field::Kind::object;
  if (node.kind != Field::Kind::object) {
    value.fail("the spec has " + node.shown() + " there, with no keys; set the whole value");
  }
  const std::string& key = path.front();
  Field* inputs = find_member(node, "inputs", true);
  if (inputs && !inputs->children.empty() &&
      (key == "image" || key == "sampler" || key == "data")) {
    return assign_in_first_input(*inputs, path, value);
  }
  if (key == "extent") {
    std::erase_if(node.children, [](const Field& side) {
      return side.key == "width" || side.key == "height" || side.key == "depth";
    });
  }
  Field* member = find_member(node, key, true);
  if (member == nullptr) member = find_member(node, key, false);
  if (member == nullptr)
    member = &node.children.emplace_back(Field{.key = key, .place = value.place});
  assign(*member, path.subspan(1), value);
}

/// Writes the value as a spec of one key, so that it gets the checks and spellings of any other.
void apply_override(Field& spec, const std::string& key, Field value) {
  const auto place = value.place;
  const std::vector<Field> steps = Field{Field::Kind::text, 0, key, "", {}, place}.parts(".");
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    value.key = step->content;
    Field outer{.kind = Field::Kind::object, .place = place};
    outer.children.push_back(std::move(value));
    value = std::move(outer);
  }
  mark_sweeps(value);
  normalise_keys(value);
  std::vector<std::string> path;
  const Field* inner = &value;
  while (path.size() < steps.size() && inner->kind == Field::Kind::object) {
    if (inner->children.empty()) return;  // A description.
    inner = &inner->children.front();
    path.push_back(inner->key);
  }
  assign(spec, path, *inner);
}

}  // namespace

std::vector<std::shared_ptr<Origin>> apply_overrides(Field& spec,
                                                     const std::vector<Override>& overrides) {
  std::vector<std::shared_ptr<Origin>> origins;
  Field level_files{Field::Kind::list};
  for (const Override& given : overrides) {
    origins.push_back(std::make_shared<Origin>(Origin{
        .name = given.flag.empty() ? "override" : given.flag, .folder = ".", .is_flag = true}));
    Field value = override_value(given, origins.back());
    if (given.flag == "--data") {
      level_files.place = value.place;
      level_files.children.push_back(value);
      value = level_files;
    }
    apply_override(spec, given.key, std::move(value));
  }
  return origins;
}

}  // namespace textune
