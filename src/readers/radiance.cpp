#include <algorithm>
#include <cstring>
#include <list>

#include "data/input_file.hpp"
#include "data/library_readers.hpp"

namespace textune {
namespace {

/// stb_image allocates from here, so that its picture can be taken over with no copy.
thread_local std::list<Bytes> stb_blocks;

}  // namespace
}  // namespace textune

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_HDR
#define STBI_MALLOC(size) textune::stb_blocks.emplace_back(size).data()
#define STBI_REALLOC(block, size) nullptr
#define STBI_FREE(block) static_cast<void>(block)
#include <stb_image.h>

namespace textune {
namespace {

struct RadianceStream {
  const std::filesystem::path& file;
  InputStream stream = open_input(file);

  /// stb_image would go on with zeros past a file's end. It asks for fewer bytes than its buffer
  /// holds only where it needs them all.
  static int read(void* user, char* into, int count) {
    auto& self = *static_cast<RadianceStream*>(user);
    const auto got = static_cast<int>(std::fread(into, 1, count, self.stream.get()));
    if (got == 0 || (got < count && count <= 4))
      throw file_error(self.file, "is truncated; write it again");
    return got;
  }
};

constexpr stbi_io_callbacks radiance_callbacks{RadianceStream::read, [](void*, int) {},
                                               [](void*) { return 0; }};

}  // namespace

extern "C" void textune_read_radiance(const std::filesystem::path& file, ReadPart part,
                                      FileArray& array) {
  int width = 0;
  int height = 0;
  int channels = 0;
  RadianceStream header{file};
  if (stbi_info_from_callbacks(&radiance_callbacks, &header, &width, &height, &channels) == 0) {
    throw file_error(file,
                     "has a damaged header, or is not RGBE with its rows from the top; "
                     "save it as OpenEXR");
  }
  array = {.shape = {1, height, width, 3},
           .kind = ChannelKind::floating,
           .element_bytes = 4,
           .is_picture = true,
           .is_deflated = true};
  const std::int64_t size_bytes = array_bytes(array, file);
  check_host_memory(size_bytes, file.string());
  // A run of at most 127 texels takes two bytes for each of its four parts.
  if (file_bytes(file) < size_bytes / 12 / 127 * 8)
    throw file_error(file, "is truncated: it is too short for {}x{} texels; write it again", width,
                     height);
  if (part == ReadPart::header) return;
  const auto release = [](std::list<Bytes>* blocks) { blocks->clear(); };
  const std::unique_ptr<std::list<Bytes>, decltype(release)> blocks(&stb_blocks);
  RadianceStream whole{file};
  if (stbi_loadf_from_callbacks(&radiance_callbacks, &whole, &width, &height, &channels, 3) ==
      nullptr)
    throw file_error(file, "can't be read ({}); save it as OpenEXR", stbi_failure_reason());
  array.elements = std::move(blocks->front());
}

}  // namespace textune
