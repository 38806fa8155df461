# Run by textune_embed: writes FILES into OUTPUT as raw string literals.
set(rows "")
foreach(path name IN ZIP_LISTS FILES NAMES)
  file(READ ${path} text)
  string(APPEND rows "    {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include <map>
#include <string>
#include <string_view>
namespace textune {
const std::map<std::string, std::string_view>& ${FUNCTION}() {
  static const std::map<std::string, std::string_view> files{
${rows}  };
  return files;
}
}
")
