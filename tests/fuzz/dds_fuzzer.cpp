#include "file_harness.hpp"

namespace textune {

void parse_fuzzed(std::string_view bytes) { read_as_file(read_dds, bytes); }

}  // namespace textune
