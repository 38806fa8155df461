// This is the only file that includes Boost.Wave, which is slow to compile.

#include "source/preprocessor.hpp"

#include <fmt/format.h>

#include <boost/wave.hpp>
#include <boost/wave/cpplexer/cpp_lex_iterator.hpp>
#include <boost/wave/cpplexer/cpp_lex_token.hpp>
#include <cctype>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>

#include "data/input_file.hpp"

namespace textune {
namespace {

namespace wave = boost::wave;
using WaveToken = wave::cpplexer::lex_token<>;

constexpr std::int64_t max_source_bytes = 16 << 20;
constexpr std::size_t max_source_tokens = 4'000'000;
/// The preamble includes the user's file by this name, since a path may hold any character.
constexpr std::string_view kernel_alias = "<textune-kernel>";

std::string text_of(const WaveToken& token) { return token.get_value().c_str(); }

bool is_blank(const WaveToken& token) {
  return IS_CATEGORY(token, wave::WhiteSpaceTokenType) || IS_CATEGORY(token, wave::EOLTokenType) ||
         IS_CATEGORY(token, wave::EOFTokenType);
}

/// What Wave's hooks and the loop over its tokens share.
struct Reading {
  const std::string& kernel_file;
  const std::vector<std::string>& folders;
  Preprocessed result;
  std::vector<std::filesystem::path> open_files;
  std::string located;  ///< The file that the current #include names.
  std::map<std::string, std::vector<std::string_view>> lines;
  std::set<std::pair<const std::string*, int>> lines_of_macros;
  SourceToken last_use;  ///< Where a macro was last used, outside any other macro.
  wave::token_id directive = wave::T_UNKNOWN;

  [[nodiscard]] SourceToken placed(const WaveToken& token) const {
    const auto file = result.texts.find(token.get_position().get_file().c_str());
    return {text_of(token), file == result.texts.end() ? nullptr : &file->first,
            static_cast<int>(token.get_position().get_line())};
  }
  [[nodiscard]] bool is_in_macro(const SourceToken& token) const {
    return token.file == nullptr || lines_of_macros.contains({token.file, token.line});
  }
  void note_use(const WaveToken& macro) {
    if (const SourceToken use = placed(macro); !is_in_macro(use)) last_use = use;
    result.used_macros.insert(text_of(macro));
    if (directive == wave::T_PP_IF || directive == wave::T_PP_ELIF)
      result.tested_macros.insert(text_of(macro));
  }
  template <class Exception>
  void note_fault(const Exception& error) {
    if (!result.fault.empty()) return;
    const std::string_view why = error.description();
    result.fault =
        fmt::format("{}:{}: {}", error.file_name(), error.line_no(), why.substr(0, why.find('\n')));
  }

  std::string& load(const std::string& file) {
    const auto [entry, is_new] = result.texts.try_emplace(file);
    if (!is_new) return entry->second;
    entry->second = read_text_file(file, max_source_bytes);
    for (std::string_view rest = entry->second; !rest.empty();) {
      lines[file].push_back(rest);
      rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    }
    return entry->second;
  }

  /// The name that the #define at this token defines.
  [[nodiscard]] std::string defined_name(const SourceToken& define) const {
    if (define.file == nullptr || define.line > std::ssize(lines.at(*define.file))) return "";
    std::string_view rest = lines.at(*define.file)[define.line - 1];
    rest.remove_prefix(std::min(rest.find("define") + 6, rest.size()));
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    return std::string(rest.substr(0, rest.find_first_of(" \t\r\n(\\/")));
  }

  /// `spelled` has its quotes or angle brackets.
  [[nodiscard]] std::optional<std::string> find_include(const std::string& spelled) const {
    if (spelled == kernel_alias) return kernel_file;
    std::vector<std::filesystem::path> places(folders.begin(), folders.end());
    if (spelled.starts_with('"')) places.insert(places.begin(), open_files.back().parent_path());
    for (const auto& folder : places) {
      std::error_code error;
      // The toolkit's own headers hold nothing that the outline doesn't know already.
      if (exists(folder / "cuda_runtime_api.h", error)) continue;
      const auto file = folder / spelled.substr(1, spelled.size() - 2);
      if (is_regular_file(file, error)) return canonical(file).string();
    }
    return {};
  }
};

struct Hooks : wave::context_policies::default_preprocessing_hooks {
  Reading* reading;
  explicit Hooks(Reading* shared) : reading(shared) {}

  template <class Context>
  bool found_directive(const Context& context, const WaveToken& token) {
    reading->directive = wave::token_id(token);
    // Compilers let a second #define replace the first, where Wave would keep the first.
    if (reading->directive == wave::T_PP_DEFINE) {
      const std::string name = reading->defined_name(reading->placed(token));
      if (!name.empty() && !name.starts_with("__") && context.is_defined_macro(name))
        const_cast<Context&>(context).remove_macro_definition(name);
    }
    return reading->directive == wave::T_PP_LINE || reading->directive == wave::T_PP_WARNING;
  }
  template <class Context, class Tokens>
  bool evaluated_conditional_expression(const Context&, const WaveToken&, const Tokens&, bool) {
    reading->directive = wave::T_UNKNOWN;
    return false;
  }
  template <class Context>
  bool found_include_directive(const Context&, const std::string& spelled, bool is_next) {
    const auto file = is_next ? std::nullopt : reading->find_include(spelled);
    if (!file && spelled.starts_with('"')) reading->result.missing_includes.insert(spelled);
    reading->located = file.value_or("");
    return !file;
  }
  template <class Context>
  bool locate_include_file(Context&, std::string& file, bool, const char*, std::string& folder,
                           std::string& native) {
    file = folder = native = reading->located;
    return true;
  }
  template <class Context>
  void opened_include_file(const Context&, const std::string&, const std::string&, bool) {
    reading->open_files.emplace_back(reading->located);
  }
  template <class Context>
  void returning_from_include_file(const Context&) {
    reading->open_files.pop_back();
  }
  template <class Context, class Parameters, class Tokens>
  void defined_macro(const Context&, const WaveToken& name, bool, const Parameters&,
                     const Tokens& body, bool) {
    if (reading->placed(name).file == nullptr) return;
    std::string previous;
    for (const WaveToken& token : body) {
      const SourceToken place = reading->placed(token);
      reading->lines_of_macros.emplace(place.file, place.line);
      if (is_blank(token)) continue;
      if (place.text == "(") reading->result.called_in_macros.insert(previous);
      previous = place.text;
    }
  }
  template <class Context, class Tokens>
  bool expanding_object_like_macro(const Context&, const WaveToken&, const Tokens&,
                                   const WaveToken& use) {
    reading->note_use(use);
    // An extension's name is a macro too, and its pragma needs the name.
    return reading->directive == wave::T_PP_PRAGMA && text_of(use).starts_with("cl_");
  }
  template <class Context, class Tokens, class Iterator>
  bool expanding_function_like_macro(const Context&, const WaveToken&,
                                     const std::vector<WaveToken>&, const Tokens&,
                                     const WaveToken& use, const std::vector<Tokens>&,
                                     const Iterator&, const Iterator&) {
    reading->note_use(use);
    return false;
  }
  template <class Context, class Exception>
  void throw_exception(const Context&, const Exception& error) {
    if constexpr (std::is_base_of_v<wave::preprocess_exception, Exception>) {
      using enum wave::preprocess_exception::error_code;
      const int code = error.get_errorcode();
      for (const int harmless :
           {last_line_not_terminated, pragma_message_directive, ill_formed_pragma_message,
            macro_redefinition, illegal_redefinition, bad_undefine_statement}) {
        if (code == harmless) return;
      }
      reading->note_fault(error);
      if (code == error_directive || code == ill_formed_expression) return;
    }
    throw error;
  }
};

/// Reads files as the rest of textune does, whatever their encoding.
struct LoadText {
  template <class Iteration>
  struct inner {  // NOLINT(readability-identifier-naming): Wave chooses this name.
    template <class Position>
    static void init_iterators(Iteration& iteration, const Position&,
                               wave::language_support language) {
      iteration.text = iteration.ctx.get_hooks().reading->load(iteration.filename.c_str()) + "\n\n";
      using Iterator = typename Iteration::iterator_type;
      iteration.first = Iterator(iteration.text.begin(), iteration.text.end(),
                                 Position(iteration.filename), language);
      iteration.last = Iterator();
    }
    std::string text;
  };
};

/// Wave cuts the numbers that it doesn't know, such as 0x1p-3f and 0.5h, into pieces.
bool continues_number(const std::string& number, const std::string& piece) {
  const auto is_digit = [](unsigned char letter) { return std::isdigit(letter) != 0; };
  if (!is_digit(number[0]) && !(number[0] == '.' && is_digit(number[1]))) return false;
  if (piece != "+" && piece != "-")
    return std::isalnum(static_cast<unsigned char>(piece[0])) != 0 || piece[0] == '.';
  const bool is_hex = number.starts_with("0x") || number.starts_with("0X");
  return std::tolower(number.back()) == (is_hex ? 'p' : 'e');
}

template <class Context>
void collect_tokens(Context& context, Reading& reading) {
  std::vector<SourceToken>& tokens = reading.result.tokens;
  std::string pragmas;
  bool in_pragma = false;
  bool follows_blank = true;
  for (const WaveToken& token : context) {
    reading.directive = wave::T_UNKNOWN;
    if (in_pragma || wave::token_id(token) == wave::T_PP_PRAGMA) {
      in_pragma = !text_of(token).ends_with('\n');
      pragmas += in_pragma ? text_of(token) : "\n";
      continue;
    }
    if (is_blank(token) || token.get_value().empty()) {
      follows_blank = true;
      continue;
    }
    SourceToken next = reading.placed(token);
    if (!std::exchange(follows_blank, false) && continues_number(tokens.back().text, next.text)) {
      tokens.back().text += next.text;
      continue;
    }
    if (reading.is_in_macro(next)) {
      next.file = reading.last_use.file;
      next.line = reading.last_use.line;
    }
    next.pragmas = std::exchange(pragmas, {});
    tokens.push_back(std::move(next));
    const std::size_t count = tokens.size();
    if (count >= 4 && tokens[count - 4].text == "_Pragma") {
      pragmas = fmt::format("{}_Pragma({})\n", tokens[count - 4].pragmas, tokens[count - 2].text);
      tokens.resize(count - 4);
      follows_blank = true;
    }
    if (count < max_source_tokens) continue;
    reading.result.fault = reading.kernel_file + ": its macros make too much text";
    return;
  }
}

}  // namespace

Preprocessed preprocess(const std::string& preamble, const std::string& file,
                        const std::vector<std::string>& folders, bool is_cxx) {
  // Wave's pools and grammars are shared by all its contexts.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  Reading reading{file, folders};
  std::string text = fmt::format("{}\n#include {}\n", preamble, kernel_alias);
  wave::context<std::string::iterator, wave::cpplexer::lex_iterator<WaveToken>, LoadText, Hooks>
      context(text.begin(), text.end(), "kernel.options", Hooks(&reading));
  context.set_language(static_cast<wave::language_support>(
      wave::support_cpp20 | wave::support_option_prefer_pp_numbers |
      wave::support_option_emit_pragma_directives | wave::support_option_no_character_validation));
  context.set_max_include_nesting_depth(200);
  if (!is_cxx)
    context.remove_macro_definition(std::string("__cplusplus"), /*even_predefined=*/true);
  for (const std::string& folder : folders) context.add_sysinclude_path(folder.c_str());
  try {
    collect_tokens(context, reading);
  } catch (const wave::cpp_exception& error) {
    reading.note_fault(error);
  } catch (const wave::cpplexer::lexing_exception& error) {
    reading.note_fault(error);
  }
  return std::move(reading.result);
}

bool is_up_to_date(const Preprocessed& source) {
  return std::ranges::all_of(source.texts, [](const auto& entry) {
    std::error_code error;
    return std::filesystem::exists(entry.first, error) &&
           read_text_file(entry.first, max_source_bytes) == entry.second;
  });
}

}  // namespace textune
