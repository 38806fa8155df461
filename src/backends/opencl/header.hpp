#pragma once

#include "backends/opencl/backend.hpp"
#include "emit/emission.hpp"

// The parts of a header for OpenCL, which header.cpp puts together.
namespace textune::opencl {

/// One input's sampler under its `scope_of`, for the variant that is compiled.
std::string sampler_of(const Emission& emission, const EmittedVariant& variant, std::size_t input);

// The rest is for a kernel that is taken as written.

/// The private copy of the kernel whose reads go to the variant's samplers.
std::string kernel_copy(const Emission& emission, const EmittedVariant& variant);
/// The user's options, less those that the copy's preprocessing has used up.
std::vector<std::string> options_of_copy(const UserKernel& kernel);
/// The copy for each variant, as a header holds them.
std::string kernel_copies(const Emission& emission);
/// The host function that builds that copy. It is empty for any other kernel, and for a pattern.
std::string kernel_creation(const Emission& emission);

}  // namespace textune::opencl
