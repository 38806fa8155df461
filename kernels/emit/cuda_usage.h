// Compile it with nvcc. NVRTC takes its device part.
//
//   textune_source source = {device_pointer, width, height};  // One for each input.
//   textune_image image;
//   cudaError_t error = textune_create(&image, &source, stream);  // image.match: how well it fits.
//   my_kernel<<<grid, dim3(image.block[0], image.block[1], image.block[2]), 0,
//   stream>>>(image.view[0], out); error = textune_update(&image, stream);  // After the source's
//   texels have changed. textune_destroy(&image);
//
//   __global__ void my_kernel(textune_view view, float* out) { ... textune_sample(view, x, y).c[0]
//   ... }
//
// For a built-in pattern, textune_run launches the kernel that was timed. Define TEXTUNE_VARIANT as
// a variant's number before this header, and the sampling calls compile no other.
