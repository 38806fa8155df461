#include "spec/spec_files.hpp"

#include <algorithm>

#include "model/fingerprint.hpp"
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
                                                   const ImageHints& hints) {
  const std::scoped_lock lock(reading_);
  const std::uint64_t key = Fingerprint()
                                .add(path, hints.type, hints.readable, hints.sides, hints.layers,
                                     hints.slices, hints.channels, hints.channel_axis)
                                .value();
  if (const auto known = descriptions_.find(key); known != descriptions_.end())
    return known->second;
  if (!descriptions_.emplace(key, describe_data(path, hints)).first->second)
    raw_.insert(std::filesystem::path(path).lexically_normal());
  return descriptions_.at(key);
}

bool SpecFiles::is_raw(const std::string& path) {
  const std::scoped_lock lock(reading_);
  return raw_.contains(std::filesystem::path(path).lexically_normal());
}

FilePer SpecFiles::file_per(const std::vector<std::string>& paths) {
  const std::scoped_lock lock(reading_);
  const std::pair key{paths[0], paths[1]};
  if (!lists_.contains(key)) lists_.emplace(key, file_per_by_size(paths[0], paths[1]));
  return lists_.at(key);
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

const std::vector<TextureRead>& SpecFiles::reads_of(
    const std::shared_ptr<const UserKernel>& kernel) {
  const std::scoped_lock lock(reading_);
  if (!reads_.contains(kernel))
    reads_[kernel] = kernel->as_written() ? texture_reads(*kernel) : std::vector<TextureRead>();
  return reads_[kernel];
}

}  // namespace textune
