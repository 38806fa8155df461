#include <fmt/format.h>

#include <filesystem>
#include <memory>

#include "cli/command.hpp"
#include "data/input_file.hpp"
#include "results/atomic_file.hpp"
#include "source/draft/spec_draft.hpp"

namespace textune {
namespace {

struct InitArguments {
  std::string kernel;
  std::string entry;
  std::vector<std::string> folders;
  std::vector<std::string> macros;
  std::string output;
};

UserKernel kernel_to_draft(const InitArguments& arguments) {
  namespace fs = std::filesystem;
  open_input(arguments.kernel);
  UserKernel kernel{.file = fs::absolute(arguments.kernel), .entry = arguments.entry};
  for (const std::string& folder : arguments.folders) {
    std::error_code error;
    if (!fs::is_directory(folder, error))
      throw file_error(folder, "no such folder; correct the -I");
    kernel.options.push_back("-I" + fs::absolute(folder).string());
  }
  for (const std::string& macro : arguments.macros) {
    if (macro.empty() || macro.find_first_of("\r\n") != std::string::npos)
      throw InputError("-D: give one macro on one line, such as -D RADIUS=4");
    kernel.options.push_back("-D" + macro);
  }
  return kernel;
}

int run_init(const InitArguments& arguments) {
  namespace fs = std::filesystem;
  const bool prints = arguments.output.empty() || arguments.output == "-";
  std::error_code error;
  if (!prints && fs::is_regular_file(arguments.output, error))
    throw file_error(arguments.output,
                     "exists, and init replaces no file; remove it, or choose another name");
  // Printed text may be saved anywhere, and a spec's relative paths start from its own folder.
  const fs::path folder = prints ? fs::path() : fs::absolute(arguments.output).parent_path();
  const std::string spec = draft_spec(kernel_to_draft(arguments), folder);
  if (prints) {
    std::fwrite(spec.data(), 1, spec.size(), stdout);
    return exit_fine;
  }
  write_file_atomically(arguments.output, spec);
  fmt::print(stderr, "textune: wrote {0}; fill in its blanks, then run textune check {0}\n",
             arguments.output);
  return exit_fine;
}

}  // namespace

Command init_command() {
  const auto arguments = std::make_shared<InitArguments>();
  return {"init",
          "Write a spec for your kernel, with the blanks marked",
          "textune init blur.cu -I include -o blur.json",
          {{"KERNEL", "A CUDA or OpenCL source file", &arguments->kernel, true},
           {"--entry", "The kernel's name (default: the file's first)", &arguments->entry},
           {"-I", "A folder with the file's includes", &arguments->folders},
           {"-D", "A macro, as NAME or NAME=VALUE", &arguments->macros},
           {"-o,--output", "The file to write (default: standard output)", &arguments->output}},
          [arguments] { return run_init(*arguments); }};
}

}  // namespace textune
