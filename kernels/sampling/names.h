// The values that the generated defines take.

#define WRAP 0
#define CLAMP 1
#define MIRROR 2
#define BORDER 3
#define MIRROR101 4
#define BY_HARDWARE 5

#define POINT 0
#define LINEAR 1
#define CUBIC 2
#define CATMULL_ROM 3

#define UNSIGNED 0
#define SIGNED 1
#define UNORM 2
#define SNORM 3
#define SRGB 4
#define FLOATING 5

#define CHANNEL_CODES 0
#define SMALL_FLOATS 1
#define SHARED_EXPONENT 2
#define BC1 3
#define BC2 4
#define BC3 5
#define BC4 6
#define BC5 7
#define BC6H 8
#define BC7 9

#define TYPE_1D 0
#define TYPE_1D_BUFFER 1
#define TYPE_1D_ARRAY 2
#define TYPE_2D 3
#define TYPE_2D_ARRAY 4
#define TYPE_3D 5
#define TYPE_CUBE 6
#define TYPE_CUBE_ARRAY 7
