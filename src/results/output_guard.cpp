#include "results/output_guard.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include "data/input_file.hpp"
#include "results/atomic_file.hpp"
#include "results/named_files.hpp"
#include "spec/field.hpp"
#include "spec/keys.hpp"

namespace textune {
namespace {

constexpr std::array<std::string_view, 6> file_kind_words{
    "results", "a journal", "a history", "compiler facts", "a spec", "something else"};

/// A spec with a mistake in it is still someone's work, so one of its keys is proof enough.
bool is_spec_text(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos || std::string_view("{[/").find(text[start]) == text.npos)
    return false;
  constexpr std::array sure_keys{"image", "sampler", "pattern", "kernel",
                                 "data",  "inputs",  "variant", "sweep"};
  Field spec;
  try {
    spec = parse_fields(text, std::make_shared<Origin>(Origin{.files_must_exist = false}));
  } catch (const InputError&) {
    // A header starts with a comment too, but goes on with code.
    static const std::regex first_key(
        R"(^(\s*//[^\n]*\n)*\s*(\[\s*)?\{(\s*//[^\n]*\n)*\s*["']?(image|sampler|pattern|kernel|data|inputs|variant|description|\$schema)\b)");
    return std::regex_search(std::string(text.substr(0, 1024)), first_key);
  }
  if (spec.items().empty() || spec.items().front().kind != Field::Kind::object) return false;
  Field first = spec.items().front();
  if (std::ranges::any_of(sure_keys, [&](const char* key) { return first.find(key) != nullptr; }))
    return true;
  try {
    normalise_keys(first);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// A crash may cut a journal or a history short within its very first line.
bool is_torn_at_start(const std::filesystem::path& file) {
  constexpr std::string_view start = R"({"schema":"textune.)";
  std::string text(start.size(), '\0');
  text.resize(std::fread(text.data(), 1, text.size(), open_input(file).get()));
  return std::filesystem::file_size(file) < 4096 && start.starts_with(text.c_str());
}

bool is_one_file(const std::filesystem::path& one, const std::filesystem::path& other) {
  std::error_code error;
  if (exists(one, error)) return equivalent(one, other, error);
  return weakly_canonical(absolute(one), error) == weakly_canonical(absolute(other), error) &&
         !error;
}

}  // namespace

// A script may have moved the schema's key.
FileKind kind_of_file(const std::filesystem::path& file) {
  std::string text;
  try {
    text = read_text_file(file, max_results_bytes);
  } catch (const InputError&) {
    return FileKind::other;
  }
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start != std::string::npos && text[start] == '{') {
    static const std::regex schema(
        R"re(^"schema"\s*:\s*"textune\.(results|journal|history|code)")re");
    for (auto at = text.find("\"schema\""); at != text.npos; at = text.find("\"schema\"", at + 1)) {
      const std::string member = text.substr(at, 64);
      std::smatch name;
      if (!std::regex_search(member, name, schema)) continue;
      return name[1] == "results"   ? FileKind::results
             : name[1] == "code"    ? FileKind::code_facts
             : name[1] == "journal" ? FileKind::journal
                                    : FileKind::history;
    }
  }
  return is_spec_text(text) ? FileKind::spec : FileKind::other;
}

void OutputGuard::reads(const std::filesystem::path& file) {
  if (!file.empty()) claims_.push_back({file, "an input"});
}

void OutputGuard::reads(const Spec& spec) {
  std::error_code error;
  if (std::filesystem::is_regular_file(spec.name(), error))
    claims_.push_back({spec.name(), "the spec, which is an input"});
  for (const std::string& file : spec.files())
    claims_.push_back({file, fmt::format("an input that {} names", spec.name())});
}

void OutputGuard::reads(const std::filesystem::path& file, const Results& results) {
  claims_.push_back({file, "the results, which are an input"});
  std::set<std::string> named = files_named_by(results.cases);
  for (const FileRecord& record : results.files) named.insert(record.path);
  for (const std::string& path : named)
    claims_.push_back({path, fmt::format("an input that {} names", file.string())});
}

void OutputGuard::writes(const std::filesystem::path& file, FileKind kind) {
  std::error_code error;
  if (file.empty() || is_other(file, error)) return;
  const auto refuse = [&](std::string_view what) {
    throw file_error(file, "writing it would replace {}; choose another path", what);
  };
  for (const Claim& claim : claims_) {
    if (is_one_file(file, claim.file)) refuse(claim.role);
  }
  if (is_regular_file(file, error) && file_size(file, error) > 0) {
    const FileKind found = kind_of_file(file);
    const bool appends = kind == FileKind::journal || kind == FileKind::history;
    if (found != kind && !(appends && found == FileKind::other && is_torn_at_start(file))) {
      const auto words = [](FileKind of) { return file_kind_words[static_cast<std::size_t>(of)]; };
      refuse(found == FileKind::other ? fmt::format("a file that is not {}", words(kind))
                                      : std::string(words(found)));
    }
  }
  if (kind != FileKind::journal && kind != FileKind::history) check_writable(file);
  claims_.push_back({file, "another of this command's outputs"});
}

void OutputGuard::writes_run(const std::filesystem::path& results_file) {
  writes(results_file, FileKind::results);
  if (!results_file.empty()) writes(results_file.string() + ".journal", FileKind::journal);
}

}  // namespace textune
