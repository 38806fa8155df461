// What the last update made of one input's data.
typedef struct {
  int falls_back;
  float scale, bias, inverse_scale;  // Of narrowed storage: value = stored * scale + bias.
} textune_verdict;
