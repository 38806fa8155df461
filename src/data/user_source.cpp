#include "data/user_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <sstream>

#include "data/input_file.hpp"

namespace textune {
namespace {

constexpr std::int64_t max_kernel_bytes = 16 << 20;

/// What follows `#name` on a line that is that directive.
std::optional<std::string_view> directive_rest(std::string_view line, std::string_view name) {
  for (const std::string_view word : {std::string_view("#"), name, std::string_view()}) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.starts_with(word)) return {};
    line.remove_prefix(word.size());
  }
  return line;
}

/// Whether a /* comment is open after the line.
bool ends_in_comment(std::string_view line, bool open) {
  for (std::size_t i = 0; i + 1 < line.size(); ++i) {
    const std::string_view pair = line.substr(i, 2);
    if (!open && pair == "//") break;
    if (!open && line[i] == '"') i = std::min(line.find('"', i + 1), line.size());
    if (pair == (open ? "*/" : "/*")) {
      open = !open;
      ++i;
    }
  }
  return open;
}

std::string line_directive(int line, const std::filesystem::path& file) {
  std::ostringstream directive;
  directive << "#line " << line << ' ' << file << '\n';  // A path prints quoted and escaped.
  return directive.str();
}

class IncludePaster {
 public:
  explicit IncludePaster(const UserKernel& kernel) {
    for (const std::string& option : kernel.options) {
      if (option.starts_with("-I")) folders_.emplace_back(option.substr(2));
    }
    paste(kernel.file);
  }

  UserSource result;

 private:
  /// Only #include "…" looks beside the including file.
  [[nodiscard]] std::optional<std::filesystem::path> included_by(std::string_view line,
                                                                 const std::filesystem::path& file,
                                                                 std::string_view marks) const {
    const auto rest = directive_rest(line, "include");
    if (!rest || !rest->starts_with(marks[0])) return {};
    const std::string_view name = rest->substr(1, rest->find(marks[1], 1) - 1);
    std::vector<std::filesystem::path> folders = folders_;
    if (marks[0] == '"') folders.insert(folders.begin(), file.parent_path());
    for (const auto& folder : folders) {
      std::error_code error;
      if (is_regular_file(folder / name, error)) return canonical(folder / name);
    }
    return {};  // The compiler reports it, unless an #if leaves it out.
  }

  /// Lists the files that the compiler will find for the line in the -I folders.
  void list_included(std::string_view line, const std::filesystem::path& file) {
    const auto rest = directive_rest(line, "include");
    if (!rest || rest->empty()) return;
    for (const std::string_view marks : {"<>", "\"\""}) {
      if (const auto included = included_by(line, file, marks)) list(*included);
    }
    if (rest->starts_with('<') || rest->starts_with('"')) return;
    // A macro gives the name, so any header there may be meant.
    static const std::set<std::filesystem::path> suffixes{".h",   ".hpp", ".cuh",
                                                          ".inc", ".cl",  ".cu"};
    for (const auto& folder : folders_) {
      std::error_code error;
      for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (entry.is_regular_file(error) && suffixes.contains(entry.path().extension()))
          list(entry.path());
      }
    }
  }

  void list(const std::filesystem::path& file) {
    if (!result.files.insert(file.string()).second) return;
    std::istringstream lines(read_text_file(file, max_kernel_bytes));
    for (std::string line; std::getline(lines, line);) list_included(line, file);
  }

  void paste(const std::filesystem::path& file) {
    // A file that includes itself has a guard, or no compiler would take it.
    if (!open_.insert(file).second) return;
    result.files.insert(file.string());
    std::istringstream lines(read_text_file(file, max_kernel_bytes));
    result.text += line_directive(1, file);
    bool in_comment = false;
    bool once = false;
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      if (line.ends_with('\r')) line.pop_back();
      const std::string_view code = in_comment ? std::string_view() : line;
      in_comment = ends_in_comment(line, in_comment);
      if (const auto included = included_by(code, file, "\"\"")) {
        paste(*included);
      } else if (!once && directive_rest(code, "pragma").value_or("").starts_with("once")) {
        once = true;
        const std::size_t guard = guards_.try_emplace(file, guards_.size()).first->second;
        result.text += fmt::format("#ifndef TEXTUNE_ONCE_{0}\n#define TEXTUNE_ONCE_{0}\n", guard);
      } else {
        list_included(code, file);
        result.text += line + '\n';
        // A skipped branch skips the #line directives in it too, but its pasted lines still count.
        if (!directive_rest(code, "endif") && !directive_rest(code, "el")) continue;
        if (in_comment || line.ends_with('\\')) continue;
        result.text += line_directive(number + 1, file);
        continue;
      }
      result.text += line_directive(number + 1, file);
      if (in_comment) result.text += "/*";
    }
    if (once) result.text += "#endif\n";
    open_.erase(file);
    if (std::ssize(result.text) > max_kernel_bytes) {
      throw file_error(file, "with its includes the kernel is over {} MiB; include less",
                       max_kernel_bytes >> 20);
    }
  }

  std::vector<std::filesystem::path> folders_;
  std::set<std::filesystem::path> open_;
  std::map<std::filesystem::path, std::size_t> guards_;
};

}  // namespace

UserSource load_user_source(const UserKernel& kernel) { return IncludePaster(kernel).result; }

}  // namespace textune
