// stand-in-nvcc SOURCE.cu PROGRAM [-I... -D...]
// Builds a program that uses the CUDA runtime so that it runs on the stand-in driver.
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "stand_in/nvrtc/host_compiler.hpp"

int main(int argc, char** argv) {
  if (argc < 3) {
    std::fputs("usage: stand-in-nvcc SOURCE.cu PROGRAM [-I... -D...]\n", stderr);
    return 2;
  }
  const std::string folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  stand_in::HostBuild build{
      .preprocessor_options = {argv + 3, argv + argc},
      .linker_options = {folder + "/libcudart.so", folder + "/libcuda.so", "-Wl,-rpath," + folder},
      .unit = stand_in::Unit::program,
      .is_hosted = true};
  std::string log;
  const auto program = compile_for_host(
      "#include \"" + std::filesystem::absolute(argv[1]).string() + "\"\n", build, log);
  std::fputs(log.c_str(), stderr);
  if (!program) return 1;
  std::ofstream(argv[2], std::ios::binary) << *program;
  permissions(argv[2], std::filesystem::perms::owner_all);
}
