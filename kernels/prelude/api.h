// The sampling calls for patterns and users' kernels, in which `n` is an input's name. Each input
// has its own copy of the files in sampling/, whose names the generator changes to SCOPED(n, name).

// How the coordinate changes from one output to the next, in x and in y.
typedef struct {
  float dx[3], dy[3];
} Gradients;

FUNCTION int clamp_int(int i, int lowest, int highest) { return min(max(i, lowest), highest); }

#define SCOPED(n, name) tt_##n##_##name
#define SOURCE(n) SCOPED(n, PARAMETERS)
#define PASS(n) SCOPED(n, ARGUMENTS)
#define VALUE(n) SCOPED(n, Value)

#define sample_at(n, x, y, z, layer) SCOPED(n, fetch_at)(PASS(n), x, y, z, layer)
#define sample_lod(n, x, y, z, layer, lod) SCOPED(n, fetch_lod)(PASS(n), x, y, z, layer, lod)
#define sample_grad(n, x, y, z, layer, g) SCOPED(n, fetch_grad)(PASS(n), x, y, z, layer, g)
#define sample_texel(n, x, y, z, layer) SCOPED(n, fetch_texel)(PASS(n), x, y, z, layer)
#define sample_1d(n, x) sample_at(n, x, 0.0f, 0.0f, 0)
#define sample_2d(n, x, y) sample_at(n, x, y, 0.0f, 0)
#define sample_3d(n, x, y, z) sample_at(n, x, y, z, 0)
#define sample_cube(n, x, y, z) sample_at(n, x, y, z, 0)
#define sample_1d_layer(n, x, layer) sample_at(n, x, 0.0f, 0.0f, layer)
#define sample_2d_layer(n, x, y, layer) sample_at(n, x, y, 0.0f, layer)

#define width_of(n) SCOPED(n, extent_along)(PASS(n), 0)
#define height_of(n) SCOPED(n, extent_along)(PASS(n), 1)
#define depth_of(n) SCOPED(n, extent_along)(PASS(n), 2)
#define layers_of(n) SCOPED(n, layer_count)(PASS(n))
#define levels_of(n) SCOPED(n, level_count)(PASS(n))
