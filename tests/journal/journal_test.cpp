#include "results/journal.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "model/error.hpp"
#include "spec/problem_json.hpp"

namespace textune {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string line_for(const std::string& id, double time_ms = 1) {
  return case_line(4, {.id = id,
                       .problem_id = "p",
                       .device = "cuda:0",
                       .problem = "{}",
                       .variant = R"({"storage":"global"})",
                       .samples_ms = {time_ms},
                       .time_ms = time_ms});
}

const std::string two_cases = header_line({{"spec", "abc"}}) + line_for("a") + line_for("b");

TEST(Journal, ACutAtAnyByteKeepsExactlyTheWholeLines) {
  for (std::size_t size = 0; size <= two_cases.size(); ++size) {
    const std::string_view text = std::string_view(two_cases).substr(0, size);
    const Journal journal = parse_journal(text, "j");
    const auto lines = static_cast<std::size_t>(std::ranges::count(text, '\n'));
    EXPECT_EQ(journal.case_count(), std::max<std::size_t>(lines, 1) - 1) << size;
    EXPECT_EQ(journal.intact_bytes, lines == 0 ? 0 : text.rfind('\n') + 1) << size;
  }
}

TEST(Journal, AGarbledLastLineIsDropped) {
  const Journal journal = parse_journal(two_cases + std::string(9, '\0') + "}}\n", "j");
  EXPECT_EQ(journal.case_count(), 2);
  EXPECT_EQ(journal.intact_bytes, two_cases.size());
}

TEST(Journal, DamageBeforeTheEndNamesItsLine) {
  EXPECT_THAT([] { parse_journal(two_cases + "{\"posi\n" + line_for("c"), "j"); },
              ThrowsMessage<InputError>(HasSubstr("j: line 4")));
}

TEST(Journal, ANewerVersionIsRefused) {
  EXPECT_THAT([] { parse_journal("{\"schema\":\"textune.journal\",\"version\":2}\n", "j"); },
              ThrowsMessage<InputError>(HasSubstr("version")));
}

TEST(Journal, ALaterRecordOfACaseReplacesTheEarlier) {
  Journal journal = parse_journal(two_cases + line_for("a", 5), "j");
  const std::vector<Case>& cases = journal.devices["cuda:0"].problems[4].cases;
  ASSERT_EQ(cases.size(), 2);
  EXPECT_EQ(cases[0].time_ms, 5);
}

// A real sweep of two problems, stopped between them in its second pass.
TEST(Journal, OneOfVersionOneOpensWhole) {
  std::ifstream file("tests/fixtures/v1/sweep.json.journal");
  const std::string text(std::istreambuf_iterator<char>(file), {});
  Journal journal = parse_journal(text, "fixture");
  EXPECT_EQ(journal.intact_bytes, text.size());
  EXPECT_EQ(journal.identity["command"], "sweep");
  ASSERT_EQ(journal.case_count(), 6);

  DeviceState& device = journal.devices["opencl:0"];
  EXPECT_EQ(device.record.value_or(DeviceRecord{}).info.kind, DeviceKind::cpu);
  EXPECT_EQ(device.problems[1].passes_done, 1);
  const ProblemState& finished = device.problems[0];
  EXPECT_EQ(finished.passes_done, 2);
  EXPECT_EQ(finished.cases[0].status, Status::unsupported);
  const Case& winner = finished.cases[1];
  EXPECT_EQ(finished.best.value_or(Best{}).case_id, winner.id);
  EXPECT_THAT(winner.samples_ms, testing::ElementsAre(0.008406, 0.009297, 0.008817, 0.008365,
                                                      0.008806999999999999, 0.009056999999999999));
  EXPECT_THAT(winner.process_samples, testing::ElementsAre(3, 3));
  EXPECT_EQ(parse_problem(winner.problem).inputs[0].image.extent, (Extent{40, 24, 1}));
}

}  // namespace
}  // namespace textune
