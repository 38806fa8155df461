#pragma once

#include <map>
#include <string>

#include "source/kernel_file.hpp"

namespace textune {

/// The spec's textures and samplers, by the paths that the source has for them, such as "view.tex".
/// The elements of an array share one path.
using ArgumentsByPath = std::multimap<std::string, KernelArgument*>;

/// Holds the spec's arguments against the entry's parameters and the file's constants, and throws
/// InputError for the first that can't be right. It fills in the alignments and the sizes of
/// constant arrays that the source gives and the spec leaves out.
ArgumentsByPath match_arguments(const KernelFile& file, const OutlinedFunction& entry,
                                UserKernel& kernel);

}  // namespace textune
