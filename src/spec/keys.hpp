#pragma once

#include <optional>
#include <string_view>

#include "space/setting_key.hpp"
#include "spec/field.hpp"

namespace textune {

/// The section that a member opens, if it does.
std::optional<Section> subsection(Section section, std::string_view name);
/// The key of any other member that `normalise_keys` has let through.
Key key_in(Section section, std::string_view name);

/// Gives each key its usual spelling, and refuses those that are unknown or there twice. A bare
/// pattern name becomes an object, and so does a list of inputs. Descriptions are dropped.
void normalise_keys(Field& field, Section section = Section::spec);

}  // namespace textune
