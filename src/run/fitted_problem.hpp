#pragma once

#include "model/problem.hpp"
#include "run/array_view.hpp"

// A tuned problem at the sizes of other data. What it computes stays as it was tuned.
namespace textune {

/// How many bytes before the array's memory a buffer over it starts. A plan takes every buffer to
/// be aligned for a texture, so an array in device memory is seen from such an address.
std::int64_t lead_bytes(const ArrayView& array);

/// The input with the sizes and strides of its array among `arrays`. Throws InputError.
Input fitted_input(const Input& tuned, const NamedArrays& arrays);

/// `call` must hold every image that the problem reads. Throws InputError.
Problem fitted_problem(const Problem& tuned, const Call& call);

/// The shape of an array that holds the output's box, with no axis for a single channel. It has the
/// axes that it had in tuning, even where their length is now 1.
ArraySides output_shape(const Problem& tuned, const Extent& box, Format format);

}  // namespace textune
