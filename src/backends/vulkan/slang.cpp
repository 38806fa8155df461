#include "backends/vulkan/slang.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <memory>
#include <mutex>

#include "backends/search_paths.hpp"
#include "backends/shared_library.hpp"
#include "codegen/tokens.hpp"
#include "model/error.hpp"
#include "setup/device.hpp"

namespace textune::vulkan {
namespace {

// These few declarations of Slang's C interface spare the build a dependency on its headers.
struct Session;
struct Request;
struct Reflection;
/// The first five methods of a COM object that holds bytes.
struct Blob {
  struct Methods {
    void* query_interface;
    void* add_reference;
    std::uint32_t (*release)(Blob*);
    const char* (*data)(Blob*);
    std::size_t (*size)(Blob*);
  };
  const Methods* methods;
};
/// A COM object that collects what Slang writes. It lives on the stack, so it counts no references.
struct TextWriter {
  struct Methods {
    int (*query_interface)(TextWriter*, const void*, void**) = [](auto...) { return -1; };
    std::uint32_t (*add_reference)(TextWriter*) = [](auto) { return 1U; };
    std::uint32_t (*release)(TextWriter*) = [](auto) { return 1U; };
    char* (*begin_append)(TextWriter*, std::size_t) = [](TextWriter* self, std::size_t most) {
      self->scratch.resize(most);
      return self->scratch.data();
    };
    int (*end_append)(TextWriter*, const char*, std::size_t) = append;
    int (*write)(TextWriter*, const char*, std::size_t) = append;
    void (*flush)(TextWriter*) = [](auto) {};
    bool (*is_console)(TextWriter*) = [](auto) { return false; };
    int (*set_mode)(TextWriter*, unsigned) = [](auto...) { return 0; };
  };
  static int append(TextWriter* self, const char* characters, std::size_t count) {
    self->text.append(characters, count);
    return 0;
  }

  const Methods* methods;
  std::string scratch;
  std::string text;
};
constexpr unsigned standard_output = 1;
constexpr int slang_language = 1;
constexpr int spirv_target = 6;
constexpr unsigned compute_stage = 6;

struct Slang {
  const char* (*build_tag)();
  Session* (*create_session)(const char*);
  Request* (*create_request)(Session*);
  void (*destroy_request)(Request*);
  int (*take_arguments)(Request*, const char* const*, int);
  int (*add_target)(Request*, int);
  unsigned (*find_profile)(Session*, const char*);
  void (*set_profile)(Request*, int, unsigned);
  int (*add_unit)(Request*, int, const char*);
  void (*add_source)(Request*, int, const char*, const char*);
  int (*add_entry_point)(Request*, int, const char*, unsigned);
  void (*set_writer)(Request*, unsigned, TextWriter*);
  int (*compile)(Request*);
  const char* (*messages)(Request*);
  const std::uint32_t* (*code)(Request*, int, std::size_t*);
  Reflection* (*reflection)(Request*);
  int (*to_json)(Reflection*, Request*, Blob**);
};

/// The library's file name carries its version, so folders are searched for it.
Paths slang_candidates() {
  const auto given = path_in("TEXTUNE_SLANG");
  std::error_code ignored;
  if (!given.empty() && !is_directory(given, ignored)) return {absolute(given, ignored)};
  Paths candidates;
  for (const auto& folder :
       given.empty() ? chosen_library_folders({"slangpy"}, {"VULKAN_SDK"}) : Paths{given}) {
    std::ranges::copy(starting_with(folder, "libslang-compiler.so"),
                      std::back_inserter(candidates));
  }
  if (given.empty()) candidates.emplace_back("libslang-compiler.so");
  return candidates;
}

SharedLibrary open_slang() {
  for (const auto& candidate : slang_candidates()) {
    std::string why_not;
    if (auto library = SharedLibrary::open(candidate, why_not)) return *library;
    if (!SharedLibrary::is_absent(candidate, why_not))
      throw UnavailableError(SharedLibrary::describe_failure(candidate, why_not));
  }
  const auto given = path_in("TEXTUNE_SLANG");
  throw UnavailableError(fmt::format(
      "there is no Slang compiler (libslang-compiler.so) {}; run `pip install slangpy==0.43.1`, or "
      "set TEXTUNE_SLANG to its folder",
      given.empty() ? "beside the program, in VIRTUAL_ENV, CONDA_PREFIX or VULKAN_SDK, or on the "
                      "library path"
                    : "at " + given.string() + " (TEXTUNE_SLANG)"));
}

const Slang& slang() {
  static const Slang functions = [] {
    // Drivers and validators from before 2024 refuse a module that names Slang as its language.
    setenv("SLANG_USE_SPV_SOURCE_LANGUAGE_UNKNOWN", "1", 1);
    const SharedLibrary library = open_slang();
    Slang found{};
    library.require("spGetBuildTagString", found.build_tag);
    library.require("spCreateSession", found.create_session);
    library.require("spCreateCompileRequest", found.create_request);
    library.require("spDestroyCompileRequest", found.destroy_request);
    library.require("spProcessCommandLineArguments", found.take_arguments);
    library.require("spAddCodeGenTarget", found.add_target);
    library.require("spFindProfile", found.find_profile);
    library.require("spSetTargetProfile", found.set_profile);
    library.require("spAddTranslationUnit", found.add_unit);
    library.require("spAddTranslationUnitSourceString", found.add_source);
    library.require("spAddEntryPoint", found.add_entry_point);
    library.require("spSetWriter", found.set_writer);
    library.require("spCompile", found.compile);
    library.require("spGetDiagnosticOutput", found.messages);
    library.require("spGetEntryPointCode", found.code);
    library.require("spGetReflection", found.reflection);
    library.require("spReflection_ToJson", found.to_json);
    return found;
  }();
  return functions;
}

/// Drops the warnings, since Slang gives one for most of C's implicit conversions.
std::string errors_in(std::string_view log) {
  std::string errors;
  bool keeps = true;
  for (const std::string_view line : lines_of(log)) {
    if (line.starts_with("warning")) keeps = false;
    if (line.starts_with("error") || line.starts_with("fatal")) keeps = true;
    if (keeps) errors.append(line).push_back('\n');
  }
  return errors.empty() ? std::string(log) : errors;
}

/// One run of the compiler. Slang's session takes a while to start and is not safe for threads, so
/// all runs share one, in turn.
class Compilation {
 public:
  Compilation(const std::string& source, const std::vector<std::string>& options) {
    request_.reset(slang().create_request(session()));
    std::vector<const char*> arguments;
    arguments.reserve(options.size());
    for (const std::string& option : options) arguments.push_back(option.c_str());
    check(slang().take_arguments(request(), arguments.data(), static_cast<int>(arguments.size())));
    unit_ = slang().add_unit(request(), slang_language, "textune");
    slang().add_source(request(), unit_, "textune", source.c_str());
  }

  [[nodiscard]] Request* request() const { return request_.get(); }
  /// Later versions of SPIR-V copy structs with OpCopyLogical, which Mesa 22 can't read.
  void add_spirv_target() const {
    slang().set_profile(request(), slang().add_target(request(), spirv_target),
                        slang().find_profile(session(), "spirv_1_3"));
  }
  void add_entry_point(const std::string& name) const {
    slang().add_entry_point(request(), unit_, name.c_str(), compute_stage);
  }
  void check(int result) const {
    if (result < 0) throw CompileError(errors_in(slang().messages(request())));
  }

 private:
  static Session* session() {
    static Session* const shared = slang().create_session(nullptr);
    return shared;
  }

  static inline std::mutex one_at_a_time;
  std::lock_guard<std::mutex> turn_{one_at_a_time};
  std::unique_ptr<Request, void (*)(Request*)> request_{nullptr, slang().destroy_request};
  int unit_ = 0;
};

}  // namespace

std::string slang_version() { return fmt::format("Slang {}", slang().build_tag()); }

std::string slang_preprocess(const std::string& source, const std::vector<std::string>& options) {
  std::vector<std::string> all = options;
  all.emplace_back("-E");
  static const TextWriter::Methods methods;
  TextWriter output{&methods};
  const Compilation run(source, all);
  slang().set_writer(run.request(), standard_output, &output);
  run.check(slang().compile(run.request()));
  return output.text;
}

SlangOutput slang_compile(const std::string& source, const std::vector<std::string>& options,
                          const std::vector<std::string>& entry_points) {
  const Compilation run(source, options);
  run.add_spirv_target();
  for (const std::string& name : entry_points) run.add_entry_point(name);
  run.check(slang().compile(run.request()));
  SlangOutput output;
  for (int i = 0; i < std::ssize(entry_points); ++i) {
    std::size_t size_bytes = 0;
    const std::uint32_t* words = slang().code(run.request(), i, &size_bytes);
    run.check(size_bytes == 0 ? -1 : 0);
    output.modules.emplace_back(words, words + size_bytes / sizeof *words);
  }
  Blob* json = nullptr;
  run.check(slang().to_json(slang().reflection(run.request()), run.request(), &json));
  output.reflection.assign(json->methods->data(json), json->methods->size(json));
  json->methods->release(json);
  return output;
}

}  // namespace textune::vulkan
