#pragma once

#include "model/problem.hpp"
#include "model/variant.hpp"
#include "run/array_view.hpp"

// The arguments of a user's kernel, as a call gives them.
namespace textune {

/// Checks the buffers of `problem`'s kernel at its sizes. One that the call gives takes the array's
/// count, and loses the spec's contents. Throws InputError.
void fit_arguments(const Problem& tuned, const Call& call, Problem& problem);

/// Has each scalar that the call gives take its value from the variant's parameters, so that a new
/// value needs no new expression.
Problem with_given_scalars(Problem problem, const Call& call);
/// Sets those parameters. Throws InputError.
void take_scalars(const Problem& problem, const Call& call, Variant& variant);

}  // namespace textune
