#include "setup/disk_cache.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <thread>

namespace textune {
namespace {

namespace fs = std::filesystem;

class DiskCacheTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder.data()), nullptr); }
  void TearDown() override { fs::remove_all(folder); }

  [[nodiscard]] fs::path only_entry() const { return *fs::directory_iterator(folder + "/entries"); }

  void age_everything() const {
    for (const auto& file : fs::recursive_directory_iterator(folder)) {
      fs::last_write_time(file, file.last_write_time() - std::chrono::seconds(10));
    }
  }

  std::string folder = testing::TempDir() + "cache-XXXXXX";
};

TEST_F(DiskCacheTest, KeepsAnyBytesUnderTheirKeyAlone) {
  const std::string value("a\0b\n", 4);
  DiskCache(folder, 1000).store("key", value);
  EXPECT_EQ(DiskCache(folder, 1000).load("key"), value);
  EXPECT_EQ(DiskCache(folder, 1000).load("ke"), std::nullopt);
}

TEST_F(DiskCacheTest, AnEntryCutOrChangedAtAnyByteIsAMiss) {
  const DiskCache cache(folder, 1000);
  cache.store("key", "value");
  for (std::uintmax_t at = 0, size = file_size(only_entry()); at < size; ++at) {
    cache.store("key", "value");
    std::fstream(only_entry()).seekp(static_cast<std::streamoff>(at)).put('#');
    EXPECT_EQ(cache.load("key"), std::nullopt) << at;
    cache.store("key", "value");
    resize_file(only_entry(), at);
    EXPECT_EQ(cache.load("key"), std::nullopt) << at;
  }
}

TEST_F(DiskCacheTest, AReaderNeverMissesWhileOthersWrite) {
  const DiskCache cache(folder, 1 << 20);
  const std::string first(50000, 'a');
  const std::string second(90000, 'b');
  cache.store("key", first);
  const auto keep_writing = [&](const std::string& value) {
    for (int i = 0; i < 50; ++i) cache.store("key", value);
  };
  const std::jthread one(keep_writing, first);
  const std::jthread other(keep_writing, second);
  for (int i = 0; i < 200; ++i) {
    const auto value = cache.load("key");
    ASSERT_TRUE(value == first || value == second);
  }
}

TEST_F(DiskCacheTest, TrimsWhatWasUsedLongestAgoAndNothingOfTheUsers) {
  const DiskCache cache(folder, 2500);
  fs::create_directories(cache.runtime_folder() / "AB/PROGRAM");
  std::ofstream(cache.runtime_folder() / "AB/PROGRAM/code") << std::string(1000, 'x');
  std::ofstream(folder + "/notes.txt") << std::string(9000, 'x');
  for (const char* key : {"old but used", "old", "new"}) {
    age_everything();
    cache.store(key, std::string(1000, 'x'));
  }
  EXPECT_TRUE(cache.load("old but used"));
  cache.trim();
  EXPECT_TRUE(cache.load("old but used") && cache.load("new"));
  EXPECT_FALSE(cache.load("old") || exists(cache.runtime_folder() / "AB/PROGRAM"));
  EXPECT_TRUE(fs::exists(folder + "/notes.txt"));
}

TEST_F(DiskCacheTest, AFolderThatCannotBeMadeOnlyCostsMisses) {
  const DiskCache cache("/dev/null/cache", 1000);
  cache.store("key", "value");
  EXPECT_EQ(cache.load("key"), std::nullopt);
}

TEST(ProgramKey, TellsOptionsAndSourceApart) {
  EXPECT_NE(program_key("c", {"-DA", "B"}, "s"), program_key("c", {"-DAB"}, "s"));
  EXPECT_NE(program_key("c", {"-DA"}, "s"), program_key("c", {}, "-DAs"));
  EXPECT_NE(program_key("c1", {}, "s"), program_key("c2", {}, "s"));
}

TEST(ProgramKey, DoesNotCoverASourceThatIncludesFiles) {
  EXPECT_TRUE(is_self_contained("// needs no include path\n", {"-DA"}));
  EXPECT_FALSE(is_self_contained("int a;\n #  include \"mine.h\"\n", {}));
  EXPECT_FALSE(is_self_contained("", {"--pre-include=mine.h"}));
}

}  // namespace
}  // namespace textune
