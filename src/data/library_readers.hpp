#pragma once

#include "data/file_array.hpp"

// Some kinds of file are read through large libraries. Their readers lie in a module of their own,
// src/readers, which is loaded only for such a file, so that the program starts without them.
namespace textune {

/// The module exports each reader as `textune_read_NAME`, in C's naming.
using LibraryReader = void(const std::filesystem::path& file, ReadPart part, FileArray& array);

/// `library` names what the build must have found for that reader. Throws InputError.
FileArray read_by_library(std::string_view name, std::string_view library,
                          const std::filesystem::path& file, ReadPart part);

}  // namespace textune
