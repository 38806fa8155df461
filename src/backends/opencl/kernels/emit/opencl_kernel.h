// Builds your kernel so that it reads `image`, and sets its image and sampler parameters. You set
// the others at their usual indices, and release the kernel. It stays good across updates.
static inline textune_error textune_create_kernel(const textune_image* image, cl_kernel* kernel) {
  const cl_uint unused[] = {TEXTUNE_UNUSED_PARAMETERS};
  const cl_mem none = NULL;
  cl_uint index = TEXTUNE_OWN_PARAMETERS;
  cl_program program = NULL;
  cl_int error =
      textune_build(image, "\n", "-D TEXTUNE_WITH_KERNEL " TEXTUNE_KERNEL_OPTIONS, &program);
  *kernel = error == CL_SUCCESS ? clCreateKernel(program, TEXTUNE_KERNEL_NAME, &error) : NULL;
  if (program) clReleaseProgram(program);
  for (size_t k = 0; error == CL_SUCCESS && k < sizeof unused / sizeof unused[0]; ++k)
    error = clSetKernelArg(*kernel, unused[k], sizeof(cl_mem), &none);
  if (error == CL_SUCCESS) error = textune_set_arguments(image, *kernel, &index);
  if (error != CL_SUCCESS && *kernel) {
    clReleaseKernel(*kernel);
    *kernel = NULL;
  }
  return error;
}
