#include "data/library_readers.hpp"

#include <dlfcn.h>

#include "data/input_file.hpp"
#include "data/own_prefix.hpp"

namespace textune {

FileArray read_by_library(std::string_view name, std::string_view library,
                          const std::filesystem::path& file, ReadPart part) {
  void* module = dlopen((own_prefix() / "lib/libtextune-readers.so").c_str(), RTLD_NOW);
  if (module == nullptr)
    throw file_error(file, "its reader can't be loaded: {}; install textune again", dlerror());
  auto* read =
      reinterpret_cast<LibraryReader*>(dlsym(module, fmt::format("textune_read_{}", name).c_str()));
  if (read == nullptr) {
    throw file_error(file,
                     "needs {}, which this textune was built without; build it with that "
                     "library, or save the array with numpy.save",
                     library);
  }
  FileArray array;
  read(file, part, array);
  return array;
}

}  // namespace textune
