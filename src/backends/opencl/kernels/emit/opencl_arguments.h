// Sets the parameters of every input, from `*index` on, and leaves `*index` at your own first.
static inline textune_error textune_set_arguments(const textune_image* image, cl_kernel kernel,
                                                  cl_uint* index) {
  for (int input = 0; input < TEXTUNE_INPUTS; ++input) {
    textune_arguments arguments;
    arguments.count = 0;
    textune_add_input(&image->stage[input], &arguments);
#if TEXTUNE_HAS_SPARES
    if (image->stage[input].method.has_spare) {
      textune_add_input(&image->stage[TEXTUNE_INPUTS + input], &arguments);
      textune_add(&arguments, &image->stage[input].verdict, sizeof(cl_mem));
    }
#endif
    TEXTUNE_TRY(textune_bind(kernel, &arguments, index));
  }
  return CL_SUCCESS;
}
