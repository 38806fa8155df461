#include "source/kernel_reach.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "source/handle_trace.hpp"

namespace textune {
namespace {

/// A function that is being walked.
struct Visit {
  const OutlinedFunction& function;
  HandleTrace trace;
  bool is_certain;
};

struct CallSite {
  const SourceToken& name;
  std::vector<TokenSpan> template_arguments;
  std::vector<TokenSpan> arguments;
};

bool takes_count(const OutlinedFunction& function, std::size_t count) {
  const auto& all = function.parameters;
  return count <= all.size() && (count == all.size() || all[count].is_initialised);
}

/// The variables that a statement declares, if it is a declaration.
std::vector<Declaration> locals_declared(TokenSpan rest) {
  const std::string_view first = text_at(rest, 0);
  if (!is_name(first) || is_among(first, {"return", "else", "if", "for", "while", "do", "switch",
                                          "case", "goto", "using", "asm", "delete", "struct"}))
    return {};
  std::vector<Declaration> found = declarations_in(rest.first(find_outside_brackets(rest, ";")));
  if (found.empty()) return found;
  const std::string_view start = text_at(found[0].declarator, 0);
  return is_name(start) || start == "*" || start == "&" ? found : std::vector<Declaration>();
}

/// Where the object before the `.` or `->` at `dot` starts.
std::size_t start_of_object(TokenSpan body, std::size_t dot) {
  std::size_t i = dot - 1;
  while (i >= 2 && is_among(text_at(body, i - 1), {".", "->"})) i -= 2;
  return i;
}

class ReachWalker {
 public:
  KernelReach result;

  ReachWalker(const KernelFile& file, const OutlinedFunction& entry) : file_(file) {
    Visit visit{entry, HandleTrace(file.entry_scope()), true};
    for (const Declaration& parameter : entry.parameters) {
      const SourceType type = visit.trace.types.type_of(parameter);
      const ValueOrigin origin{parameter.name, type, &parameter.place(),
                               type.pointers > 0 || type.is_array};
      if (origin.is_in_memory && has_token(entry.body, parameter.name)) note_memory(origin);
      visit.trace.declare(parameter.name, {origin});
    }
    walk(visit);
    // A handle that the trace lost may well be one of those.
    for (const TextureCall& call : result.texture_calls) {
      if (call.handles.empty() && call.is_certain && handles_in_memory_)
        refuse_memory(*call.name, *handles_in_memory_);
    }
  }

 private:
  void refuse(const SourceToken& at, const std::string& why) {
    result.obstacles.push_back(fmt::format("{}: {}", place_of(at), why));
  }

  void refuse_memory(const SourceToken& at, const ValueOrigin& origin) {
    refuse(at, fmt::format("the handle in {} ({}) is read from device memory, so {} can't be "
                           "redirected; pass it as a parameter, or in a struct that is one",
                           origin.path, place_of(*origin.declared), at.text));
  }

  void note_memory(const ValueOrigin& origin) {
    if (origin.type.holds_texture() && !handles_in_memory_) handles_in_memory_ = origin;
  }

  void walk(Visit& visit) {
    constexpr int deepest = 100;
    if (depth_ == deepest) return;
    ++depth_;
    result.functions.insert(&visit.function);
    const TokenSpan body = visit.function.body;
    for (std::size_t i = 0; i < body.size(); ++i) {
      const std::string& word = body[i].text;
      if (word == "{") visit.trace.open_block();
      if (word == "}") visit.trace.close_block();
      if (!is_name(word)) continue;
      const std::string_view before = text_at(body, i - 1);
      if (is_among(before, {";", "{", "}"})) declare_locals(visit, body.subspan(i));
      const bool is_member = before == "." || before == "->";
      if (!is_member) visit_name(visit, body.subspan(i));
      const std::size_t open = text_at(body, i + 1) == "<" ? after_group(body, i + 1) : i + 1;
      if (text_at(body, open) != "(") continue;
      const CallSite call{body[i],
                          list_items(open > i + 1 ? inside_brackets(body, i + 1) : TokenSpan()),
                          list_items(inside_brackets(body, open))};
      if (is_member) {
        const TokenSpan object = between(body, start_of_object(body, i - 1), i - 1);
        visit_functions(visit, call, word, visit.trace.origins_of(object), true);
      } else if (const ValueOrigins functor = visit.trace.origins_of(body.subspan(i, 1));
                 !functor.empty() && functor[0].type.record != nullptr) {
        visit_functions(visit, call, "operator", functor, true);
      } else {
        visit_call(visit, call);
      }
    }
    --depth_;
  }

  void declare_locals(Visit& visit, TokenSpan rest) {
    if (text_at(rest, 0) == "using")
      visit.trace.types.arguments[std::string(text_at(rest, 1))] = {};
    for (const Declaration& local : locals_declared(rest)) {
      TypeScope& types = visit.trace.types;
      note_shared(local);
      if (has_token(local.specifiers, "typedef")) {
        types.arguments[local.name] = {types.type_of(local)};
      } else {
        visit.trace.declare(local, visit.trace.origins_of(local.initialiser));
      }
    }
  }

  void note_shared(const Declaration& variable) {
    if (has_token(variable.specifiers, "extern") && has_token(variable.specifiers, "__shared__"))
      result.dynamic_shared = variable;
  }

  /// `rest` starts with a name that is no member's.
  void visit_name(Visit& visit, TokenSpan rest) {
    const std::string& name = rest[0].text;
    if (is_among(name, {"asm", "__asm", "__asm__"})) {
      const TokenSpan text = inside_brackets(rest, find_outside_brackets(rest, "("));
      if (!visit.is_certain || !has_texture_instruction(text)) return;
      return refuse(rest[0],
                    "a texture instruction in inline PTX can't be redirected; call tex2D "
                    "or the like in its place");
    }
    if (visit.trace.is_local(name)) {
      if (text_at(rest, 1) == "=")
        visit.trace.assign(name, between(rest, 2, find_outside_brackets(rest, ";")));
      return;
    }
    for (auto [at, end] = file_.outline.variables.equal_range(name); at != end; ++at) {
      const auto& variable = at->second;
      if (!is_on_device(variable)) continue;
      note_shared(variable);
      note_memory({name, visit.trace.types.type_of(variable), &variable.place()});
      if (has_token(variable.specifiers, "__constant__") &&
          std::ranges::count(result.constants, &variable) == 0)
        result.constants.push_back(&variable);
    }
    // The operators of a struct that is named may be called without any name.
    for (auto [at, end] = file_.outline.record_names.equal_range(name); at != end; ++at) {
      for (const OutlinedFunction* method : file_.outline.definitions_of("operator")) {
        if (method->owner == at->second) enter(visit, {rest[0]}, *method, {}, false);
      }
    }
  }

  void visit_call(Visit& visit, const CallSite& call) {
    const std::string& name = call.name.text;
    const bool is_users = !file_.outline.definitions_of(name).empty();
    if (file_.is_opencl()) {
      if (const auto texel = opencl_texel_type(name); texel && !call.arguments.empty())
        add_image_call(visit, call, *texel);
    } else if (const auto form = cuda_call_form(name); form && call.arguments.size() >= 2) {
      add_cuda_call(visit, call, *form, is_users);
    }
    if (!is_users || visit.trace.is_local(name)) return;
    visit_functions(visit, call, name, visit.trace.origins_of({&this_, 1}), false);
  }

  void visit_functions(const Visit& visit, const CallSite& call, const std::string& name,
                       const ValueOrigins& object, bool is_method) {
    std::vector<const OutlinedFunction*> found = file_.outline.definitions_of(name);
    const OutlinedRecord* owner = object.empty() ? nullptr : object[0].type.record;
    std::erase_if(found, [&](const OutlinedFunction* function) {
      const bool runs_on_device = file_.language != cuda_language || function->owner != nullptr ||
                                  has_token(function->head, "__device__");
      return !runs_on_device || !takes_count(*function, call.arguments.size()) ||
             (is_method && (function->owner == nullptr ||
                            (owner != nullptr && owner->is_plain && function->owner != owner)));
    });
    // A template's specialisations are no rivals to it.
    const auto rivals = std::ranges::count_if(found, [](const OutlinedFunction* function) {
      return !function->is_template || !function->template_parameters.empty() || function->owner;
    });
    for (const OutlinedFunction* function : found) {
      const bool is_general = !function->template_parameters.empty() || found.size() == 1;
      enter(visit, call, *function, object, rivals == 1 && is_general);
    }
  }

  void enter(const Visit& caller, const CallSite& call, const OutlinedFunction& function,
             const ValueOrigins& object, bool is_certain) {
    Visit visit{function,
                HandleTrace(caller.trace.types.instance(function.template_parameters,
                                                        call.template_arguments)),
                caller.is_certain && is_certain};
    std::string key = visit.is_certain ? "!" : "?";
    if (function.owner != nullptr) {
      visit.trace.declare("this", object);
      for (const Declaration& parameter : function.owner->template_parameters)
        visit.trace.types.arguments.try_emplace(parameter.name);
      for (const ValueOrigin& origin : object) key += origin.path;
    }
    for (const auto& [name, argument] : visit.trace.types.arguments)
      key += argument.type.spec_name();
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      const Declaration& parameter = function.parameters[i];
      ValueOrigins values =
          caller.trace.origins_of(i < call.arguments.size() ? call.arguments[i] : TokenSpan());
      for (const ValueOrigin& value : values) key += fmt::format(" {}={}", i, value.path);
      visit.trace.declare(parameter, std::move(values));
    }
    constexpr std::size_t most_visits = 20'000;
    if (visited_.size() < most_visits && visited_.emplace(&function, key).second) walk(visit);
  }

  static TextureCall call_on(const Visit& visit, const CallSite& site,
                             const ValueOrigins& handles) {
    TextureCall call{.name = &site.name,
                     .spelling = site.name.text,
                     .is_certain = visit.is_certain,
                     .is_in_template = visit.function.is_template};
    for (const ValueOrigin& handle : handles) call.handles.push_back(handle.path);
    return call;
  }

  void add_image_call(const Visit& visit, const CallSite& site, const SourceType& texel) {
    const ValueOrigins images = visit.trace.origins_of(site.arguments[0]);
    TextureCall call = call_on(visit, site, images);
    call.texel = texel;
    call.has_sampler = site.arguments.size() > 2;
    if (site.name.text.starts_with("write") ||
        (!images.empty() && images[0].type.kind == SourceType::Kind::surface))
      return result.surface_calls.push_back(call);
    if (site.arguments.size() > 3) {
      refuse(site.name,
             "a read from a mip level can't be redirected in OpenCL; write the kernel "
             "with SOURCE and sample_lod");
    }
    for (const ValueOrigin& sampler :
         visit.trace.origins_of(call.has_sampler ? site.arguments[1] : TokenSpan())) {
      call.samplers.push_back(
          sampler.sampler_bits
              ? SamplerInSource{opencl_sampler(*sampler.sampler_bits), sampler.declared}
              : SamplerInSource{.parameter = sampler.path});
    }
    result.texture_calls.push_back(call);
  }

  void add_cuda_call(const Visit& visit, const CallSite& site, CudaCallForm form, bool is_users) {
    const auto& arguments = site.arguments;
    // A call without a template argument is given a pointer for its result, ahead of the handle.
    ValueOrigins handles = visit.trace.origins_of(arguments[0]);
    const bool is_old = !handles.empty() && handles[0].type.kind == SourceType::Kind::old_reference;
    if (is_users && !is_old &&
        (site.template_arguments.empty() || handles.empty() ||
         handles[0].type.kind == SourceType::Kind::record))
      return;
    const std::size_t first =
        site.name.text.ends_with("write") || (site.template_arguments.empty() && !is_old) ? 1 : 0;
    if (first == 1) handles = visit.trace.origins_of(arguments[1]);
    // A struct may convert itself to its handle.
    std::erase_if(handles, [](const ValueOrigin& handle) { return handle.type.record != nullptr; });
    TextureCall call = call_on(visit, site, handles);
    call.image = form.image;
    if (!site.template_arguments.empty()) {
      call.texel = visit.trace.types.type_named(site.template_arguments[0]);
      call.spelling += fmt::format("<{}>", spelled(site.template_arguments[0]));
    }
    // A surface's x counts bytes, so it often names the type.
    for (const TokenSpan size :
         arguments_of(form.is_surface && arguments.size() > 2 ? arguments[first + 1] : TokenSpan(),
                      "sizeof")) {
      if (!call.texel.is_number()) call.texel = visit.trace.types.type_named(size);
    }
    (form.is_surface ? result.surface_calls : result.texture_calls).push_back(call);
    if (!visit.is_certain) return;
    for (const ValueOrigin& handle : handles) check_handle(site.name, handle, form.is_surface);
    const std::size_t plain = first + form.arguments;
    const bool asks_residence =
        call.gathers() ? arguments.size() == plain + 2 ||
                             (arguments.size() == plain + 1 && text_at(arguments.back(), 0) == "&")
                       : arguments.size() == plain + 1;
    if (form.is_surface || is_users || !asks_residence) return;
    refuse(site.name, fmt::format("the form of {} for sparse textures can't be redirected; leave "
                                  "out its isResident argument",
                                  site.name.text));
  }

  void check_handle(const SourceToken& call, const ValueOrigin& handle, bool is_surface) {
    if (handle.type.kind == SourceType::Kind::old_reference) {
      return refuse(call, fmt::format("{} ({}) is an old {} reference, which CUDA 12 dropped; "
                                      "pass a {} as a parameter",
                                      handle.path, place_of(*handle.declared),
                                      is_surface ? "surface" : "texture",
                                      is_surface ? "cudaSurfaceObject_t" : "cudaTextureObject_t"));
    }
    if (is_surface) return;
    if (handle.is_in_memory) return refuse_memory(call, handle);
    const bool is_integer = handle.type.kind == SourceType::Kind::integer;
    if (!is_integer && handle.as_integer == nullptr) return;
    refuse(is_integer ? *handle.declared : *handle.as_integer,
           fmt::format("the handle {} is declared as a plain integer here, so {} ({}) can't be "
                       "redirected; declare it as a cudaTextureObject_t",
                       handle.path, call.text, place_of(call)));
  }

  const KernelFile& file_;
  const SourceToken this_{"this"};
  std::set<std::pair<const OutlinedFunction*, std::string>> visited_;
  std::optional<ValueOrigin> handles_in_memory_;
  int depth_ = 0;
};

}  // namespace

KernelReach reach_of(const KernelFile& file, const OutlinedFunction& entry) {
  return ReachWalker(file, entry).result;
}

}  // namespace textune
