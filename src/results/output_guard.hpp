#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "results/results.hpp"
#include "spec/spec.hpp"

namespace textune {

/// What a file holds, as far as replacing it matters.
enum class FileKind { results, journal, history, code_facts, spec, other };
/// Goes by the contents, since a file may have any name. One that can't be read is `other`.
FileKind kind_of_file(const std::filesystem::path& file);

/// Keeps a command from writing over a file that someone would miss. Before any work, tell it every
/// input and then every output. It ignores empty paths.
class OutputGuard {
 public:
  void reads(const std::filesystem::path& file);
  /// Protects the spec's own file, and every file that it names.
  void reads(const Spec& spec);
  /// Protects a results file, and every file that it names.
  void reads(const std::filesystem::path& file, const Results& results);

  /// Claims an output of that kind. Throws InputError if the file is an input or another output, by
  /// whatever path, if it now holds another kind of thing, or if it can't be written.
  void writes(const std::filesystem::path& file, FileKind kind = FileKind::other);
  /// Claims a run's results file, and the journal beside it.
  void writes_run(const std::filesystem::path& results_file);

 private:
  struct Claim {
    std::filesystem::path file;
    std::string role;  ///< How a message describes the file.
  };
  std::vector<Claim> claims_;
};

}  // namespace textune
