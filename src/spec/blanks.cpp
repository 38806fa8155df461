#include "spec/blanks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/error.hpp"
#include "source/draft/commented_json.hpp"

namespace textune {
namespace {

void find_blanks(const Field& field, const std::string& path, std::vector<std::string>& paths) {
  if (field.kind == Field::Kind::text && field.content.starts_with(blank_mark) &&
      (paths.empty() || paths.back() != path))
    paths.push_back(path);
  for (const Field& child : field.children) {
    std::string step = child.key;
    // An item of a list goes by its name.
    for (const Field& member : child.children) {
      if (child.key.empty() && member.key == "name") step = member.content;
    }
    find_blanks(child, path.empty() || step.empty() ? path + step : path + "." + step, paths);
  }
}

}  // namespace

void refuse_blanks(const Field& spec) {
  std::vector<std::string> paths;
  find_blanks(spec, "", paths);
  if (paths.empty()) return;
  const bool is_one = paths.size() == 1;
  throw InputError(fmt::format("{}: {}: still blank; replace {} \"{}…>\" by a value",
                               spec.place->origin->name, fmt::join(paths, ", "),
                               is_one ? "its" : "each", blank_mark));
}

}  // namespace textune
