// This stands for nvcc as textune calls it: it compiles a file with host code to a module.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "stand_in/nvrtc/host_compiler.hpp"

int main(int argc, char** argv) {
  const int version =
      stand_in::version_setting(stand_in::setting("NVCC").empty() ? "NVRTC" : "NVCC");
  stand_in::ModuleBuild module(version);
  module.build.unit = stand_in::Unit::module;
  module.build.is_hosted = true;
  std::ostringstream source;
  std::string output;
  bool to_ptx = false;
  for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc)) {
    const auto is_one_of = [&](std::initializer_list<const char*> prefixes) {
      return std::ranges::any_of(prefixes,
                                 [&](const char* start) { return word.starts_with(start); });
    };
    if (word == "--version") {
      fmt::print("Stand-in tools, release {}.{}\n", version / 1000, version % 1000 / 10);
      return 0;
    }
    if (word == "--list-gpu-arch") {
      for (const int sm : module.architectures) fmt::print("compute_{}\n", sm);
      return 0;
    }
    to_ptx = to_ptx || word == "--ptx";
    if (word.starts_with("--output-file=")) output = word.substr(word.find('=') + 1);
    if (!word.starts_with('-')) {
      source << std::ifstream(word, std::ios::binary).rdbuf();
    } else if (!module.take(word) &&
               !is_one_of({"--ptx", "--cubin", "--keep", "--output-file=", "-Wno-", "-O", "--expt-",
                           "-expt-", "--extended-lambda", "-Xcompiler=", "--compiler-options="})) {
      fmt::print(stderr, "nvcc fatal   : Unknown option '{}'\n", word);
      return 1;
    }
  }
  module.header.is_ptx = to_ptx ? 1 : 0;
  std::string log;
  const auto image = module.compile(source.str(), log);
  fmt::print(stderr, "{}", log);
  if (!image) return 1;
  std::ofstream(output, std::ios::binary) << *image;
}
