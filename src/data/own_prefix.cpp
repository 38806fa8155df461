#include "data/own_prefix.hpp"

#include <dlfcn.h>
#include <link.h>

namespace textune {

std::filesystem::path own_prefix() {
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_prefix), &symbol, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  // A shared object has a name here, and the main program has none.
  const bool is_module = object != nullptr && *object->l_name != '\0';
  std::error_code ignored;
  const std::filesystem::path file = is_module
                                         ? std::filesystem::canonical(object->l_name, ignored)
                                         : std::filesystem::read_symlink("/proc/self/exe", ignored);
  return file.parent_path().parent_path();
}

}  // namespace textune
