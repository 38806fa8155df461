// What the two programs here share: their command line and their files.
//   program WIDTH HEIGHT SLICES ROW_PITCH OFFSET OUTPUT_TEXEL_BYTES
// They read source.raw and probes.raw, write values.raw and output.raw, and print the match.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                        \
  if (const int failed = static_cast<int>(call)) {         \
    std::fprintf(stderr, "%s: error %d\n", #call, failed); \
    return 1;                                              \
  }

inline std::vector<char> read_file(const char* name) {
  std::vector<char> bytes(1 << 22);
  std::FILE* file = std::fopen(name, "rb");
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  std::fclose(file);
  return bytes;
}

inline void write_file(const char* name, const std::vector<char>& bytes) {
  std::FILE* file = std::fopen(name, "wb");
  std::fwrite(bytes.data(), 1, bytes.size(), file);
  std::fclose(file);
}

struct Scenario {
  tuned_source source = {};
  std::vector<char> texels = read_file("source.raw");
  std::vector<char> probes = read_file("probes.raw");  // x, y, z, layer and lod, as floats
  int count = static_cast<int>(probes.size() / (5 * sizeof(float)));
  std::vector<char> values = std::vector<char>(count * sizeof(float) * 4);
  std::vector<char> output;

  explicit Scenario(char** words) {
    source.width = std::atoi(words[1]);
    source.height = std::atoi(words[2]);
    source.slices = std::atoi(words[3]);
    source.row_pitch = std::atoi(words[4]);
    source.offset = std::atoi(words[5]);
    output.resize(std::size_t{1} * source.width * source.height * source.slices *
                  std::atoi(words[6]));
  }

  void finish(const tuned_image& image) const {
    const char* matches[] = {"exact", "other_size", "other_device", "fallback"};
    std::printf("%s %d %g\n", matches[image.match], image.choice.variant, image.size_ratio);
    write_file("values.raw", values);
    write_file("output.raw", output);
  }
};
