#include "harness.hpp"
#include "results/journal.hpp"

namespace textune {

void parse_fuzzed(std::string_view bytes) {
  const Journal journal = parse_journal(bytes, "fuzzed");
  require(journal.intact_bytes <= bytes.size(), "the intact part lies in the file");
  const Journal trimmed =
      read_back([&] { return parse_journal(bytes.substr(0, journal.intact_bytes), "trimmed"); });
  require(trimmed.case_count() == journal.case_count(), "cutting a torn line off loses no case");
}

}  // namespace textune
