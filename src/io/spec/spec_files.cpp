#include "io/spec/spec_files.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "space/problem_id.hpp"

namespace textune {

SpecFiles::SpecFiles(const std::set<std::string>& paths) {
  std::map<std::string, std::vector<std::string>> by_name;
  for (const std::string& path : paths) by_name[path.substr(path.rfind('/') + 1)].push_back(path);
  for (const auto& [name, namesakes] : by_name) {
    if (namesakes.size() == 1) continue;
    // They are sorted, so the first and the last share no more than all of them do.
    const std::string& first = namesakes.front();
    const auto shared = std::ranges::mismatch(first, namesakes.back()).in1 - first.begin();
    const std::size_t fork = first.rfind('/', shared - 1);
    for (const std::string& path : namesakes) {
      marked_[path] = std::string(path).replace(fork, 1, shown_path_mark);
    }
  }
}

const std::string& SpecFiles::marked(const std::string& path) const {
  const auto found = marked_.find(path);
  return found == marked_.end() ? path : found->second;
}

std::optional<DataDescription> SpecFiles::describe(const std::string& path,
                                                   std::optional<ImageType> type) {
  const std::scoped_lock lock(reading_);
  const Reading reading{path, type};
  const auto known = descriptions_.find(reading);
  if (known != descriptions_.end()) return known->second;
  return descriptions_.emplace(reading, describe_data(path, type)).first->second;
}

std::optional<DataDescription> SpecFiles::try_describe(const std::string& path, ImageType type) {
  std::unique_lock lock(reading_);
  if (misfits_.contains({path, type})) return std::nullopt;
  lock.unlock();
  try {
    return describe(path, type);
  } catch (const InputError&) {
    lock.lock();
    misfits_.emplace(path, type);
    return std::nullopt;
  }
}

TableShapes SpecFiles::table_shapes(const Problem& problem) {
  TableShapes tables;
  for (const auto& [name, value] : problem.pattern.parameters) {
    const auto* path = std::get_if<std::string>(&value);
    // Only a file's value starts so: the other texts are choices.
    if (path == nullptr || !path->starts_with('/')) continue;
    const std::scoped_lock lock(reading_);
    if (!shapes_.contains(*path)) shapes_.emplace(*path, table_shape(*path));
    tables[name] = shapes_.at(*path);
  }
  return tables;
}

}  // namespace textune
