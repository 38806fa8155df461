// Precedes the user's OpenCL source.

// Lets a buffer of four floats an element be a float* or a float4*.
#define ANY_POINTER(pointer) ((GLOBAL void*)(pointer))
