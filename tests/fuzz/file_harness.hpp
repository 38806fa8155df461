#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include "data/file_array.hpp"
#include "harness.hpp"

namespace textune {

/// Reads `bytes` as a file, and checks that the array is as its header describes it.
inline FileArray read_as_file(FileArray (*read)(const std::filesystem::path&, ReadPart),
                              std::string_view bytes) {
  static const int memory_file = memfd_create("fuzzed", 0);
  require(ftruncate(memory_file, 0) == 0 &&
              pwrite(memory_file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
          "the input can be written");
  const std::string path = "/proc/self/fd/" + std::to_string(memory_file);
  const FileArray header = read(path, ReadPart::header);
  FileArray array = read(path, ReadPart::all);
  require(header.shape == array.shape, "the header gives the array's shape");
  if (!array.texture) {
    require(std::ssize(array.elements) == array_bytes(array, path), "every element is there");
    element_at(array, array.elements.size() / array.element_bytes - 1);
    return array;
  }
  const Image& image = *array.texture;
  require(std::ssize(array.upper_levels) == image.levels - 1, "every level is there");
  for (int level = 0; level < image.levels; ++level) {
    const Bytes& blocks = level == 0 ? array.elements : array.upper_levels[level - 1];
    require(std::ssize(blocks) == dense_bytes(image.format, level_box(image, level)),
            "every block is there");
    decode(image.format, &blocks[blocks.size() - block_bytes(image.format)]);
  }
  return array;
}

}  // namespace textune
