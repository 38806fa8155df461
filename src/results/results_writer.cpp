#include <fmt/format.h>

#include <cmath>
#include <iterator>

#include "data/json_text.hpp"
#include "results/atomic_file.hpp"
#include "results/named_files.hpp"
#include "results/results_fields.hpp"

namespace textune {
namespace {

// Appends to one string: a tree of 100,000 cases would take ten times the file's size in memory.
class RecordWriter {
 public:
  explicit RecordWriter(std::string& text) : text_(text) {}

  void operator()(std::string_view key, const auto& value) {
    start(key);
    put(value);
  }
  void required(std::string_view key, const auto& value) { (*this)(key, value); }
  void object(std::string_view key, const std::string& json_text) {
    start(key);
    text_ += json_text.empty() ? std::string_view("{}") : json_text;
  }
  void nullable(std::string_view key, const auto& value, bool unmeasured) {
    start(key);
    if (unmeasured && value == std::decay_t<decltype(value)>{}) {
      text_ += "null";
    } else {
      put(value);
    }
  }

  template <class T>
  void put(const T& value) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      append_json_quoted(text_, value);
    } else if constexpr (std::is_enum_v<T>) {
      put(name_of(value));
    } else if constexpr (std::is_arithmetic_v<T>) {
      fmt::format_to(std::back_inserter(text_), "{}", value);
    } else if constexpr (requires { typename T::mapped_type; }) {
      text_ += '{';
      for (const auto& [key, item] : value) (*this)(key_text(key), item);
      text_ += '}';
    } else if constexpr (requires { value.begin(); }) {
      text_ += '[';
      for (const auto& item : value) {
        separate();
        put(item);
      }
      text_ += ']';
    } else {
      text_ += '{';
      visit_fields(value, *this);
      text_ += '}';
    }
  }
  template <class T>
  void put(const std::optional<T>& value) {
    if (value) return put(*value);
    text_ += "null";
  }
  void put(double value) { text_ += json_number(value); }

 private:
  static std::string_view key_text(const std::string& key) { return key; }
  static std::string_view key_text(Feature key) { return name_of(key); }

  void separate() {
    if (text_.back() != '{' && text_.back() != '[') text_ += ',';
  }
  void start(std::string_view key) {
    separate();
    put(key);
    text_ += ':';
  }

  std::string& text_;
};

std::string record_text(const auto& record) {
  std::string text;
  RecordWriter(text).put(record);
  return text;
}

// A record a line, so that grep and diff work on the file.
void write_records(AtomicFile& file, std::string_view key, const auto& records,
                   const auto& text_of) {
  file.write(fmt::format(",\n\"{}\":[", key));
  for (const auto& record : records) {
    file.write(&record == records.data() ? "\n" : ",\n");
    file.write(text_of(record));
  }
  file.write("\n]");
}

}  // namespace

std::string to_json_text(const Case& measured) { return record_text(measured); }
std::string to_json_text(const Best& best) { return record_text(best); }
std::string to_json_text(const DeviceRecord& device) { return record_text(device); }

void write_results(const Results& results, const std::filesystem::path& path) {
  std::string head = "{";
  RecordWriter writer(head);
  writer("schema", results_schema);
  writer("version", results_version);
  const PathBase base(path);
  Results all_but_lists{results.command,     results.tool_version, results.date,  results.spec_hash,
                        results.kernel_hash, results.shard,        results.files, results.devices};
  for (FileRecord& file : all_but_lists.files) file.path = base.stored(file.path);
  visit_fields(all_but_lists, writer);
  ProblemPaths paths([&](const std::string& whole) { return base.stored(whole); });

  AtomicFile file(path);
  file.write(head);
  write_records(file, "cases", results.cases, [&](Case measured) {
    measured.problem = paths.rewritten(measured.problem);
    return record_text(measured);
  });
  write_records(file, "best", results.best, record_text<Best>);
  file.write("}\n");
  file.commit();
}

void write_code_facts(const CodeFacts& facts, const std::filesystem::path& path) {
  std::string head = "{";
  RecordWriter writer(head);
  writer("schema", code_facts_schema);
  writer("version", code_facts_version);
  visit_fields(facts, writer);
  AtomicFile file(path);
  file.write(head);
  write_records(file, "cases", facts.cases, record_text<CodeCase>);
  file.write("}\n");
  file.commit();
}

}  // namespace textune
