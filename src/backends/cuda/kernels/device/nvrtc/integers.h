// This stands for <stdint.h> and <limits.h> under NVRTC.
#ifndef TEXTUNE_NVRTC_INTEGERS_H
#define TEXTUNE_NVRTC_INTEGERS_H

// The types are those that the toolkit's <cuda/std/cstdint> chooses, so that a file may have both.
#define TEXTUNE_INTEGERS(name, Type) \
  typedef signed Type name;          \
  typedef unsigned Type u##name;     \
  namespace std {                    \
  using ::name;                      \
  using ::u##name;                   \
  }
TEXTUNE_INTEGERS(int8_t, char)
TEXTUNE_INTEGERS(int16_t, short)
TEXTUNE_INTEGERS(int32_t, int)
TEXTUNE_INTEGERS(int64_t, long long)
TEXTUNE_INTEGERS(intptr_t, long long)
TEXTUNE_INTEGERS(intmax_t, long long)
#undef TEXTUNE_INTEGERS

#define CHAR_BIT 8
#define SCHAR_MAX 127
#define SCHAR_MIN (-SCHAR_MAX - 1)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-SHRT_MAX - 1)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define LONG_MAX 9223372036854775807L
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MAX 9223372036854775807LL
#define LLONG_MIN (-LLONG_MAX - 1)
#define ULLONG_MAX 18446744073709551615ULL
#define INT8_MAX 127
#define INT8_MIN (-INT8_MAX - 1)
#define UINT8_MAX 255
#define INT16_MAX 32767
#define INT16_MIN (-INT16_MAX - 1)
#define UINT16_MAX 65535
#define INT32_MAX 2147483647
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX 4294967295U
#define INT64_MAX 9223372036854775807LL
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 18446744073709551615ULL
#define SIZE_MAX ULONG_MAX
#define INT32_C(value) value
#define UINT32_C(value) value##U
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL

#endif
