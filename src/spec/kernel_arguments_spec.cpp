#include "spec/kernel_arguments_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "model/error.hpp"
#include "space/expression.hpp"
#include "spec/values.hpp"

namespace textune {
namespace {

constexpr auto argument_keys = std::to_array<std::string_view>(
    {"name", "kind", "type", "value", "count", "data", "values", "expected", "members", "align",
     "input", "gathers", "extent", "layered"});

/// Refuses every key but the name, the kind, the alignment and `keys`.
void keep_to_keys(const Field& field, std::string_view what,
                  std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : argument_keys) {
    const Field* given = field.find(key);
    if (given == nullptr || key == "name" || key == "kind" || key == "align" ||
        std::ranges::count(keys, key) > 0)
      continue;
    given->fail(fmt::format("{} has no {}; remove it, or change the kind", what, key));
  }
}

template <class Take>
void for_each_nested(const Field& field, const Take& take) {
  if (field.kind != Field::Kind::list) return take(field);
  for (const Field& item : field.items()) for_each_nested(item, take);
}

Format read_argument_type(const Field& field) {
  const Field& type = field.require("type");
  if (type.kind == Field::Kind::text && type.content == "bool") return {Scalar::u8};
  const Format format = std::get<Format>(read_format(type));
  if (traits(format.scalar).is_encoded())
    type.fail(fmt::format("only an image can be {}; give its words as u32", to_string(format)));
  return format;
}

void read_contents(const Field& field, KernelArgument& argument) {
  argument.format = read_argument_type(field);
  if (const Field* count = field.find("count")) argument.count = read_launch_expression(*count);
  if (const Field* data = field.find("data")) argument.data = data->file();
  if (const Field* expected = field.find("expected")) argument.expected = expected->file();
  if (const Field* values = field.find("values")) {
    for_each_nested(
        *values, [&](const Field& item) { argument.values.push_back(item.number(-1e308, 1e308)); });
    if (argument.values.empty()) values->fail("the list is empty; give numbers, or leave it out");
    if (!argument.data.empty()) values->fail("data is given too; keep one of them");
  }
}

void read_surface(const Field& field, KernelArgument& argument) {
  read_contents(field, argument);
  const Format format = argument.format;
  if (format.channels == 3 || format.channels > 4 || format.scalar == Scalar::f64) {
    field.require("type").fail(fmt::format(
        "no surface holds {}; use 1, 2 or 4 channels of at most 32 bits", to_string(format)));
  }
  if (const Field* layered = field.find("layered")) argument.layered = layered->boolean();
  if (const Field* extent = field.find("extent")) {
    for (const Field& side : extent->items())
      argument.extent.push_back(read_launch_expression(side));
    if (argument.extent.empty() || argument.extent.size() > 3)
      extent->fail(R"(give 1 to 3 sides, such as ["width", "height"])");
  }
  if (argument.layered && argument.extent.size() < 2)
    field.require("layered").fail("give an extent too, whose last side counts the layers");
}

void read_value(const Field& field, KernelArgument& argument) {
  const std::string& type = field.require("type").content;
  argument.is_long = type == "u64" || type == "i64" || type == "size_t";
  argument.format = !argument.is_long ? read_argument_type(field)
                                      : Format{type == "i64" ? Scalar::i32 : Scalar::u32};
  const Field& value = field.require("value");
  for_each_nested(
      value, [&](const Field& item) { argument.value.push_back(read_launch_expression(item)); });
  const Format format = argument.format;
  if (traits(format.scalar).normalized) {
    field.require("type").fail(fmt::format("{} can't be passed by value; use {}", to_string(format),
                                           to_string(as_integer_format(format))));
  }
  if (argument.value.size() == 1) argument.value.resize(format.channels, argument.value[0]);
  if (argument.value.empty() || argument.value.size() % format.channels != 0) {
    value.fail(fmt::format("{} numbers don't make whole elements of {}; give {} for each",
                           argument.value.size(), to_string(format), format.channels));
  }
}

ArgumentKind read_kind(const Field& field) {
  const bool is_scalar = field.find("value") != nullptr || field.find("members") != nullptr;
  if (is_scalar && field.find("kind") == nullptr) return ArgumentKind::scalar;
  return field.require("kind").choice<ArgumentKind>();
}

std::vector<KernelArgument> read_list(const Field& field, const KernelArgument* parent,
                                      bool in_constant);

void read_struct(const Field& field, KernelArgument& argument, bool in_constant) {
  if (argument.kind != ArgumentKind::scalar && argument.kind != ArgumentKind::constant) {
    field.require("members").fail(
        "only a struct that is passed by value, or is of kind constant, has members; give a buffer "
        "a type");
  }
  keep_to_keys(field, "a struct", {"members"});
  argument.members = read_list(field.require("members"), &argument,
                               in_constant || argument.kind == ArgumentKind::constant);
  if (argument.members.empty()) field.require("members").fail("the list is empty; give them all");
}

void read_by_kind(const Field& field, KernelArgument& argument) {
  const std::string what = fmt::format("an argument of kind {}", name_of(argument.kind));
  switch (argument.kind) {
    case ArgumentKind::scalar:
      keep_to_keys(field, what, {"type", "value"});
      return read_value(field, argument);
    case ArgumentKind::texture:
    case ArgumentKind::sampler:
      keep_to_keys(field, what, {"input", "gathers"});
      if (const Field* input = field.find("input")) argument.input = input->identifier();
      if (const Field* gathers = field.find("gathers")) argument.gathers = gathers->boolean();
      return;
    case ArgumentKind::surface:
      keep_to_keys(field, what, {"type", "extent", "layered", "data", "values", "expected"});
      return read_surface(field, argument);
    case ArgumentKind::local:
      keep_to_keys(field, what, {"type", "count"});
      std::ignore = field.require("count");
      break;
    case ArgumentKind::out:
      keep_to_keys(field, what, {"type", "count", "expected"});
      break;
    case ArgumentKind::inout:
      keep_to_keys(field, what, {"type", "count", "data", "values", "expected"});
      break;
    default:
      keep_to_keys(field, what, {"type", "count", "data", "values"});
  }
  read_contents(field, argument);
}

KernelArgument read_argument(const Field& field, const KernelArgument* parent, bool in_constant) {
  field.allow_keys(argument_keys);
  KernelArgument argument{.name = field.require("name").identifier(), .kind = read_kind(field)};
  if (parent != nullptr) {
    argument.name = parent->name + "." + argument.name;
    if (argument.kind == ArgumentKind::constant || argument.kind == ArgumentKind::sampler ||
        argument.kind == ArgumentKind::local) {
      field.fail(fmt::format("a struct has no member of kind {}; give an array as a list in value",
                             name_of(argument.kind)));
    }
  }
  if (in_constant && argument.kind == ArgumentKind::texture) {
    field.fail(
        "a handle that is read from device memory can't be redirected; pass it as a "
        "parameter, or in a struct that is one");
  }
  if (const Field* align = field.find("align")) {
    argument.align_bytes = static_cast<int>(align->integer(1, 256));
    if (!std::has_single_bit(static_cast<unsigned>(argument.align_bytes)))
      align->fail(fmt::format("{} is no power of two; give one such as 16", align->shown()));
  }
  if (field.find("members") != nullptr) {
    read_struct(field, argument, in_constant);
  } else {
    read_by_kind(field, argument);
  }
  return argument;
}

std::vector<KernelArgument> read_list(const Field& field, const KernelArgument* parent,
                                      bool in_constant) {
  std::vector<KernelArgument> arguments;
  for (const Field& item : field.items()) {
    KernelArgument argument = read_argument(item, parent, in_constant);
    if (std::ranges::find(arguments, argument.name, &KernelArgument::name) != arguments.end()) {
      item.fail(fmt::format("{} is named twice; rename one", argument.name));
    }
    arguments.push_back(std::move(argument));
  }
  return arguments;
}

}  // namespace

std::string read_launch_expression(const Field& field) {
  if (field.kind == Field::Kind::number || field.kind == Field::Kind::boolean)
    return fmt::format("{}", field.value);
  const std::string& text = field.text();
  try {
    const Expression checked(text);
  } catch (const InputError& error) {
    field.fail(fmt::format("can't read {}: {}", field.shown(), error.what()));
  }
  return text;
}

std::vector<KernelArgument> read_arguments(const Field& field) {
  const UserKernel kernel{.arguments = read_list(field, nullptr, false)};
  if (std::ranges::none_of(kernel.leaves(), &KernelArgument::is_written)) {
    field.fail("none is written, so nothing could be checked; give one the kind out or inout");
  }
  return kernel.arguments;
}

}  // namespace textune
