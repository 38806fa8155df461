#pragma once

namespace textune {

/// Throws InputError where a folder that compilers write to has no room. A compiler then fails or
/// crashes through no fault of the kernel's, and the journal must not keep that as its result.
void require_scratch_space();

}  // namespace textune
