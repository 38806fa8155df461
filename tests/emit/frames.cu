// A user's program, for CUDA or OpenCL, that sends frame after frame through one image while a
// second image exists. It takes its view, or sets its kernel's arguments, only once.
//   program FRAMES OUTPUT_WIDTH OUTPUT_HEIGHT [LOWEST HIGHEST]
// It reads frameN.npy, second.npy and table.npy. For each frame and then for the second image, it
// prints the status and the match, and writes sampledN.raw and, for a pattern, ranN.raw.
#include "tuned.h"
#ifdef __CUDACC__
#include "shifted.h"
#endif

#include "gpu.hpp"

namespace {

void save(const std::string& name, const std::vector<float>& values) {
  std::ofstream(name + ".raw", std::ios::binary)
      .write(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
}

void overwrite(Gpu& gpu, Buffer buffer, const std::vector<float>& values) {
  const std::size_t bytes = values.size() * sizeof(float);
#ifdef __CUDACC__
  CHECK(cudaMemcpyAsync(buffer, values.data(), bytes, cudaMemcpyHostToDevice, gpu.stream));
#else
  CHECK(clEnqueueWriteBuffer(gpu.stream, buffer, CL_TRUE, 0, bytes, values.data(), 0, nullptr,
                             nullptr));
#endif
}

std::function<void()> sampler(Gpu& gpu, const tuned_image& image, Buffer out, int width,
                              int height) {
#ifdef __CUDACC__
  return gpu.launcher(shifted, {width, height, 1}, image.block, image.view[0], out, width, height);
#else
  cl_program program = nullptr;
  CHECK(tuned_build(&image, read_text("shifted.h").c_str(), nullptr, &program));
  cl_kernel kernel = clCreateKernel(program, "shifted", nullptr);
  cl_uint index = 0;
  CHECK(tuned_set_arguments(&image, kernel, &index));
  return gpu.launcher(kernel, index, {width, height, 1}, image.block, out, width, height);
#endif
}

}  // namespace

int main(int count, char** words) {
  const int frames = std::atoi(words[1]);
  const Array first("frame0.npy");
  const int height = first.shape[0], width = first.shape[1];
  Gpu gpu;
  Buffer texels = gpu.upload(first.values), sampled = gpu.upload(first.values);
  tuned_source source = {texels, width, height};
  if (count > 5) source.lowest = std::atof(words[4]), source.highest = std::atof(words[5]);
  tuned_image images[2];
  CHECK(tuned_create(&images[0], &source, gpu.stream));
  source.data = gpu.upload(Array("second.npy").values);
  const int second_status = tuned_create(&images[1], &source, gpu.stream);

  const auto use = [&](int number, int status, const tuned_image& image,
                       const std::function<void()>& sample) {
    const char* matches[] = {"exact", "other_size", "other_device", "fallback"};
    std::printf("%s\n", status == 0 ? matches[image.match] : "error");
    if (status != 0) return;
    sample();
    save("sampled" + std::to_string(number), gpu.download(sampled, first.values.size()));
#ifndef OWN_KERNEL
    const int out_width = std::atoi(words[2]), out_height = std::atoi(words[3]);
    Buffer out = gpu.upload(std::vector<float>(out_width * out_height));
    CHECK(tuned_run(&image, out, out_width, out_height, 1, &image.choice.pattern,
                    gpu.upload(Array("table.npy").values), gpu.stream));
    save("ran" + std::to_string(number), gpu.download(out, out_width * out_height));
#endif
  };
  const auto sample_first = sampler(gpu, images[0], sampled, width, height);
  for (int frame = 0; frame < frames; ++frame) {
    overwrite(gpu, texels, Array("frame" + std::to_string(frame) + ".npy").values);
    use(frame, frame == 0 ? 0 : tuned_update(&images[0], gpu.stream), images[0], sample_first);
  }
  use(frames, second_status, images[1],
      second_status == 0 ? sampler(gpu, images[1], sampled, width, height) : nullptr);

  // Whatever the first image held is free again for a third.
  for (tuned_image& image : images) tuned_destroy(&image);
  CHECK(tuned_create(&images[0], &source, gpu.stream));
  use(frames + 1, 0, images[0], sampler(gpu, images[0], sampled, width, height));
  tuned_destroy(&images[0]);
  return 0;
}
