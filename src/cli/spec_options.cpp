#include "cli/spec_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/error.hpp"
#include "space/setting_key.hpp"

namespace textune {
namespace {

/// The settings that have flags, in the order of --help: by section, and switches last.
std::vector<SettingRow> flag_rows() {
  std::vector<SettingRow> rows;
  std::ranges::copy_if(setting_rows, std::back_inserter(rows),
                       [](const SettingRow& row) { return !row.flag.empty(); });
  // Two of the patterns' parameters are so common that they have flags too.
  rows.push_back(
      special_row("pattern.angle", {.flag = "--angle", .help = "The pattern's angle in degrees"}));
  rows.push_back(special_row("pattern.scale", {.flag = "--scale", .help = "The pattern's scale"}));
  std::ranges::stable_sort(rows, {}, [](const SettingRow& row) {
    return std::tuple(row.kind == ValueKind::boolean, row.section == Section::spec, row.section,
                      !row.flag_leads);
  });
  return rows;
}

}  // namespace

void SpecOptions::add_to(std::vector<Option>& options) {
  options.push_back(
      {"SPEC", "A JSON file, or the name of a built-in suite or pattern", &spec, true});
  for (const SettingRow& row : flag_rows()) {
    const std::string flag(row.flag);
    if (row.kind == ValueKind::boolean) {
      options.push_back({flag, std::string(row.help), &switches[flag]});
    } else {
      options.push_back({flag, std::string(row.help), &values[flag]});
    }
  }
  options.push_back(
      {"--data",
       "The image's file; repeat it, or give 'slice*.png', for one file a slice or mip level",
       &data});
  options.push_back(
      {"--set", "KEY=VALUE for any spec key, such as image.row_pitch=2048", &assignments});
}

std::vector<Override> SpecOptions::overrides() const {
  std::vector<Override> given;
  for (const SettingRow& row : flag_rows()) {
    const std::string flag(row.flag);
    if (row.kind == ValueKind::boolean) {
      if (switches.at(flag)) given.push_back({std::string(row.path), "true", flag});
    } else if (!values.at(flag).empty()) {
      given.push_back({std::string(row.path), values.at(flag), flag});
    }
  }
  for (const std::string& file : data) given.push_back({"data", file, "--data"});
  for (const std::string& assignment : assignments) {
    const auto equals = assignment.find('=');
    if (equals == std::string::npos || equals == 0) {
      throw InputError(
          fmt::format("--set {}: write KEY=VALUE, such as image.row_pitch=2048", assignment));
    }
    given.push_back({assignment.substr(0, equals), assignment.substr(equals + 1), "--set"});
  }
  return given;
}

void say_reading(const std::string& line) {
  static std::set<std::string> said;
  if (said.insert(line).second) fmt::print(stderr, "textune: {}\n", line);
}

Spec SpecOptions::load() const {
  Spec loaded = Spec::load(spec, overrides());
  loaded.on_reading(say_reading);
  for (const std::string& warning : loaded.warnings()) {
    fmt::print(stderr, "textune: warning: {}\n", warning);
  }
  return loaded;
}

void DeviceOptions::add_to(std::vector<Option>& options) {
  options.push_back({"--device", "Such as cuda:0 or opencl:0 (default: the best one)", &device});
  options.push_back({"--require-gpu", "Fail rather than run on a CPU", &require_gpu});
}

}  // namespace textune
