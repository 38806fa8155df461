#include <sys/mman.h>
#include <unistd.h>

#include "data/file_array.hpp"
#include "harness.hpp"

namespace textune {

void parse_fuzzed(std::string_view bytes) {
  static const int memory_file = memfd_create("fuzzed.npy", 0);
  require(ftruncate(memory_file, 0) == 0 &&
              pwrite(memory_file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
          "the input can be written");
  const std::string path = "/proc/self/fd/" + std::to_string(memory_file);

  const FileArray header = read_npy(path, ReadPart::header);
  const FileArray array = read_npy(path, ReadPart::all);
  require(header.shape == array.shape, "the header gives the array's shape");
  require(std::ssize(array.elements) == array_bytes(array, path), "every element is there");
  element_at(array, array.elements.size() / array.element_bytes - 1);
}

}  // namespace textune
