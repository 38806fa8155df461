// What a sampler is told at run time. The host and the kernels both compile this file.

// One mip level. The axes are x, y and slice; a slice is a step in depth, a layer or a face.
typedef struct {
  i64 offset, stride[3], piece_stride;  // In units of one load.
  int size[3];
  int number;
  float to_texels[3];  // From the sampler's coordinates.
  float inverse_size[3];
  float inverse_period[3];  // Of the address mode.
  float unused;
} Level;

typedef struct {
  Level base;
  int levels;
  float scale, bias, inverse_scale;  // Of narrowed storage: value = stored * scale + bias.
} Descriptor;
