#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "results/results.hpp"
#include "spec/spec.hpp"

namespace textune {

/// What a file holds, as far as replacing it matters.
enum class FileKind { results, journal, history, spec, other };

/// Keeps a command from writing over a file that someone would miss. Tell it every input first, and
/// then every output, before any work. Empty paths are passed over.
class OutputGuard {
 public:
  void reads(const std::filesystem::path& file);
  /// The spec's own file, and every file that it names.
  void reads(const Spec& spec);
  /// A results file, and every file that it names.
  void reads(const std::filesystem::path& file, const Results& results);

  /// Throws InputError where the file is an input or another output, by whatever path; where it is
  /// a spec, results, a journal or a history, and `kind` is not; where `kind` is one of those and
  /// the file holds anything else; and where it can't be written.
  void writes(const std::filesystem::path& file, FileKind kind = FileKind::other);
  /// A run's results, and the journal beside them.
  void writes_run(const std::filesystem::path& results_file);

 private:
  struct Claim {
    std::filesystem::path file;
    std::string role;  ///< How a message describes the file.
  };
  std::vector<Claim> claims_;
};

}  // namespace textune
