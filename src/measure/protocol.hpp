#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "measure/timing_policy.hpp"
#include "model/names.hpp"

// What a session and its worker say to each other, one line of JSON at a time. A paired comparison
// talks to the worker of another build, so fields may be added, but none removed or renamed.
namespace textune {

TEXTUNE_NAMED_ENUM(RequestKind, ceilings, compile, compile_ahead, measure, compare_outputs,
                   find_new,  ///< The answer is a result for each variant that was never launched.
                   prime      ///< The worker compiles the variants, and launches each once.
);

struct Request {
  RequestKind kind = RequestKind::measure;
  std::string problem;                ///< The problem, as JSON text.
  std::vector<std::string> variants;  ///< Each variant, as JSON text.
  /// Only `compare_outputs` has this. Its two variants are the base's and then the problem's.
  std::string base_problem;
  TimingPolicy policy;
  bool keep = false;  ///< The worker keeps the variants prepared for the next request.
  /// A user's kernel faults in its plain global variant, so another must give the reference.
  bool plain_variant_faults = false;
};

TEXTUNE_NAMED_ENUM(
    ReplyKind,
    step,       ///< The worker is alive, and `text` says what it is starting on.
    long_step,  ///< This is a step that gets a longer timeout, such as compiling.
    result,     ///< `text` is a case, a device for `ceilings`, or how two outputs differ.
    tenant,     ///< `text` names another process on the device.
    done,       ///< The worker has answered the request, or has finished starting.
    // The worker exits after any of the next three, whose `text` is the error message.
    fault, bad_input, unavailable);

struct Reply {
  ReplyKind kind = ReplyKind::done;
  std::string text;
  std::optional<std::size_t> member;  ///< The one variant of the request that this is about.
  bool makes_reference = false;       ///< The step runs the plain variant of a user's kernel.
};

std::string to_line(const Request& request);
std::string to_line(const Reply& reply);
/// These return nothing for a line that is not such a message.
std::optional<Request> parse_request(std::string_view line);
std::optional<Reply> parse_reply(std::string_view line);

}  // namespace textune
