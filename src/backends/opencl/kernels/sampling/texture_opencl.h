// The OpenCL reads for each kind of image. `q` is a Lookup. A texture is an image and a sampler.

#if FLOAT_LANES
#define READ_IMAGE read_imagef
#elif SIGNED_LANES
#define READ_IMAGE(...) as_uint4(read_imagei(__VA_ARGS__))
#else
#define READ_IMAGE read_imageui
#endif

// OpenCL leaves a read at NaN or infinity undefined.
FUNCTION float finite(float x) { return fminf(fmaxf(x, -16384.0f * 1024.0f), 16384.0f * 1024.0f); }

#if TEXTURE_TYPE == TYPE_1D_BUFFER
#define IMAGE_TYPE image1d_buffer_t
#define FETCH_ELEMENT(t, i) READ_IMAGE(t, i)
#elif TEXTURE_TYPE == TYPE_1D
#define IMAGE_TYPE image1d_t
#define POSITION(q) finite(q.x)
#elif TEXTURE_TYPE == TYPE_1D_ARRAY
#define IMAGE_TYPE image1d_array_t
#define POSITION(q) (float2)(finite(q.x), (float)q.layer)
#elif TEXTURE_TYPE == TYPE_2D
#define IMAGE_TYPE image2d_t
#define POSITION(q) (float2)(finite(q.x), finite(q.y))
#elif TEXTURE_TYPE == TYPE_2D_ARRAY
#define IMAGE_TYPE image2d_array_t
#define POSITION(q) (float4)(finite(q.x), finite(q.y), (float)q.layer, 0.0f)
#else
#define IMAGE_TYPE image3d_t
#define POSITION(q) (float4)(finite(q.x), finite(q.y), finite(q.z), 0.0f)
#endif

#define SAMPLER_OF(t) t##_sampler
#define FETCH(t, q) READ_IMAGE(t, SAMPLER_OF(t), POSITION(q))
#define TEXTURE(t) __read_only IMAGE_TYPE t, sampler_t SAMPLER_OF(t)
#define PASS_TEXTURE(t) t, SAMPLER_OF(t)
