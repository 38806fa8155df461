#pragma once

#include "model/device_info.hpp"
#include "spec/setting.hpp"
#include "spec/spec_files.hpp"

// These fill in an input from a spec's settings. They refuse little, since a constraint may yet
// rule out a combination that makes no sense.
namespace textune {

/// Fills in all but the mip levels, the sampler and a default extent, and returns whether the
/// extent is known. `pattern` may be null, and a null `files` means that no file is opened.
/// `type_read` is the type that a user's kernel reads, where its source says so.
bool outline_image(const Settings& given, const PatternKind* pattern,
                   std::optional<ImageType> type_read, SpecFiles* files, Input& input);

Sampler outline_sampler(const Settings& given, ImageType type);

/// The sides that the keys `extent`, `width`, `height` and `depth` give. Any other side is 0.
Extent given_sides(const Settings& given);

}  // namespace textune
