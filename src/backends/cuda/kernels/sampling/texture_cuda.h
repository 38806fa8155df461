// The CUDA intrinsics for each kind of texture. `q` is a Lookup.

#define XY(d) make_float2(d[0], d[1])
#define XYZ(d) make_float4(d[0], d[1], d[2], 0.0f)

#if TEXTURE_TYPE == TYPE_1D_BUFFER
#define FETCH_ELEMENT(t, i) tex1Dfetch<Lanes>(t, i)
#elif TEXTURE_TYPE == TYPE_1D
#define FETCH(t, q) tex1D<Lanes>(t, q.x)
#define FETCH_LOD(t, q) tex1DLod<Lanes>(t, q.x, q.lod)
#define FETCH_GRAD(t, q) tex1DGrad<Lanes>(t, q.x, q.g.dx[0], q.g.dy[0])
#define READ_SURFACE(t, x_bytes, y, slice) surf1Dread<Unit>(t, x_bytes)
#elif TEXTURE_TYPE == TYPE_1D_ARRAY
#define FETCH(t, q) tex1DLayered<Lanes>(t, q.x, q.layer)
#define FETCH_LOD(t, q) tex1DLayeredLod<Lanes>(t, q.x, q.layer, q.lod)
#define FETCH_GRAD(t, q) tex1DLayeredGrad<Lanes>(t, q.x, q.layer, q.g.dx[0], q.g.dy[0])
#define READ_SURFACE(t, x_bytes, y, slice) surf1DLayeredread<Unit>(t, x_bytes, slice)
#elif TEXTURE_TYPE == TYPE_2D
#define FETCH(t, q) tex2D<Lanes>(t, q.x, q.y)
#define FETCH_LOD(t, q) tex2DLod<Lanes>(t, q.x, q.y, q.lod)
#define FETCH_GRAD(t, q) tex2DGrad<Lanes>(t, q.x, q.y, XY(q.g.dx), XY(q.g.dy))
#define GATHER(t, x, y, lane) tex2Dgather<Lanes>(t, x, y, lane)
#define READ_SURFACE(t, x_bytes, y, slice) surf2Dread<Unit>(t, x_bytes, y)
#elif TEXTURE_TYPE == TYPE_2D_ARRAY
#define FETCH(t, q) tex2DLayered<Lanes>(t, q.x, q.y, q.layer)
#define FETCH_LOD(t, q) tex2DLayeredLod<Lanes>(t, q.x, q.y, q.layer, q.lod)
#define FETCH_GRAD(t, q) tex2DLayeredGrad<Lanes>(t, q.x, q.y, q.layer, XY(q.g.dx), XY(q.g.dy))
#define READ_SURFACE(t, x_bytes, y, slice) surf2DLayeredread<Unit>(t, x_bytes, y, slice)
#elif TEXTURE_TYPE == TYPE_3D
#define FETCH(t, q) tex3D<Lanes>(t, q.x, q.y, q.z)
#define FETCH_LOD(t, q) tex3DLod<Lanes>(t, q.x, q.y, q.z, q.lod)
#define FETCH_GRAD(t, q) tex3DGrad<Lanes>(t, q.x, q.y, q.z, XYZ(q.g.dx), XYZ(q.g.dy))
#define READ_SURFACE(t, x_bytes, y, slice) surf3Dread<Unit>(t, x_bytes, y, slice)
#elif TEXTURE_TYPE == TYPE_CUBE
#define FETCH(t, q) texCubemap<Lanes>(t, q.x, q.y, q.z)
#define FETCH_LOD(t, q) texCubemapLod<Lanes>(t, q.x, q.y, q.z, q.lod)
#define FETCH_GRAD(t, q) texCubemapGrad<Lanes>(t, q.x, q.y, q.z, XYZ(q.g.dx), XYZ(q.g.dy))
#else
#define FETCH(t, q) texCubemapLayered<Lanes>(t, q.x, q.y, q.z, q.layer)
#define FETCH_LOD(t, q) texCubemapLayeredLod<Lanes>(t, q.x, q.y, q.z, q.layer, q.lod)
#define FETCH_GRAD(t, q) \
  texCubemapLayeredGrad<Lanes>(t, q.x, q.y, q.z, q.layer, XYZ(q.g.dx), XYZ(q.g.dy))
#endif

#define TEXTURE(t) u64 t
#define PASS_TEXTURE(t) t
