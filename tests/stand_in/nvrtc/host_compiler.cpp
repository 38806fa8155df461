#include "stand_in/nvrtc/host_compiler.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

namespace textune {
const std::map<std::string, std::string_view>& stand_in_shim_files();
const std::map<std::string, std::string_view>& stand_in_toolkit_files();
}  // namespace textune

namespace stand_in {
namespace {

namespace fs = std::filesystem;

std::string contents_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

bool run_compiler(std::vector<std::string> words, const fs::path& log) {
  words.insert(words.begin(), {STAND_IN_COMPILER, "-std=c++17", "-w", "-fno-diagnostics-color"});
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 1;
  while (error == 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

/// Writes the headers that are found before any folder's.
void write_headers(const fs::path& folder, const HostBuild& build) {
  fs::create_directory(folder);
  for (const auto& [name, text] : build.headers) std::ofstream(folder / name) << text;
  if (!build.is_hosted) return;
  // The toolkit's own are for NVIDIA's compilers alone.
  for (const auto& [name, text] : textune::stand_in_toolkit_files())
    std::ofstream(folder / name) << text;
  for (const char* name : {"device_launch_parameters.h", "device_functions.h", "math_functions.h",
                           "device_atomic_functions.h", "texture_fetch_functions.h",
                           "texture_indirect_functions.h", "surface_indirect_functions.h"})
    std::ofstream(folder / name) << "// The shim has what this declares.\n";
}

/// Moves the list of the host's constructors to a plain section. Nothing then refers to the host's
/// code, so the linker drops it, with its references to other files.
void forget_constructors(const fs::path& assembly) {
  std::string text = contents_of(assembly);
  for (std::size_t at = 0; (at = text.find(".section\t.init_array", at)) != std::string::npos;)
    text.replace(at, text.find('\n', at) - at, ".section\t.data.host_constructors,\"aw\"");
  std::ofstream(assembly) << text;
}

bool build_in(const fs::path& folder, const std::string& source, const HostBuild& build) {
  // A source's own folder is searched for what it includes, so the shim lies elsewhere.
  fs::create_directory(folder / "shim");
  for (const auto& [name, text] : textune::stand_in_shim_files())
    std::ofstream(folder / "shim" / name) << text;
  write_headers(folder / "include", build);
  std::ofstream(folder / "kernel.cu") << "#line 1 \"kernel.cu\"\n" << source;
  std::vector<std::string> words{"-E", "-I", folder / "include", "-include",
                                 folder / (build.is_hosted ? "shim/program.h" : "shim/module.h")};
  if (build.is_hosted) words.insert(words.end(), {"-isystem", STAND_IN_CUDA_INCLUDE_DIR});
  words.insert(words.end(), build.preprocessor_options.begin(), build.preprocessor_options.end());
  words.insert(words.end(), {"-xc++", folder / "kernel.cu", "-o", folder / "cuda.ii"});
  if (!run_compiler(words, folder / "log")) return false;
  std::ofstream(folder / "host.ii")
      << rewrite_for_host(contents_of(folder / "cuda.ii"), build.unit);
  // Without the sanitizer a misaligned vector load, a fault on the GPU, would pass.
  words = {"-O0",
           "-pipe",
           "-fwrapv",
           "-ffp-contract=off",
           "-fno-strict-aliasing",
           "-fsanitize=alignment",
           "-fsanitize-undefined-trap-on-error"};
  const auto run_with = [&](std::vector<std::string> more) {
    more.insert(more.end(), words.begin(), words.end());
    more.insert(more.end(), build.linker_options.begin(), build.linker_options.end());
    return run_compiler(more, folder / "log");
  };
  if (build.unit == Unit::program) return run_with({folder / "host.ii", "-o", folder / "built"});
  // The driver reads the symbol table. An exported name could bind to another module's variable.
  std::ofstream(folder / "exports") << "{ local: *; };\n";
  words.insert(words.end(), {"-fPIC", "-shared", "-fno-threadsafe-statics",
                             "-Wl,--version-script=" + (folder / "exports").string()});
  if (!build.is_hosted) {
    return run_with({folder / "host.ii", "-o", folder / "built", "-nostdlib", "-fno-exceptions",
                     "-fno-asynchronous-unwind-tables"});
  }
  words.insert(words.end(), {"-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"});
  if (!run_with({folder / "host.ii", "-S", "-o", folder / "host.s"})) return false;
  forget_constructors(folder / "host.s");
  return run_with({folder / "host.s", "-o", folder / "built"});
}

}  // namespace

std::optional<std::string> compile_for_host(const std::string& source, const HostBuild& build,
                                            std::string& log) {
  std::string folder = fs::temp_directory_path() / "stand-in-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    log = "can't make " + folder;
    return std::nullopt;
  }
  std::optional<std::string> library;
  if (build_in(folder, source, build)) library = contents_of(folder + "/built");
  log = contents_of(folder + "/log");
  for (std::size_t at = 0; (at = log.find(folder + "/")) != std::string::npos;)
    log.erase(at, folder.size() + 1);
  fs::remove_all(folder);
  return library;
}

}  // namespace stand_in
