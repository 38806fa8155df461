#include "source/draft/spec_draft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "data/input_file.hpp"
#include "data/json_text.hpp"
#include "model/spelling.hpp"
#include "source/draft/drafting.hpp"

namespace textune {
namespace {

std::string qualified_name(const OutlinedFunction& function) {
  std::string name;
  for (const std::string& space : function.namespaces) name += space.empty() ? "" : space + "::";
  return name + function.name;
}

std::vector<std::string> kernel_names_in(const KernelFile& file) {
  std::vector<std::string> names;
  for (const OutlinedFunction* kernel : file.kernels()) {
    if (std::ranges::count(names, qualified_name(*kernel)) == 0)
      names.push_back(qualified_name(*kernel));
  }
  return names;
}

std::shared_ptr<const KernelFile> read_whole_file(const UserKernel& kernel) {
  // The block's macros stay in sight, so that an array which they size isn't taken for a fixed one.
  ParameterValues macros;
  for (const char* name : block_side_macros) macros[name] = {name};
  auto file = read_kernel_file(kernel, macros);
  if (!file->kernels().empty() && file->source.fault.empty()) return file;
  if (!file->source.fault.empty())
    throw InputError(file->source.fault + "; give -D or -I for what the file needs");
  throw file_error(kernel.file,
                   "has no __global__ or __kernel function; name the file that defines your "
                   "kernel, and give -D or -I for what it needs");
}

/// A path nearby is relative, so that the spec can move with the kernel.
std::string path_from(const std::filesystem::path& folder, const std::string& path) {
  if (folder.empty()) return path;
  std::error_code error;
  const std::string near = std::filesystem::relative(path, folder, error).string();
  return near.empty() || near.starts_with("../../../") ? path : near;
}

std::string entry_json(const UserKernel& kernel, const OutlinedFunction& entry) {
  const auto lacks_default = [](const Declaration& parameter) { return !parameter.is_initialised; };
  if (entry.template_parameters.empty() || kernel.entry.find('<') != std::string::npos)
    return json_quoted(kernel.entry);
  if (std::ranges::none_of(entry.template_parameters, lacks_default))
    return json_quoted(kernel.entry + "<>");
  std::vector<std::string> names;
  for (const Declaration& parameter : entry.template_parameters) names.push_back(parameter.name);
  return blank(
      fmt::format("{}<{}> with its template arguments", kernel.entry, fmt::join(names, ", ")));
}

std::string heading(const UserKernel& kernel, const Drafting& drafting) {
  std::string text = fmt::format(
      "This is a spec for {} ({}). Replace each text that is marked FILL IN by a value, and look "
      "over the guesses. Then run textune check and textune tune on it.",
      kernel.entry, short_place(drafting.entry.head.back()));
  std::vector<std::string> others = kernel_names_in(drafting.file);
  std::erase(others, qualified_name(drafting.entry));
  if (!others.empty())
    text += fmt::format("\nThe file also has {}, which --entry chooses.", fmt::join(others, ", "));
  for (const std::string& include : drafting.file.source.missing_includes)
    text += fmt::format(
        "\nThe include {} was not found, so the types may be incomplete. Give its folder by -I.",
        include);
  return text;
}

std::string threads_json(const Drafting& drafting) {
  const bool is_folded = !drafting.inputs.empty() && dimensions(drafting.inputs[0].type) == 2;
  if (drafting.axes == 1) return is_folded ? R"(["width * height"])" : R"(["width"])";
  return drafting.axes == 2 ? R"(["width", "height"])" : R"(["width", "height", "depth"])";
}

}  // namespace

std::string short_place(const SourceToken& token) {
  const std::string place = place_of(token);
  return place.substr(place.rfind('/') + 1);
}

bool Drafting::says(std::initializer_list<std::string_view> words) const {
  return std::ranges::any_of(reach.functions, [&](const OutlinedFunction* function) {
    const auto is_word = [](const SourceToken& token, std::string_view word) {
      return token.text == word;
    };
    const TokenSpan body = function->body;
    return std::search(body.begin(), body.end(), words.begin(), words.end(), is_word) != body.end();
  });
}

std::string draft_spec(UserKernel kernel, const std::filesystem::path& folder) {
  const std::vector<std::string> names = kernel_names_in(*read_whole_file(kernel));
  if (kernel.entry.empty()) kernel.entry = names.front();
  const auto file = read_whole_file(kernel);
  const OutlinedFunction* entry = file->entry_function();
  if (entry == nullptr && std::ranges::count(names, kernel.entry) > 0)
    throw file_error(kernel.file, "has several kernels named {}; give each a name of its own",
                     kernel.entry);
  if (entry == nullptr) {
    const std::vector<std::string_view> views(names.begin(), names.end());
    throw file_error(kernel.file, "has no kernel {}; {}", in_quotes(kernel.entry),
                     suggestion(kernel.entry, views));
  }
  Drafting drafting{*file, *entry, reach_of(*file, *entry)};
  if (!drafting.reach.obstacles.empty() && !file->language.empty())
    throw InputError(drafting.reach.obstacles.front());
  drafting.axes = grid_axes(drafting);
  drafting.inputs = find_inputs(drafting);

  CommentedJson spec{.json = "{", .comment = heading(kernel, drafting)};
  draft_inputs(drafting, spec);
  CommentedJson& own = spec.add("kernel", "{");
  own.add("file", json_quoted(path_from(folder, kernel.file)));
  own.add("entry", entry_json(kernel, *entry));
  if (!kernel.options.empty()) {
    CommentedJson& options = own.add("options", "[");
    for (const std::string& option : kernel.options)
      options.add("",
                  json_quoted(option.starts_with("-I") ? "-I" + path_from(folder, option.substr(2))
                                                       : option));
  }
  draft_arguments(drafting, own);
  if (const auto& shared = drafting.reach.dynamic_shared) {
    own.add("shared_bytes", blank("an expression, such as 4 * block_threads"),
            fmt::format("This is the size of the extern __shared__ array {} ({}).", shared->name,
                        short_place(shared->place())));
  }
  own.add("threads", threads_json(drafting),
          "These are threads, not blocks. They are rounded up to whole blocks.");
  draft_blocks(drafting, own);
  return spec.text();
}

}  // namespace textune
