#include "backends/opencl/redirect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "backends/opencl/redirect_calls.hpp"
#include "codegen/definitions.hpp"
#include "model/error.hpp"
#include "source/kernel_file.hpp"

namespace textune::opencl {
namespace {

/// Joins tokens into text in which each keeps its file and line.
class PlacedText {
 public:
  /// Writes `text` where the token stood, after the token's pragmas.
  void add(const SourceToken& token, std::string_view text) {
    if (!token.pragmas.empty()) {
      text_ << '\n' << token.pragmas;
      file_ = nullptr;
    }
    constexpr int most_blank_lines = 4;
    if (token.file == file_ && token.line >= line_ && token.line <= line_ + most_blank_lines) {
      text_ << std::string(token.line - line_, '\n');
    } else if (token.file != nullptr) {
      text_ << "\n#line " << token.line << ' ' << std::quoted(*token.file) << '\n';
    }
    file_ = token.file;
    line_ = token.line;
    text_ << ' ' << text;
  }
  void add(TokenSpan tokens) {
    for (const SourceToken& token : tokens) add(token, token.text);
  }
  void add(std::string_view text) { text_ << text; }
  [[nodiscard]] std::string text() const { return text_.str(); }

 private:
  std::ostringstream text_;
  const std::string* file_ = nullptr;
  int line_ = 0;
};

/// The input that each of a function's parameters is, by the parameter's position.
using ImageBindings = std::map<std::size_t, std::size_t>;

class Redirection {
 public:
  Redirection(const KernelFile& file, const OutlinedFunction& entry,
              std::vector<RedirectedImage> inputs)
      : file_(file), entry_(entry), inputs_(std::move(inputs)) {}

  std::string text(const ImageBindings& bindings) {
    copy_of(entry_, bindings);
    std::string rest;
    const SourceToken* next = file_.source.tokens.data();
    const auto keep_up_to = [&](const SourceToken* end) {
      PlacedText kept;
      kept.add(TokenSpan(next, end));
      rest += kept.text();
    };
    for (const OutlinedFunction& function : file_.outline.functions) {
      const auto own = copies_.find(&function);
      // A declaration that the outline took for a function's, and that has no image, stays.
      if (own == copies_.end() && function.body.empty() && !function.is_kernel() &&
          !has_handles(function))
        continue;
      keep_up_to(function.whole.data());
      next = function.whole.data() + function.whole.size();
      if (own == copies_.end()) {
        rest += "\n" + function.whole.front().pragmas;
        continue;
      }
      for (const auto& [key, copy] : own->second) rest += copy;
    }
    keep_up_to(file_.source.tokens.data() + file_.source.tokens.size());
    std::string calls = "#line 1 \"textune's image functions\"\n";
    for (const auto& [name, definition] : image_functions_) calls += definition;
    if (calls.find("half4") != std::string::npos)
      calls.insert(0, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    return calls + rest + "\n";
  }

 private:
  [[nodiscard]] SourceType type_at(const OutlinedFunction& function, std::size_t i) const {
    return file_.file_scope().type_of(function.parameters[i]);
  }
  [[nodiscard]] bool is_sampler(const OutlinedFunction& function, std::size_t i) const {
    return type_at(function, i).kind == SourceType::Kind::sampler;
  }
  [[nodiscard]] bool has_handles(const OutlinedFunction& function) const {
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      if (is_sampler(function, i) || type_at(function, i).image) return true;
    }
    return false;
  }

  /// The PARAMETERS or ARGUMENTS of the inputs, each after a comma.
  [[nodiscard]] std::string sources(const ImageBindings& bindings, std::string_view macro,
                                    bool all = false) const {
    std::string text;
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
      const auto is_it = [&](const auto& binding) { return binding.second == input; };
      if (all || std::ranges::any_of(bindings, is_it))
        text += fmt::format(", {}{}", inputs_[input].prefix, macro);
    }
    return text;
  }

  static std::string name_with(const std::string& name, const ImageBindings& bindings) {
    std::string prefix;
    for (const auto& [position, input] : bindings)
      prefix += fmt::format("p{}i{}_", position, input);
    return prefix.empty() ? name : "tt_" + prefix + name;
  }

  void copy_of(const OutlinedFunction& function, const ImageBindings& bindings) {
    if (!copies_[&function].try_emplace(bindings).second) return;
    const bool is_entry = &function == &entry_;
    const TokenSpan whole = function.whole;
    const std::size_t open = function.parameter_list.data() - 1 - whole.data();
    PlacedText out;
    out.add("\n");
    out.add(whole.first(open - 1));
    out.add(whole[open - 1], (is_entry ? function.name : name_with(function.name, bindings)) + "(");
    const std::vector<TokenSpan> items = list_items(function.parameter_list);
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (i > 0) out.add(",");
      if (bindings.contains(i) || (i < function.parameters.size() && is_sampler(function, i))) {
        out.add(items[i][0], "__global void* " + function.parameters[i].name);
      } else {
        out.add(items[i]);
      }
    }
    out.add(sources(bindings, "PARAMETERS", is_entry));
    out.add(between(whole, closing_bracket(whole, open), whole.size() - function.body.size()));
    rewrite(function.body, function, bindings, out);
    copies_[&function][bindings] = out.text();
  }

  /// The input that the expression names, within a function that has these bindings.
  static std::optional<std::size_t> input_in(TokenSpan expression, const OutlinedFunction& function,
                                             const ImageBindings& bindings) {
    const TokenSpan name = without_parentheses(expression);
    for (const auto& [position, input] : bindings) {
      if (name.size() == 1 && name[0].text == function.parameters[position].name) return input;
    }
    return {};
  }

  void rewrite(TokenSpan tokens, const OutlinedFunction& within, const ImageBindings& bindings,
               PlacedText& out) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const TokenSpan rest = tokens.subspan(i);
      if (is_among(text_at(tokens, i - 1), {";", "{", "}"}) && declares_samplers(rest)) {
        i += find_outside_brackets(rest, ";");
      } else if (is_name(rest[0].text) && text_at(rest, 1) == "(" &&
                 rewrite_call(rest, within, bindings, out)) {
        i += closing_bracket(rest, 1);
      } else {
        out.add(rest[0], rest[0].text);
      }
    }
  }

  /// Such a statement goes, since no read of the copy has a sampler.
  [[nodiscard]] bool declares_samplers(TokenSpan rest) const {
    if (!is_name(rest[0].text) || rest[0].text == "typedef") return false;
    const auto declared = declarations_in(rest.first(find_outside_brackets(rest, ";")));
    return !declared.empty() &&
           file_.file_scope().type_of(declared[0]).kind == SourceType::Kind::sampler;
  }

  /// Returns false, having written nothing, for a call that can stay as it is.
  bool rewrite_call(TokenSpan call, const OutlinedFunction& within, const ImageBindings& bindings,
                    PlacedText& out) {
    const std::string& name = call[0].text;
    const std::vector<TokenSpan> arguments = list_items(inside_brackets(call, 1));
    ImageBindings passed;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (const auto input = input_in(arguments[i], within, bindings)) passed[i] = *input;
    }
    if (passed.contains(0) && is_image_function(name)) {
      const bool has_sampler = arguments.size() == 3;
      const std::string own =
          fmt::format("tt_{}{}_{}", has_sampler ? "sampled_" : "", name, passed[0]);
      if (!image_functions_.contains(own))
        image_functions_[own] = image_function(name, own, inputs_[passed[0]], has_sampler);
      out.add(call[0], fmt::format("{}({}ARGUMENTS", own, inputs_[passed[0]].prefix));
      if (arguments.size() > 1) {
        out.add(",");
        rewrite(arguments.back(), within, bindings, out);
      }
      out.add(")");
      return true;
    }
    const OutlinedFunction* callee = nullptr;
    for (const OutlinedFunction& function : file_.outline.functions) {
      if (function.name != name || !takes(function, arguments.size(), passed)) continue;
      copy_of(function, passed);
      callee = &function;
    }
    if (callee == nullptr && !passed.empty()) {
      throw InputError(
          fmt::format("{}: {} is given an image, but textune can't redirect it; read the image "
                      "with read_imagef, read_imagei or read_imageui",
                      place_of(call[0]), name));
    }
    if (callee == nullptr || !has_handles(*callee)) return false;
    out.add(call[0], name_with(name, passed) + "(");
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (i > 0) out.add(",");
      if (passed.contains(i) || is_sampler(*callee, i)) {
        out.add(" (__global void*)0");
      } else {
        rewrite(arguments[i], within, bindings, out);
      }
    }
    out.add(sources(passed, "ARGUMENTS") + ")");
    return true;
  }

  /// Whether a call with these images could mean this one of several overloads.
  [[nodiscard]] bool takes(const OutlinedFunction& function, std::size_t count,
                           const ImageBindings& passed) const {
    if (function.parameters.size() != count) return false;
    for (std::size_t i = 0; i < count; ++i) {
      const SourceType type = type_at(function, i);
      const bool is_read = type.kind == SourceType::Kind::texture;
      if (is_read != passed.contains(i) ||
          (is_read && type.image != inputs_[passed.at(i)].image.type))
        return false;
    }
    return true;
  }

  const KernelFile& file_;
  const OutlinedFunction& entry_;
  std::vector<RedirectedImage> inputs_;
  std::map<const OutlinedFunction*, std::map<ImageBindings, std::string>> copies_;
  std::map<std::string, std::string> image_functions_;
};

}  // namespace

std::string redirected_kernel(const Problem& problem, const ParameterValues& macros,
                              const std::vector<std::string>& scopes,
                              const std::vector<bool>& rounds) {
  const UserKernel& kernel = problem.kernel.value();
  const auto file = read_kernel_file(kernel, macros);
  if (!file->source.fault.empty())
    throw InputError(file->source.fault + "; the kernel's image reads can't be redirected");
  if (!file->source.missing_includes.empty()) {
    throw InputError(
        fmt::format("{}: can't find the include {}; name its folder by -I in kernel.options",
                    kernel.file, *file->source.missing_includes.begin()));
  }
  const OutlinedFunction* entry = file->entry_function();
  if (entry == nullptr || entry->parameters.size() != kernel.arguments.size()) {
    throw InputError(
        fmt::format("{}: found no kernel {} with {} parameters, so its image reads can't be "
                    "redirected; check kernel.entry and kernel.arguments",
                    kernel.file, kernel.entry, kernel.arguments.size()));
  }
  std::vector<RedirectedImage> inputs;
  for (std::size_t i = 0; i < scopes.size(); ++i)
    inputs.push_back(
        {problem.inputs.at(i).image, scoped(scopes[i], ""), i < rounds.size() && rounds[i]});
  ImageBindings bindings;
  for (std::size_t i = 0; i < kernel.arguments.size(); ++i) {
    if (kernel.arguments[i].kind == ArgumentKind::texture)
      bindings[i] = problem.input_of(kernel.arguments[i]);
  }
  return Redirection(*file, *entry, std::move(inputs)).text(bindings);
}

}  // namespace textune::opencl
