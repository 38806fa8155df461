#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

#include "cli/command.hpp"
#include "cli/spec_options.hpp"
#include "data/array_writing.hpp"
#include "model/spelling.hpp"
#include "results/atomic_file.hpp"
#include "results/output_guard.hpp"
#include "run/call_files.hpp"
#include "run/runner.hpp"

namespace textune {
namespace {

struct ApplyFlags {
  std::string results;
  std::vector<std::string> data;
  std::vector<std::string> scalars;
  std::vector<std::string> outputs;
  std::string output_extent;
  RunnerRequest request;
};

struct NamedPath {
  const CallParameter* parameter;  ///< It is null for a path that has no name before it.
  std::string path;
};

/// Reads NAME=PATH. A path may have an equals sign of its own.
NamedPath named_path(std::span<const CallParameter> parameters, const std::string& text) {
  const std::size_t equals = text.find('=');
  const std::string name = text.substr(0, equals);
  const auto found = std::ranges::find(parameters, name, &CallParameter::name);
  if (equals == std::string::npos || found == parameters.end()) return {nullptr, text};
  if (equals + 1 == text.size()) throw InputError(text + ": the path is missing; write NAME=FILE");
  return {&*found, text.substr(equals + 1)};
}

std::vector<double> listed_numbers(const std::string& flag, const std::string& text,
                                   const char* separators, std::string_view example) {
  std::vector<double> numbers;
  for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
    end = text.find_first_of(separators, start);
    ParameterValue item{text.substr(start, end - start)};
    std::erase_if(item.text, [](char letter) { return std::strchr(" []", letter) != nullptr; });
    const std::optional<double> number = item.number();
    if (!number)
      throw InputError(
          fmt::format("{}: {} is no number; write {}", flag, in_quotes(item.text), example));
    numbers.push_back(*number);
  }
  return numbers;
}

void read_numbers(const ApplyFlags& flags, Call& call) {
  for (const std::string& text : flags.scalars) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos)
      throw InputError(fmt::format("--set {}: write NAME=VALUE, such as gain=2", text));
    call.scalars[text.substr(0, equals)] =
        listed_numbers("--set", text.substr(equals + 1), ",", "gain=2 or origin=0,0.5");
  }
  if (flags.output_extent.empty()) return;
  for (const double side :
       listed_numbers("--output-extent", flags.output_extent, "x,", "640x480")) {
    if (side != std::floor(side) || std::abs(side) > 1e18)
      throw InputError(fmt::format("--output-extent: {} is no side; write 640x480", side));
    call.output_extent.push_back(static_cast<std::int64_t>(side));
  }
}

void read_arrays(const ApplyFlags& flags, std::span<const CallParameter> parameters,
                 CallFiles& files, Call& call) {
  std::map<const CallParameter*, std::vector<std::string>> paths;
  for (const std::string& text : flags.data) {
    const auto [parameter, path] = named_path(parameters, text);
    const std::string name = text.substr(0, text.find('='));
    if (parameter == nullptr && name != text && !std::filesystem::exists(text) &&
        name.find('/') == std::string::npos) {
      std::vector<std::string_view> names;
      for (const CallParameter& each : parameters) names.emplace_back(each.name);
      throw InputError(fmt::format("--data: the spec has no input, table or argument named {}; {}",
                                   in_quotes(name), suggestion(name, names)));
    }
    // A kernel that reads no image takes a bare path for its first buffer.
    const auto first = std::ranges::find_if(parameters, [](const CallParameter& each) {
      return each.role != Role::scalar && each.role != Role::out;
    });
    if (parameter == nullptr && first == parameters.end())
      throw InputError("--data: the kernel reads no array; leave the flag out");
    paths[parameter != nullptr ? parameter : &*first].push_back(path);
  }
  if (parameters[0].role == Role::image && !paths.contains(&parameters[0]))
    throw InputError(fmt::format("--data: no file is given for {}; name one", parameters[0].name));
  for (const auto& [parameter, list] : paths) files.read(*parameter, list, call);
}

/// Each file to write, with the name of the array that it gets.
std::vector<std::pair<std::string, std::string>> output_paths(
    const ApplyFlags& flags, std::span<const CallParameter> parameters) {
  std::vector<std::string> written;
  for (const CallParameter& each : parameters) {
    if (each.role == Role::out || each.role == Role::inout) written.push_back(each.name);
  }
  std::vector<std::pair<std::string, std::string>> paths;
  for (const std::string& text : flags.outputs) {
    const auto [parameter, path] = named_path(parameters, text);
    if (path.empty()) throw InputError("-o: the path is empty; name a file");
    if (parameter == nullptr ? written.size() > 1
                             : std::ranges::count(written, parameter->name) == 0) {
      throw InputError(fmt::format("-o {}: say which output it gets, as in -o {}=FILE; there {} {}",
                                   text, written[0], written.size() > 1 ? "are" : "is",
                                   fmt::join(written, ", ")));
    }
    paths.emplace_back(path, parameter == nullptr ? written[0] : parameter->name);
  }
  return paths;
}

FileArray file_array_like(const ArrayView& array) {
  return {.shape = array.shape, .kind = array.type.kind, .element_bytes = array.type.bytes};
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "textune: warning: {}\n", warning);
}

int run_apply(const ApplyFlags& flags) {
  const Results results = read_results(flags.results);
  Runner runner(results, flags.request);
  const Problem& tuned = runner.cases()[0].problem;
  const auto paths = output_paths(flags, runner.parameters());
  Call call;
  read_numbers(flags, call);
  std::vector<std::string> readings;
  CallFiles files(tuned, [&](const std::string& line) { readings.push_back(line); });
  read_arrays(flags, runner.parameters(), files, call);

  OutputGuard guard;
  guard.reads(flags.results, results);
  for (const std::string& file : files.files()) guard.reads(file);
  for (const auto& [path, name] : paths) guard.writes(path);
  std::vector<Bytes> memory;
  for (const OutputArray& output : runner.outputs_of(call)) {
    ArrayView& view = call.outputs[output.name] =
        dense_host_view(nullptr, output.type, output.shape);
    check_host_memory(view.elements() * view.type.bytes, output.name);
    view.data = memory.emplace_back(view.elements() * view.type.bytes).data();
  }
  const auto written = [&](const std::string& name) -> const ArrayView& {
    return (call.outputs.contains(name) ? call.outputs : call.arrays).at(name);
  };
  for (const auto& [path, name] : paths) check_array_file(file_array_like(written(name)), path);

  const RunReport report = runner.run(call);
  // These lines wait until now, so that a refusal is the only one.
  std::ranges::for_each(readings, say_reading);
  print_warnings(runner.warnings());
  std::vector<std::string> warnings = files.warnings();
  if (!report.fallback.empty())
    warnings.push_back("plain global loads stood in for the tuned variant: " + report.fallback);
  for (const auto& [path, name] : paths) {
    FileArray array = file_array_like(written(name));
    array.elements.assign(written(name).memory().begin(), written(name).memory().end());
    write_file_atomically(path, array_file_contents(std::move(array), path,
                                                    tuned.inputs[0].image.format.scalar, warnings));
  }
  print_warnings(warnings);
  fmt::print(stderr, "Ran {} on {} ({}).\n", report.case_id, runner.device().id,
             runner.device().name);
  return exit_fine;
}

}  // namespace

Command apply_command() {
  const auto flags = std::make_shared<ApplyFlags>();
  return {
      "apply",
      "Run the winner on data of any size, and write a .npy file or a picture",
      "textune apply out.json --data photo.png -o rotated.png",
      {{"RESULTS", "A results file", &flags->results, true},
       {"--data", "The image, or NAME=FILE for another input, a table or a kernel's buffer",
        &flags->data},
       {"-o,--output", "A .npy, .png, .tif, .pgm or .ppm file, or NAME=FILE for one of several",
        &flags->outputs, true},
       {"--set", "NAME=VALUE for one of a kernel's scalars; may be repeated", &flags->scalars},
       {"--output-extent", "Such as 640x480 (default: it follows the data)", &flags->output_extent},
       {"--case", "Run the case with this id, not the winner", &flags->request.case_id},
       {"--device", "Such as cuda:0 (default: the one that was tuned)", &flags->request.device}},
      [flags] { return run_apply(*flags); }};
}

}  // namespace textune
