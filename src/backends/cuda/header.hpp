#pragma once

#include "backends/cuda/backend.hpp"
#include "emit/emission.hpp"

// The parts of a header for the CUDA runtime, which header.cpp puts together.
namespace textune::cuda {

/// One input's sampling calls, which branch on the variant that the view names.
std::string sampling_calls_of(const Emission& emission, std::size_t input);
/// The condition on `view` under which a variant serves an input's calls.
std::string variant_test(const Emission& emission, std::size_t number, std::size_t input);
/// Assignments that fill `m.texture` with the runtime's forms of the driver's descriptors.
std::string runtime_settings(const EmittedVariant& variant, std::size_t input);

/// The code between lines that set aside the macros which could break it or that it defines, and
/// lines that bring them back.
std::string apart_from_macros(const std::string& code);
/// Declares those of the names in the user's kernel that need not be macros.
std::string kernel_declarations(const Emission& emission);
/// Defines the rest of those names, so that the kernel compiles after the header, unchanged.
std::string kernel_macros(const Emission& emission);

// The rest is for a kernel that is taken as written.

/// Defines `textune_texture`, which takes the place of a texture object's type.
std::string texture_type(const Emission& emission);
std::int64_t texture_bytes(const Emission& emission);
/// The code that serves CUDA's texture calls by the sampling calls.
std::string redirection(const Emission& emission);

struct DropIn {
  std::vector<Definition> macros;  ///< These hold until the closing include.
  std::string lasting_macros;
  std::string closing;  ///< One line of code for the closing include.
};
DropIn drop_in_of(const Emission& emission);

/// Code for after the kernel, which compiles only if the spec's arguments have the right sizes.
std::string size_checks(const Emission& emission, const std::string& entry);

}  // namespace textune::cuda
