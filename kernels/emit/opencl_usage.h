// Include it in C++11 or GNU C. It is OpenCL C too.
//
//   textune_source source = {buffer, width, height};  // One for each input.
//   textune_image image;
//   cl_int error = textune_create(&image, &source, queue);  // image.match: how well it fits.
//   error = textune_build(&image, my_source, NULL, &program);
//   cl_uint index = 0;
//   error = textune_set_arguments(&image, my_kernel, &index);  // Then yours; launch with
//   image.block. error = textune_update(&image, queue);  // After the source's texels have changed.
//   textune_destroy(&image);
//
//   __kernel void my_kernel(TEXTUNE_PARAMETERS, __global float* out) { ... textune_sample(x, y, 0,
//   0).c[0] ... }
//
// For a built-in pattern, textune_run launches the kernel that was timed.
