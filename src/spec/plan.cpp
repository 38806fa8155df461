#include "spec/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "spec/kernel_spec.hpp"
#include "spec/sweeps.hpp"
#include "spec/values.hpp"

namespace textune {
namespace {

/// Past this many, values are read again for each combination, which is slower and needs no memory.
constexpr std::uint64_t max_kept_values = 50'000;

void add_field(Fingerprint& print, const Field& field) {
  print.add(field.kind, field.value, field.content, field.key, field.combinations,
            field.children.size());
  for (const Field& child : field.children) add_field(print, child);
}

/// Of the meaning where that is at hand, so that two spellings of a value agree.
std::uint64_t setting_fingerprint(const SettingValue& value, const Field& field) {
  Fingerprint print;
  std::visit(
      [&]<class Value>(const Value& held) {
        if constexpr (std::is_same_v<Value, Format>) {
          print.add(held.scalar, held.channels);
        } else if constexpr (std::is_same_v<Value, LayoutText>) {
          print.add(held.shortest);
          if (held.element_type) print.add(*held.element_type);
        } else if constexpr (std::is_same_v<Value, std::shared_ptr<const UserKernel>>) {
          print.add(to_json_text(*held));
        } else if constexpr (std::is_same_v<Value, std::vector<Constraint>>) {
          add_field(print, field);
        } else if constexpr (!std::is_same_v<Value, std::monostate>) {
          print.add(held);
        }
      },
      value);
  return print.value();
}

Setting read_setting(Key key, const Field& swept, std::uint64_t position) {
  Setting setting{key == "variant" ? swept : pick(swept, position)};
  if (setting.field.kind != Field::Kind::null) setting.value = read_value(key, setting.field);
  return setting;
}

/// The first key that a member holds decides where it stands among the axes.
Key leading_key(const Field& member, Section section) {
  const auto inner = subsection(section, member.key);
  if (!inner) return key_in(section, member.key);
  if (inner == Section::image) return "image.type";
  if (inner == Section::sampler) return "sampler.address";
  if (inner == Section::pattern) return "pattern.name";
  if (inner == Section::output) return "output.extent";
  return "inputs.name";
}

void refuse_unnamed_input(const Field& spec) {
  const Field* inputs = spec.find("inputs");
  for (const char* key : {"image", "sampler", "data"}) {
    if (inputs && spec.find(key)) {
      spec.find(key)->fail("stands beside \"inputs\"; move it into one of the inputs");
    }
  }
}

}  // namespace

Plan::Plan(Field spec) {
  count_combinations(spec);
  tree_ = add_section(spec, Section::spec, 0);
}

SweepTree Plan::add_section(Field& field, Section section, std::size_t input) {
  std::vector<SweepTree> parts;
  if (field.kind == Field::Kind::sweep) {
    fingerprint_.add(field.children.size());
    for (Field& choice : field.children) parts.push_back(add_section(choice, section, input));
    return SweepTree::chain(std::move(parts));
  }
  if (section == Section::inputs) return add_inputs(field);
  if (section == Section::spec) refuse_unnamed_input(field);
  // The order of keys in a JSON object means nothing, so it mustn't decide the order of problems.
  std::ranges::sort(field.children, [&](const Field& a, const Field& b) {
    return std::pair(leading_key(a, section), a.key) < std::pair(leading_key(b, section), b.key);
  });
  for (Field& member : field.children) {
    if (const auto inner = subsection(section, member.key)) {
      parts.push_back(add_section(member, *inner, input));
    } else {
      const Key key = key_in(section, member.key);
      parts.push_back(add_axis(key, input, std::move(member)));
    }
  }
  fingerprint_.add(section);
  return SweepTree::product(std::move(parts));
}

SweepTree Plan::add_inputs(Field& field) {
  std::vector<SweepTree> parts;
  for (std::size_t i = 0; i < field.children.size(); ++i) {
    Field& input = field.children[i];
    parts.push_back(
        add_axis("inputs.name", i, {Field::Kind::text, 0, input.key, "", {}, input.place}));
    parts.push_back(add_section(input, Section::input, i));
  }
  return SweepTree::product(std::move(parts));
}

SweepTree Plan::add_axis(Key key, std::size_t input, Field field) {
  // A problem has all of its variants at once.
  const std::uint64_t count = key == "variant" ? 1 : field.combinations;
  Axis axis{key, input, std::move(field)};
  fingerprint_.add(key.index(), input, count, key == "pattern.*" ? axis.field.key : "");
  if (may_keep(axis)) {
    for (std::uint64_t i = 0; i < count; ++i) {
      Setting& setting = axis.settings.emplace_back(read_setting(key, axis.field, i));
      setting.fingerprint = setting_fingerprint(setting.value, setting.field);
      setting.field.children = std::vector<Field>();
      fingerprint_.add(setting.fingerprint);
      warn_of_clamping(key, setting);
    }
    axis.field = {};
  } else {
    add_field(fingerprint_, axis.field);
  }
  axes_.push_back(std::move(axis));
  return SweepTree::axis(axes_.size() - 1, count);
}

bool Plan::may_keep(const Axis& axis) {
  const std::uint64_t values = axis.field.combinations;
  if (values == 1) return true;
  // These need their fingerprints, name files for the hash, or are too slow to read again.
  const bool of_files = axis.key == "pattern.*" && !axis.field.children.empty() &&
                        axis.field.children.front().kind == Field::Kind::text;
  const bool must = of_files || axis.key == "data" || axis.key == "kernel" ||
                    axis.key == "variant" || axis.key == "baseline" ||
                    axis.key == "sampler.trilinear_optimisation" || axis.key == "constraints";
  const std::uint64_t limit = must ? 3 * max_kept_values : max_kept_values;
  if (saturating_sum(kept_, values) <= limit) {
    kept_ += values;
    return true;
  }
  if (must) axis.field.fail(fmt::format("{} values are too many; sweep fewer", values));
  return false;
}

void Plan::warn_of_clamping(Key key, const Setting& setting) {
  constexpr std::size_t max_warnings = 10;
  const auto warning = clamping_warning(key, setting.field);
  if (!warning || warnings_.size() == max_warnings) return;
  if (std::ranges::count(warnings_, *warning) == 0) warnings_.push_back(*warning);
}

bool Plan::has(Key key) const { return std::ranges::count(axes_, key, &Axis::key) > 0; }

void Plan::fill(std::uint64_t index, Draft& draft) const {
  draft.inputs.assign(1, Settings{});
  draft.parameters.clear();
  draft.owned.clear();
  tree_.visit(index, [&](std::size_t id, std::uint64_t position) {
    const Axis& axis = axes_[id];
    const Setting& setting =
        axis.settings.empty()
            ? draft.owned.emplace_front(read_setting(axis.key, axis.field, position))
            : axis.settings[position];
    if (std::holds_alternative<std::monostate>(setting.value)) return;
    if (axis.key == "pattern.*") return draft.parameters.push_back(&setting);
    if (draft.inputs.size() <= axis.input) draft.inputs.resize(axis.input + 1);
    draft.inputs[axis.input].by_key[axis.key.index()] = &setting;
  });
}

}  // namespace textune
