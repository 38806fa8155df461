#pragma once

#include "model/device_info.hpp"
#include "spec/setting.hpp"
#include "spec/spec_files.hpp"

// Fills in an input, leniently: a constraint may yet rule out a combination that makes no sense.
namespace textune {

/// All but the levels and the sampler, and a default extent. `pattern` may be null, and so may
/// `files`, where none is to be opened. Returns whether the extent is known.
bool outline_image(const Settings& given, const PatternKind* pattern, SpecFiles* files,
                   Input& input);

Sampler outline_sampler(const Settings& given, ImageType type);

/// The sides that `extent`, `width`, `height` and `depth` give; 0 for the others.
Extent given_sides(const Settings& given);

}  // namespace textune
