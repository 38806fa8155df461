#include <gmock/gmock.h>

#include "data/input_file.hpp"
#include "model/pattern.hpp"
#include "model/variant.hpp"
#include "spec/field.hpp"

namespace textune {
namespace {

/// The first form of one of the schema's definitions that has `part`.
const Field& schema_part(std::string_view definition, std::string_view part) {
  static const Field schema =
      parse_fields(read_text_file("schemas/spec.schema.json", max_spec_bytes),
                   std::make_shared<Origin>(Origin{"schema"}));
  for (const Field& form : schema.require("$defs").require(definition).require("anyOf").items()) {
    if (const Field* found = form.find(part)) return *found;
  }
  throw std::logic_error("the schema lacks it");
}

std::vector<std::string> schema_choices(std::string_view definition) {
  std::vector<std::string> choices;
  for (const Field& choice : schema_part(definition, "enum").items())
    choices.push_back(choice.text());
  return choices;
}

TEST(SpecSchema, HasEveryPatternAndParameter) {
  std::vector<std::string> patterns;
  std::set<std::string> parameters{"name"};
  for (const PatternKind& pattern : pattern_kinds()) {
    patterns.push_back(pattern.name);
    for (const PatternParameter& parameter : pattern.parameters) {
      parameters.insert(parameter.name);
      if (parameter.choices.empty()) continue;
      EXPECT_EQ(schema_choices(parameter.name), parameter.choices);
    }
  }
  EXPECT_EQ(schema_choices("pattern_name"), patterns);
  std::set<std::string> listed;
  for (const Field& each : schema_part("pattern", "properties").members()) listed.insert(each.key);
  EXPECT_EQ(listed, parameters);
}

TEST(SpecSchema, HasEveryChoice) {
  const auto expect = [](std::string_view definition, auto choice) {
    EXPECT_THAT(schema_choices(definition), testing::ElementsAreArray(names_of(choice)));
  };
  expect("type", ImageType{});
  expect("address", Address{});
  expect("filter", Filter{});
  expect("storage", Storage{});
  expect("fetch", Fetch{});
  expect("layout", Layout{});
  expect("packing", Packing{});
  expect("narrow", Narrowing{});
  expect("level_choice", LevelChoice{});
  EXPECT_THAT(schema_choices("format"), testing::IsSupersetOf(names_of(Scalar{})));
}

}  // namespace
}  // namespace textune
