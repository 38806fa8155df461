// This stands for the C library's headers under NVRTC, which has printf, malloc, memcpy and assert
// built in.
#ifndef TEXTUNE_NVRTC_LIBRARY_H
#define TEXTUNE_NVRTC_LIBRARY_H

#ifndef NULL
#define NULL 0
#endif

typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

namespace std {
using ::abs;
using ::memcpy;
using ::memset;
using ::printf;
using ::ptrdiff_t;
using ::size_t;
}  // namespace std

#endif
