#pragma once

#include "stand_in/shim/interface.h"

// A block's threads run one at a time, each until it ends or has to wait for others.
namespace stand_in {

/// Returns false if the threads that are left all wait for one another.
bool run_threads(const Kernel& kernel, void** parameters);

/// These two are what a running thread waits with. `Machine` describes them.
int wait_for_block(bool predicate);
unsigned wait_for_warp(unsigned mask, unsigned long long value, unsigned long long* lanes);

Index unflatten(unsigned long long index, Index size);

}  // namespace stand_in
