// The Vulkan fetches for each kind of texture. `q` is a Lookup. A texture is an image that is
// combined with its sampler, a texel buffer, or a storage image.

#if TEXTURE_TYPE == TYPE_1D
#define SAMPLED_IMAGE Sampler1D
#define POSITION(q) q.x
#define GRADIENT(d) d[0]
#define STORAGE_IMAGE RWTexture1D
#define CELL(x, y, slice) x
#elif TEXTURE_TYPE == TYPE_1D_ARRAY
#define SAMPLED_IMAGE Sampler1DArray
#define POSITION(q) float2(q.x, (float)q.layer)
#define GRADIENT(d) d[0]
#define STORAGE_IMAGE RWTexture1DArray
#define CELL(x, y, slice) int2(x, slice)
#elif TEXTURE_TYPE == TYPE_2D
#define SAMPLED_IMAGE Sampler2D
#define POSITION(q) float2(q.x, q.y)
#define GRADIENT(d) float2(d[0], d[1])
#define STORAGE_IMAGE RWTexture2D
#define CELL(x, y, slice) int2(x, y)
#elif TEXTURE_TYPE == TYPE_2D_ARRAY
#define SAMPLED_IMAGE Sampler2DArray
#define POSITION(q) float3(q.x, q.y, (float)q.layer)
#define GRADIENT(d) float2(d[0], d[1])
#define STORAGE_IMAGE RWTexture2DArray
#define CELL(x, y, slice) int3(x, y, slice)
#elif TEXTURE_TYPE == TYPE_3D
#define SAMPLED_IMAGE Sampler3D
#define POSITION(q) float3(q.x, q.y, q.z)
#define GRADIENT(d) float3(d[0], d[1], d[2])
#define STORAGE_IMAGE RWTexture3D
#define CELL(x, y, slice) int3(x, y, slice)
#elif TEXTURE_TYPE == TYPE_CUBE
#define SAMPLED_IMAGE SamplerCube
#define POSITION(q) float3(q.x, q.y, q.z)
#define GRADIENT(d) float3(d[0], d[1], d[2])
#elif TEXTURE_TYPE == TYPE_CUBE_ARRAY
#define SAMPLED_IMAGE SamplerCubeArray
#define POSITION(q) float4(q.x, q.y, q.z, (float)q.layer)
#define GRADIENT(d) float3(d[0], d[1], d[2])
#endif

// A compute shader always names its level, and the sampler adds its bias to that. So a plain fetch
// names a level below any bias, which the sampler then clamps to 0.
#define FETCH(t, q) t.SampleLevel(POSITION(q), HARDWARE_LEVELS ? -32.0f : 0.0f)
#define FETCH_LOD(t, q) t.SampleLevel(POSITION(q), q.lod)
#define SAMPLE_GRAD(t, q) t.SampleGrad(POSITION(q), GRADIENT(q.g.dx), GRADIENT(q.g.dy))
#define FETCH_ELEMENT(t, i) t.Load(i)
#define GATHER(t, x, y, lane)                  \
  ((lane) == 0   ? t.GatherRed(float2(x, y))   \
   : (lane) == 1 ? t.GatherGreen(float2(x, y)) \
   : (lane) == 2 ? t.GatherBlue(float2(x, y))  \
                 : t.GatherAlpha(float2(x, y)))

// A storage image holds each Unit as unsigned integers of the Unit's size.
#if IN_UNIT_BYTES == 1
#define STORAGE_FORMAT "r8ui"
#define FIRST_WORDS(words) words.x
#elif IN_UNIT_BYTES == 2
#define STORAGE_FORMAT "r16ui"
#define FIRST_WORDS(words) words.x
#elif IN_UNIT_BYTES == 4
#define STORAGE_FORMAT "r32ui"
#define FIRST_WORDS(words) words.x
#elif IN_UNIT_BYTES == 8
#define STORAGE_FORMAT "rg32ui"
#define FIRST_WORDS(words) words.xy
#else
#define STORAGE_FORMAT "rgba32ui"
#define FIRST_WORDS(words) words
#endif
#define READ_SURFACE(t, x_bytes, y, slice) \
  (Unit) FIRST_WORDS(t.Load(CELL((int)((u32)(x_bytes) / IN_UNIT_BYTES), y, slice)))

#if TEXTURE_TYPE == TYPE_1D_BUFFER
#define TEXTURE(t) Buffer<Lanes> t
#elif SURFACE
#define TEXTURE(t) [format(STORAGE_FORMAT)] STORAGE_IMAGE<uint4> t
#else
#define TEXTURE(t) SAMPLED_IMAGE<Lanes> t
#endif
#define PASS_TEXTURE(t) t

#if HARDWARE_GRADIENTS && ANISOTROPY > 1
// Some drivers take a fetch's level from its gradients, but spread its anisotropic taps by how the
// coordinates of a quad's threads differ, as in a fragment shader. There the quad makes each of its
// four fetches together, with the other threads one gradient away from the one whose fetch it is.
FUNCTION Lanes anisotropic_fetch(TEXTURE(t), Lookup q) {
  if (!textune_fetches_in_quads) return SAMPLE_GRAD(t, q);
  const int own = textune_quad_corner();
  Lanes lanes = 0;
  UNROLL for (int corner = 0; corner < 4; ++corner) {
    const float right = (float)((own & 1) - (corner & 1)), down = (float)(own / 2 - corner / 2);
    Lookup turn = q;
    UNROLL for (int a = 0; a < 3; ++a) {
      turn.g.dx[a] = textune_from_corner(q.g.dx[a], corner);
      turn.g.dy[a] = textune_from_corner(q.g.dy[a], corner);
    }
    turn.x = textune_from_corner(q.x, corner) + right * turn.g.dx[0] + down * turn.g.dy[0];
    turn.y = textune_from_corner(q.y, corner) + right * turn.g.dx[1] + down * turn.g.dy[1];
    turn.z = textune_from_corner(q.z, corner) + right * turn.g.dx[2] + down * turn.g.dy[2];
    const Lanes fetched = SAMPLE_GRAD(t, turn);
    // SPIR-V 1.3 selects between vectors only by a vector of conditions.
    lanes = select(bool4(own == corner), fetched, lanes);
  }
  return lanes;
}
#define FETCH_GRAD anisotropic_fetch
#else
#define FETCH_GRAD SAMPLE_GRAD
#endif
