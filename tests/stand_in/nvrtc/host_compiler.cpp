#include "stand_in/nvrtc/host_compiler.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "stand_in/nvrtc/rewrite.hpp"

namespace textune {
const std::map<std::string, std::string_view>& stand_in_shim_files();
}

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

bool build_in(const fs::path& folder, const std::string& source, const HostBuild& build) {
  for (const auto& [name, text] : textune::stand_in_shim_files())
    std::ofstream(folder / name) << text;
  std::ofstream(folder / "kernel.cu") << "#line 1 \"kernel.cu\"\n" << source;
  std::vector<std::string> words = build.preprocessor_options;
  words.insert(words.end(),
               {"-E", "-include", folder / (build.whole_program ? "program.h" : "module.h"),
                "-xc++", folder / "kernel.cu", "-o", folder / "cuda.ii"});
  if (!run_compiler(words, folder / "log")) return false;
  std::ofstream(folder / "host.ii")
      << rewrite_for_host(contents_of(folder / "cuda.ii"), build.whole_program);
  // Without the sanitizer a misaligned vector load, a fault on the GPU, would pass.
  words = {folder / "host.ii",
           "-o",
           folder / "built",
           "-O0",
           "-pipe",
           "-s",
           "-fwrapv",
           "-ffp-contract=off",
           "-fno-strict-aliasing",
           "-fsanitize=alignment",
           "-fsanitize-undefined-trap-on-error"};
  words.insert(words.end(), build.linker_options.begin(), build.linker_options.end());
  if (!build.whole_program) {
    // Exported, the section's start would pass for the array at the same address.
    std::ofstream(folder / "exports") << "{ local: __start_*; __stop_*; };\n";
    words.insert(words.end(), {"-fPIC", "-shared", "-nostdlib", "-fno-exceptions",
                               "-fno-asynchronous-unwind-tables", "-fno-threadsafe-statics",
                               "-Wl,-Bsymbolic,--version-script=" + (folder / "exports").string()});
  }
  return run_compiler(words, folder / "log");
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
  fs::remove_all(folder);
  return library;
}

}  // namespace stand_in
