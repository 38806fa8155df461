#include "io/journal.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "model/error.hpp"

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

}  // namespace
}  // namespace textune
