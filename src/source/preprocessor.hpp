#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace textune {

/// One token of a preprocessed file. A token from a macro has the place where the macro was used.
struct SourceToken {
  std::string text;
  const std::string* file = nullptr;  ///< The file is null for a token of the preamble.
  int line = 0;
  std::string pragmas;  ///< The pragmas that precede the token, each on a line of its own.
};

/// Tokens point into `texts`, so this can be moved but not copied.
struct Preprocessed {
  Preprocessed() = default;
  Preprocessed(Preprocessed&&) = default;
  Preprocessed& operator=(Preprocessed&&) = default;

  std::vector<SourceToken> tokens;
  std::map<std::string, std::string> texts;  ///< The text of each file that was read, by its path.
  std::set<std::string> called_in_macros;  ///< The names that a macro of the user's puts before (.
  std::set<std::string> used_macros;
  std::set<std::string> tested_macros;     ///< The macros whose values an #if or #elif depends on.
  std::set<std::string> missing_includes;  ///< The #include "…" files that were not found.
  /// The first thing that couldn't be preprocessed, with its file and line, or else "". The tokens
  /// may then differ from those that a compiler sees.
  std::string fault;
};

/// Preprocesses `preamble` and then `file`. It skips the includes that are not beside the including
/// file or in `folders`. Throws InputError only for a file that can't be read.
Preprocessed preprocess(const std::string& preamble, const std::string& file,
                        const std::vector<std::string>& folders, bool is_cxx);

/// Whether each of the files still has the text that was preprocessed.
bool is_up_to_date(const Preprocessed& source);

}  // namespace textune
