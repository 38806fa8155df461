#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "measure/timing_policy.hpp"
#include "model/names.hpp"

// What a session and its worker say to each other, one line of JSON at a time. A paired comparison
// talks to the worker of another build, so fields may be added, but none removed or renamed.
namespace textune {

enum class RequestKind { ceilings, compile, compile_ahead, measure, compare_outputs };
constexpr auto names_of(RequestKind) {
  return std::to_array<std::string_view>(
      {"ceilings", "compile", "compile_ahead", "measure", "compare_outputs"});
}

struct Request {
  RequestKind kind = RequestKind::measure;
  std::string problem;                ///< JSON text,
  std::vector<std::string> variants;  ///< as these are.
  std::string base_problem;  ///< For `compare_outputs`, whose variants are the base's and then the
                             ///< problem's.
  TimingPolicy policy;
  bool keep = false;                  ///< Leave the group prepared for the next request.
  bool plain_variant_faults = false;  ///< So a user's kernel needs another for its reference.
};

enum class ReplyKind {
  step,       ///< A sign of life. `text` says what the worker is starting on.
  long_step,  ///< Likewise, for work that is given longer.
  result,     ///< `text` is a case, a device for `ceilings`, or how two outputs differ.
  tenant,     ///< `text` names another process on the device.
  done,       ///< Ends the answer to a request, and the worker's start.
  // The worker exits after these. `text` is the message.
  fault,
  bad_input,
  unavailable,
};
constexpr auto names_of(ReplyKind) {
  return std::to_array<std::string_view>(
      {"step", "long_step", "result", "tenant", "done", "fault", "bad_input", "unavailable"});
}

struct Reply {
  ReplyKind kind = ReplyKind::done;
  std::string text;
  std::optional<std::size_t> member;  ///< The one variant of the request that this is about.
  bool makes_reference = false;       ///< The step runs the plain variant of a user's kernel.
};

std::string to_line(const Request& request);
std::string to_line(const Reply& reply);
/// Nothing for a line that isn't one.
std::optional<Request> parse_request(std::string_view line);
std::optional<Reply> parse_reply(std::string_view line);

}  // namespace textune
