#include "spec/spec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "data/input_file.hpp"
#include "model/spelling.hpp"
#include "spec/blanks.hpp"
#include "spec/overrides.hpp"
#include "spec/parsed_spec.hpp"
#include "spec/sweeps.hpp"

namespace textune {

const std::map<std::string, std::string_view>& suite_files();

namespace {

[[noreturn]] void refuse_spec_name(const std::string& name) {
  const std::vector<std::string> suites = suite_names();
  std::vector<std::string_view> patterns;
  for (const PatternKind& pattern : pattern_kinds()) patterns.emplace_back(pattern.name);
  std::vector<std::string_view> names(suites.begin(), suites.end());
  names.insert(names.end(), patterns.begin(), patterns.end());
  std::string way_out = suggestion(name, names);
  if (!way_out.ends_with('?')) {
    way_out = fmt::format("name a JSON file, a suite ({}) or a pattern ({})",
                          fmt::join(suites, ", "), fmt::join(patterns, ", "));
  }
  throw file_error(name, "no such file, suite or pattern; {}", way_out);
}

}  // namespace

std::vector<std::string> suite_names() {
  std::vector<std::string> names;
  for (const auto& suite : suite_files())
    names.push_back(std::filesystem::path(suite.first).stem());
  return names;
}

Spec Spec::load(const std::string& name, const std::vector<Override>& overrides) {
  namespace fs = std::filesystem;
  if (name == "-")
    return parse(read_text_file("/dev/stdin", max_spec_bytes), "<stdin>", ".", overrides);
  std::error_code error;
  const fs::file_status status = fs::status(name, error);
  // A folder called warp mustn't hide the pattern.
  if (!fs::exists(status) || fs::is_directory(status)) {
    for (const auto& [file, text] : suite_files()) {
      if (same_name(name + ".json", file)) return parse(text, name, ".", overrides);
    }
    for (const PatternKind& pattern : pattern_kinds()) {
      if (!same_name(name, pattern.name)) continue;
      return parse(fmt::format(R"({{"pattern": "{}"}})", pattern.name), name, ".", overrides);
    }
    if (!fs::exists(status)) refuse_spec_name(name);
  }
  // A pipe, such as the shell's <(...), lies in no folder of the user's.
  const fs::path folder = fs::is_regular_file(status) ? fs::absolute(name).parent_path() : ".";
  return parse(read_text_file(name, max_spec_bytes), name, folder, overrides);
}

Spec Spec::parse(std::string_view text, const std::string& name,
                 const std::filesystem::path& folder, const std::vector<Override>& overrides) {
  const auto origin = std::make_shared<Origin>(Origin{name, folder});
  Field spec = parse_fields(text, origin);
  if (spec.kind == Field::Kind::object && spec.find("cases") && spec.find("schema")) {
    spec.fail("holds results, not a spec; time its cases again with textune rerun");
  }
  mark_sweeps(spec);
  if (spec.kind == Field::Kind::list) {
    if (spec.children.empty()) spec.fail("the list of specs is empty; add one");
    spec.kind = Field::Kind::sweep;
  }
  normalise_keys(spec);
  const auto flags = apply_overrides(spec, overrides);
  refuse_blanks(spec);

  auto parsed = std::make_shared<Parsed>(Parsed{name, Plan(std::move(spec))});
  parsed->files = origin->files;
  for (const auto& flag : flags) parsed->files.insert(flag->files.begin(), flag->files.end());
  return Spec(std::move(parsed));
}

const std::string& Spec::name() const { return parsed_->name; }

const std::vector<std::string>& Spec::warnings() const { return parsed_->plan.warnings(); }

const std::set<std::string>& Spec::files() const { return parsed_->files; }

const UserKernel* Spec::kernel() const {
  Draft draft;
  parsed_->plan.fill(0, draft);
  // A plan keeps all of its kernels, so this one outlives the draft.
  const auto* kernel = draft.top().find<std::shared_ptr<const UserKernel>>("kernel");
  return kernel != nullptr ? kernel->get() : nullptr;
}

std::uint64_t Spec::combinations() const { return parsed_->plan.combinations(); }

std::string Spec::hash() const {
  namespace fs = std::filesystem;
  Fingerprint print;
  print.add(parsed_->plan.fingerprint());
  for (const std::string& file : parsed_->files) {
    std::error_code error;
    if (!fs::is_regular_file(file, error)) continue;
    print.add(fs::file_size(file, error),
              fs::last_write_time(file, error).time_since_epoch().count());
  }
  return fmt::format("{:016x}", print.value());
}

}  // namespace textune
