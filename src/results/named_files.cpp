#include "results/named_files.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "data/input_file.hpp"
#include "data/user_source.hpp"
#include "model/fingerprint.hpp"
#include "model/pattern.hpp"
#include "space/problem_id.hpp"

namespace textune {
namespace {

using ProblemJson = nlohmann::ordered_json;

const std::set<std::string>& path_keys() {
  static const std::set<std::string> keys = [] {
    std::set<std::string> found{"data", "expected", "file"};
    for (const PatternKind& kind : pattern_kinds()) {
      for (const auto& parameter : kind.parameters) {
        if (parameter.kind == decltype(parameter.kind)::file) found.insert(parameter.name);
      }
    }
    return found;
  }();
  return keys;
}

/// `key` is that of the nearest member around `json`.
void rewrite_paths(ProblemJson& json, const std::string& key,
                   const ProblemPaths::Rewrite& rewrite) {
  if (json.is_object()) {
    for (const auto& member : json.items()) rewrite_paths(member.value(), member.key(), rewrite);
  } else if (json.is_array()) {
    for (ProblemJson& item : json) rewrite_paths(item, key, rewrite);
  } else if (json.is_string()) {
    auto& text = json.get_ref<std::string&>();
    if (path_keys().contains(key) && !text.empty()) text = rewrite(text);
    if (key == "options" && text.starts_with("-I")) text = "-I" + rewrite(text.substr(2));
  }
}

/// Ids show the part of a path from its mark on, so only the part before the mark may change.
template <class Change>
std::string changed_before_mark(const std::string& path, const Change& change) {
  const std::size_t mark = path.find(shown_path_mark);
  if (mark == std::string::npos) return change(path).string();
  std::string folder = change(path.substr(0, mark + 1)).string();
  if (folder.ends_with('/')) folder.pop_back();
  return folder + path.substr(mark);
}

std::ptrdiff_t steps_up(const std::filesystem::path& path) {
  return std::ranges::count(path, "..");
}

std::string hash_of_contents(const std::filesystem::path& file) {
  const InputStream stream = open_input(file);
  Fingerprint hash;
  std::vector<std::uint64_t> words(8192);
  while (const std::size_t bytes = std::fread(words.data(), 1, 8 * words.size(), stream.get())) {
    hash.add(bytes, std::span(words).first((bytes + 7) / 8));
  }
  return fmt::format("{:016x}", hash.value());
}

void add_included_files(const std::string& problem, std::set<std::string>& files) try {
  const ProblemJson json = ProblemJson::parse(problem);
  if (!json.contains("kernel")) return;
  const ProblemJson& kernel = json["kernel"];
  files.merge(load_user_source({.file = kernel.at("file"),
                                .options = kernel.value("options", std::vector<std::string>())})
                  .files);
} catch (const InputError&) {              // A kernel that is gone includes nothing.
} catch (const ProblemJson::exception&) {  // Whoever uses the problem refuses it.
}

}  // namespace

PathBase::PathBase(const std::filesystem::path& results_file) {
  std::error_code error;
  is_pipe_ = is_other(results_file, error);
  folder_ = is_pipe_ ? std::filesystem::current_path()
                     : weakly_canonical(absolute(results_file), error).parent_path();
}

std::string PathBase::stored(const std::string& path) const {
  if (is_pipe_ || !path.starts_with('/')) return path;
  return changed_before_mark(path, [&](const std::filesystem::path& whole) {
    // The folder has no links in it. The path keeps its own unless they lead it the long way round.
    std::error_code error;
    const auto as_named = whole.lexically_relative(folder_);
    const auto followed = (weakly_canonical(whole.parent_path(), error) / whole.filename())
                              .lexically_relative(folder_);
    return !error && steps_up(followed) < steps_up(as_named) ? followed : as_named;
  });
}

std::string PathBase::resolved(const std::string& path) const {
  if (path.starts_with('/')) return path;
  return changed_before_mark(path, [&](const std::filesystem::path& relative) {
    // Only the leading steps up can be taken by name: a later one may follow a link.
    std::filesystem::path whole = folder_;
    auto part = relative.begin();
    for (; part != relative.end() && *part == ".."; ++part) whole = whole.parent_path();
    for (; part != relative.end(); ++part) {
      if (*part != ".") whole /= *part;
    }
    return whole;
  });
}

const std::string& ProblemPaths::rewritten(const std::string& problem) {
  if (problem == last_) return last_rewritten_;
  last_ = last_rewritten_ = problem;
  const auto names_a_file = [&](const std::string& key) {
    const std::size_t at = problem.find('"' + key + "\":");
    return at != std::string::npos && problem.compare(at + key.size() + 3, 2, "\"\"") != 0;
  };
  if (std::ranges::none_of(path_keys(), names_a_file)) return last_rewritten_;
  ProblemJson json = ProblemJson::parse(problem, nullptr, false);
  if (json.is_discarded()) return last_rewritten_;
  rewrite_paths(json, "", rewrite_);
  return last_rewritten_ = json.dump(-1, ' ', false, ProblemJson::error_handler_t::replace);
}

std::set<std::string> files_named_by(std::span<const Case> cases) {
  std::set<std::string> files;
  ProblemPaths paths([&](const std::string& path) {
    std::string plain = path;
    if (const std::size_t mark = plain.find(shown_path_mark); mark != std::string::npos)
      plain.replace(mark, shown_path_mark.size(), "/");
    return *files.insert(plain).first;
  });
  std::set<std::string_view> with_kernels;
  for (const Case& measured : cases) {
    paths.rewritten(measured.problem);
    if (measured.problem.find("\"kernel\":") != std::string::npos &&
        with_kernels.insert(measured.problem).second) {
      add_included_files(paths.rewritten(measured.problem), files);
    }
  }
  return files;
}

std::vector<FileRecord> record_files(const std::set<std::string>& paths) {
  std::vector<FileRecord> records;
  for (const std::string& path : paths) {
    std::error_code error;
    if (std::filesystem::is_regular_file(path, error))
      records.push_back({path, hash_of_contents(path)});
  }
  return records;
}

bool has_changed(const FileRecord& file, std::span<const FileRecord> earlier) {
  return std::ranges::count(earlier, file.path, &FileRecord::path) > 0 &&
         std::ranges::count(earlier, file) == 0;
}

}  // namespace textune
