#include "results/results.hpp"

#include <gmock/gmock.h>

#include <limits>
#include <nlohmann/json.hpp>

#include "data/input_file.hpp"
#include "results/atomic_file.hpp"

namespace textune {
namespace {

namespace fs = std::filesystem;

nlohmann::json json_file(const fs::path& file) {
  return nlohmann::json::parse(read_text_file(file, 1 << 24));
}

class ResultsFile : public testing::Test {
 protected:
  ~ResultsFile() override { fs::remove_all(folder); }
  fs::path folder = fs::path(testing::TempDir()) / fmt::format("textune-results-{}", ::getpid());
};

TEST_F(ResultsFile, EveryValueOfAVersion1FileSurvivesReadingAndWriting) {
  for (const char* name : {"tests/fixtures/v1/sweep.json", "tests/fixtures/v1/tune.json"}) {
    write_results(read_results(name), folder / "copy.json");
    for (const auto& change :
         nlohmann::json::diff(json_file(name), json_file(folder / "copy.json"))) {
      EXPECT_EQ(change["op"], "add") << change;
    }
  }
}

TEST_F(ResultsFile, AWriteThatIsGivenUpLeavesTheOldFileAndNothingElse) {
  write_file_atomically(folder / "out.json", "old");
  AtomicFile(folder / "out.json").write("new");
  EXPECT_EQ(read_text_file(folder / "out.json", 100), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(ResultsFile, ReplacingKeepsLinksAndPermissions) {
  const auto private_file = fs::perms::owner_read | fs::perms::owner_write;
  write_file_atomically(folder / "real.json", "old");
  fs::permissions(folder / "real.json", private_file);
  fs::create_symlink("real.json", folder / "link.json");
  write_file_atomically(folder / "link.json", "new");
  EXPECT_EQ(read_text_file(folder / "real.json", 100), "new");
  EXPECT_EQ(fs::status(folder / "real.json").permissions(), private_file);
}

TEST(ResultsText, ACaseKeepsItsTextAndEveryDigit) {
  const Case written{.id = "a \"quoted\"\n\xc3\xa9",
                     .problem_id = "p",
                     .device = "cuda:0",
                     .problem = R"({"z":1,"a":[0.5,30,null,true,"\"",{}],"m":{"k":[]}})",
                     .variant = R"({"storage":"array"})",
                     .samples_ms = {0.1 + 0.2, 1e-7},
                     .extra_bytes = (std::int64_t{1} << 53) + 1,
                     .max_error = std::numeric_limits<double>::infinity()};
  const Case read = parse_case(to_json_text(written));
  EXPECT_EQ(read.id, written.id);
  EXPECT_EQ(read.problem, written.problem);
  EXPECT_EQ(read.samples_ms, written.samples_ms);
  EXPECT_EQ(read.extra_bytes, written.extra_bytes);
  EXPECT_FALSE(read.max_error);
}

TEST(ResultsText, AWholeNumberOfOver64BitsIsReadAsAFloat) {
  const Case read =
      parse_case(R"({"id":"a","device":"d","status":"wrong","max_error":100000000000000000000})");
  EXPECT_EQ(read.max_error, 1e20);
}

TEST(ResultsText, WhatAScriptLeavesOutIsWorkedOut) {
  const Results results = parse_results(R"({"best": [{"case": "warp/8x8/array.point"}],
      "cases": [{"id": "warp/8x8/array.point", "device": "d", "variant": {"storage": "array"},
                 "status": "ok", "reason": null, "samples_ms": [3, 1, 2], "mine": {"a": 1}}],
      "devices": [{"id": "d", "name": "n", "backend": "cuda", "kind": "gpu"}],
      "schema": "textune.results", "version": 1})",
                                        "script.json");
  EXPECT_EQ(results.cases.at(0).time_ms, 2);
  EXPECT_EQ(results.best.at(0).problem_id, "warp/8x8");
  EXPECT_EQ(results.best.at(0).device, "d");
}

TEST(ResultsText, TheSchemaListsEveryKeyThatIsWritten) {
  const nlohmann::json records = json_file("schemas/results.schema.json")["$defs"];
  for (const auto& [record, text] : {std::pair{"case", to_json_text(Case{})},
                                     {"best", to_json_text(Best{})},
                                     {"device", to_json_text(DeviceRecord{})}}) {
    const auto written = nlohmann::json::parse(text);
    for (const auto& item : written.items()) {
      EXPECT_TRUE(records[record]["properties"].contains(item.key())) << item.key();
    }
  }
}

}  // namespace
}  // namespace textune
