#include "spec/kernel_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "data/input_file.hpp"
#include "data/user_source.hpp"
#include "model/error.hpp"
#include "source/kernel_reading.hpp"
#include "space/kernel_launch.hpp"
#include "spec/kernel_arguments_spec.hpp"
#include "spec/values.hpp"

namespace textune {
namespace {

/// A function's name, with its namespace and template arguments if it has them.
std::string read_entry(const Field& field) {
  const std::string& text = field.text();
  const auto allowed = [](unsigned char letter) {
    return std::isalnum(letter) ||
           std::string_view("_:<>, -").find(static_cast<char>(letter)) != std::string::npos;
  };
  if (!text.empty() && (std::isalpha(static_cast<unsigned char>(text[0])) || text[0] == '_') &&
      std::ranges::all_of(text, allowed)) {
    return text;
  }
  field.fail(fmt::format("{} is no function's name; write one such as blur or blur<float, TILE>",
                         field.shown()));
}

std::vector<std::string> read_compiler_options(const Field& field) {
  std::vector<std::string> options;
  for (const Field& item : field.items()) {
    const std::string& text = item.text();
    if (!text.starts_with('-') || text.size() < 3 ||
        text.find_first_of("\r\n") != std::string::npos) {
      item.fail(fmt::format("{} is no whole option; write each as one text, such as -DN=4 or -Iinc",
                            item.shown()));
    }
    Field folder = item;
    folder.content = text.substr(std::min(text.find_first_not_of(' ', 2), text.size()));
    options.push_back(text.starts_with("-I") ? "-I" + folder.file() : text);
  }
  return options;
}

/// Beside a fraction, 1 must reach the kernel as 1.0, or 1 / X would be an integer division.
void spell_numbers_alike(std::vector<ParameterValue>& values) {
  const auto is_fraction = [](const ParameterValue& value) {
    return value.number() && !value.is_integer() && !value.is_boolean();
  };
  if (std::ranges::none_of(values, is_fraction)) return;
  for (ParameterValue& value : values) value.text += value.is_integer() ? ".0" : "";
}

void read_kernel_parameters(const Field& field, UserKernel& kernel) {
  constexpr double most_combinations = 10'000;
  double combinations = 1;
  for (const Field& parameter : field.members()) {
    const Field key{.kind = Field::Kind::text, .content = parameter.key, .place = parameter.place};
    if (is_launch_quantity(key.identifier())) {
      parameter.fail("textune has a quantity of this name; rename the parameter");
    }
    std::vector<ParameterValue>& values = kernel.parameters[parameter.key];
    combinations *= static_cast<double>(parameter.items().size());
    if (combinations > most_combinations) {
      field.fail(
          fmt::format("they make over {} combinations; try fewer values", most_combinations));
    }
    for (const Field& item : parameter.items()) {
      const ParameterValue value = read_parameter_value(item);
      if (std::ranges::find(values, value) == values.end()) values.push_back(value);
    }
    if (values.empty()) parameter.fail("the list is empty; give the values to try");
    spell_numbers_alike(values);
  }
}

std::array<std::string, 3> read_threads(const Field& field) {
  const auto items = field.items();
  if (items.empty() || items.size() > 3) {
    field.fail(fmt::format(R"({} axes; give 1 to 3, such as ["width", "height"])", items.size()));
  }
  std::array<std::string, 3> threads{"1", "1", "1"};
  std::ranges::transform(items, threads.begin(), read_launch_expression);
  return threads;
}

std::vector<std::array<int, 3>> read_blocks(const Field& field) {
  const auto items = field.items();
  const auto is_number = [](const Field& item) { return item.kind == Field::Kind::number; };
  if (items.size() > 1 && std::ranges::all_of(items, is_number)) {
    field.fail("this could be one shape or several; write [[16, 16]] or [[128], [256]]");
  }
  std::vector<std::array<int, 3>> blocks;
  for (const Field& item : items) {
    const std::array<int, 3> block = read_block(item);
    if (std::ranges::find(blocks, block) == blocks.end()) blocks.push_back(block);
  }
  return blocks;
}

Tolerance read_tolerance(const Field& field) {
  field.allow_keys({"absolute", "relative", "rms", "outliers"});
  Tolerance tolerance;
  if (const Field* given = field.find("absolute")) tolerance.absolute = given->number(0);
  if (const Field* given = field.find("relative")) tolerance.relative = given->number(0);
  if (const Field* given = field.find("rms")) tolerance.rms = given->number(0);
  if (const Field* given = field.find("outliers")) tolerance.outliers = given->number(0, 1);
  return tolerance;
}

void check_entry_is_named(const Field& field, const UserKernel& kernel, const std::string& source) {
  const std::string name = kernel.entry.substr(0, kernel.entry.find_first_of(":< "));
  // The last two could define it out of sight.
  for (const std::string& sign : {name, std::string("include"), std::string("##")}) {
    if (source.find(sign) != std::string::npos) return;
  }
  field.fail(fmt::format("{} has no {}; give the name of its kernel", kernel.file, name));
}

}  // namespace

ParameterValue read_parameter_value(const Field& field) {
  if (field.kind == Field::Kind::boolean) return {field.boolean() ? "true" : "false"};
  if (field.kind == Field::Kind::text && !ParameterValue{field.content}.number()) {
    // A word goes into generated code and into case ids.
    const auto allowed = [](unsigned char letter) {
      return (letter < 128 && std::isalnum(letter) != 0) ||
             std::string_view("_ .:+-").find(static_cast<char>(letter)) != std::string::npos;
    };
    if (!field.content.empty() && std::ranges::all_of(field.content, allowed))
      return {field.content};
    field.fail(
        fmt::format("{} can't be a macro's value; give a number, true, false, or a word "
                    "such as float",
                    field.shown()));
  }
  if (ParameterValue{field.content}.is_boolean()) return {field.content};
  const double number = field.number(-1e308, 1e308);
  if (number != std::floor(number) || std::abs(number) > 0x1p63) return {fmt::format("{}", number)};
  return {std::to_string(field.integer(-Field::unbounded))};
}

UserKernel read_kernel(const Field& field) {
  field.allow_keys({"file", "entry", "options", "arguments", "parameters", "threads", "blocks",
                    "constraints", "tolerance", "shared_bytes", "language"});
  UserKernel kernel{.file = field.require("file").file(),
                    .entry = read_entry(field.require("entry")),
                    .arguments = read_arguments(field.require("arguments"))};
  if (const Field* given = field.find("options")) kernel.options = read_compiler_options(*given);
  if (const Field* given = field.find("parameters")) read_kernel_parameters(*given, kernel);
  if (const Field* given = field.find("threads")) kernel.threads = read_threads(*given);
  if (const Field* given = field.find("shared_bytes"))
    kernel.shared_bytes = read_launch_expression(*given);
  if (const Field* given = field.find("language")) kernel.language = given->identifier();
  if (const Field* given = field.find("blocks")) kernel.blocks = read_blocks(*given);
  if (const Field* given = field.find("tolerance")) kernel.tolerance = read_tolerance(*given);
  if (const Field* given = field.find("constraints")) {
    for (const Field& item : given->items()) {
      kernel.constraints.push_back(read_launch_expression(item));
    }
  }
  if (Origin& origin = *field.place->origin; origin.files_must_exist) {
    UserSource source = load_user_source(kernel);
    with_error_prefix(origin.name, [&] { complete_from_source(kernel); });
    if (!kernel.as_written()) check_entry_is_named(field.require("entry"), kernel, source.text);
    // An edit to an included file must change the spec's hash too, or a journal would outlive it.
    origin.files.merge(source.files);
  }
  return kernel;
}

}  // namespace textune
