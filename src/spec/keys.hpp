#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "spec/setting.hpp"

namespace textune {

/// An object whose keys are fixed; `inputs` holds an `input` under each name.
enum class Section { spec, inputs, input, image, sampler, pattern, output };

struct KeyRow {
  Key key;
  Section section;
  std::string_view name;
  SettingValue (*read)(const Field&);
  std::string_view aliases;  ///< What other APIs call it, separated by spaces.
};

/// The section that a member opens, if it does.
std::optional<Section> subsection(Section section, std::string_view name);
/// The row of any other member that `normalise_keys` has let through.
const KeyRow& key_row(Section section, std::string_view name);
const KeyRow& key_row(Key key);
std::string key_path(Key key);  ///< "image.extent"

/// Gives each key its usual spelling, and refuses those that are unknown or there twice. A bare
/// pattern name becomes an object, and so does a list of inputs. Descriptions are dropped.
void normalise_keys(Field& field, Section section = Section::spec);

}  // namespace textune
