#include "setup/kernel_pool.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <mutex>

#include "scripted_device.hpp"

namespace textune {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

/// Notes each program as the letters of its kernels. Kernel `x` does not compile.
class CompilingDevice : public ScriptedDevice {
 public:
  std::vector<std::string> built;
  std::vector<std::string> compiled_ahead;

  std::unique_ptr<Program> build(const std::string& source,
                                 const std::vector<std::string>& /*options*/) override {
    if (letters_in(source).find('x') != std::string::npos) throw CompileError("x is bad");
    built.push_back(letters_in(source));
    return std::make_unique<Program>();
  }
  void compile_ahead(const std::string& source,
                     const std::vector<std::string>& /*options*/) override {
    const std::scoped_lock lock(mutex_);
    compiled_ahead.push_back(letters_in(source));
  }

 private:
  static std::string letters_in(const std::string& source) {
    std::string letters;
    for (auto at = source.find('@'); at != std::string::npos; at = source.find('@', at + 1))
      letters += source[at + 1];
    return letters;
  }

  std::mutex mutex_;
};

/// Capitals can't share a program.
std::vector<KernelSource> lettered_kernels(std::string_view letters) {
  std::vector<KernelSource> kernels;
  for (const char letter : letters) {
    const std::string name(1, letter);
    kernels.push_back({.entry = name,
                       .definitions = {{name, fmt::format("@{}", letter)}},
                       .alone = letter < 'a'});
  }
  return kernels;
}

const DiskCache no_notes({}, 0);

TEST(KernelPool, AnotherPoolBuildsTheProgramThatAKernelWasIn) {
  const std::filesystem::path folder = testing::TempDir() + "kernel-pool-notes";
  std::filesystem::remove_all(folder);
  const DiskCache notes(folder, 1 << 20);
  CompilingDevice device;
  KernelPool first(device, 1, notes);
  first.build(lettered_kernels("abc"));
  first.note_launch(lettered_kernels("a")[0], {8, 8, 1});
  KernelPool second(device, 1, notes);
  second.build(lettered_kernels("cdae"));
  EXPECT_THAT(device.built, ElementsAre("abc", "abc", "de"));
  EXPECT_TRUE(second.was_launched(lettered_kernels("a")[0], {8, 8, 1}));
  EXPECT_FALSE(second.was_launched(lettered_kernels("a")[0], {8, 4, 1}));
  std::filesystem::remove_all(folder);
}

TEST(KernelPool, KernelsWithOtherOptionsShareNoProgram) {
  CompilingDevice device;
  std::vector<KernelSource> kernels = lettered_kernels("abcd");
  kernels[1].options = kernels[3].options = {"-DFAST"};
  KernelPool(device, 1, no_notes).build(kernels);
  EXPECT_THAT(device.built, ElementsAre("ac", "bd"));
}

TEST(KernelPool, OneThreadBuildsOneProgramOfWhatIsNew) {
  CompilingDevice device;
  KernelPool pool(device, 1, no_notes);
  pool.build(lettered_kernels("abcab"));
  pool.build(lettered_kernels("cde"));
  EXPECT_THAT(device.built, ElementsAre("abc", "de"));
  EXPECT_THAT(device.compiled_ahead, IsEmpty());
}

TEST(KernelPool, ABatchIsSharedOutAmongTheThreads) {
  CompilingDevice device;
  KernelPool(device, 3, no_notes).build(lettered_kernels("abcdefghi"));
  EXPECT_THAT(device.built, ElementsAre("abc", "def", "ghi"));
  EXPECT_THAT(device.compiled_ahead, UnorderedElementsAre("def", "ghi"));
}

TEST(KernelPool, KernelsThatStandAloneTakeTheThreadsInWaves) {
  CompilingDevice device;
  KernelPool(device, 2, no_notes).build(lettered_kernels("AaBCDb"));
  EXPECT_THAT(device.built, ElementsAre("A", "B", "C", "D", "ab"));
  EXPECT_THAT(device.compiled_ahead, ElementsAre("B", "D"));
}

TEST(KernelPool, WhatIsCompiledAheadIsWhatIsBuiltLater) {
  CompilingDevice device;
  KernelPool(device, 4, no_notes).build_ahead(lettered_kernels("abcdefghA"));
  EXPECT_THAT(device.compiled_ahead, UnorderedElementsAre("A", "ab", "cd", "ef", "gh"));
  KernelPool(device, 4, no_notes).build(lettered_kernels("abcdefghA"));
  EXPECT_THAT(device.built, UnorderedElementsAre("A", "ab", "cd", "ef", "gh"));
}

TEST(KernelPool, ABadKernelFailsAlone) {
  CompilingDevice device;
  KernelPool pool(device, 2, no_notes);
  const std::vector<KernelSource> kernels = lettered_kernels("abcdexfg");
  pool.build(kernels);
  EXPECT_THAT(device.built, ElementsAre("abcd", "e", "fg"));
  EXPECT_THAT([&] { pool.program_of(kernels[5]); },
              testing::ThrowsMessage<CompileError>("x is bad"));
}

}  // namespace
}  // namespace textune
