#include "measure/protocol.hpp"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

namespace textune {
namespace {

using Message = nlohmann::json;

/// A compiler's log or a path may hold bytes that are not UTF-8.
std::string line_of(const Message& message) {
  return message.dump(-1, ' ', false, Message::error_handler_t::replace);
}

/// JSON has no infinity.
double finite(double value) { return std::min(value, std::numeric_limits<double>::max()); }

}  // namespace

std::string to_line(const Request& request) {
  const TimingPolicy& policy = request.policy;
  Message message{{"kind", name_of(request.kind)},         {"problem", request.problem},
                  {"variants", request.variants},          {"keep", request.keep},
                  {"min_samples", policy.min_samples},     {"max_samples", policy.max_samples},
                  {"precision", finite(policy.precision)}, {"cap_s", finite(policy.cap_s)},
                  {"calibrate", policy.calibrate},         {"verify", policy.verify}};
  if (request.plain_variant_faults) message["plain_variant_faults"] = true;
  if (!request.base_problem.empty()) message["base_problem"] = request.base_problem;
  if (policy.objective_to_beat_ms) message["to_beat_ms"] = finite(*policy.objective_to_beat_ms);
  return line_of(message);
}

std::string to_line(const Reply& reply) {
  Message message{{"kind", name_of(reply.kind)}, {"text", reply.text}};
  if (reply.member) message["member"] = *reply.member;
  if (reply.makes_reference) message["makes_reference"] = true;
  return line_of(message);
}

std::optional<Request> parse_request(std::string_view line) try {
  const Message message = Message::parse(line);
  const auto kind = from_name<RequestKind>(message.at("kind").get<std::string>());
  if (!kind) return std::nullopt;
  Request request{.kind = *kind};
  message.at("problem").get_to(request.problem);
  message.at("variants").get_to(request.variants);
  message.at("keep").get_to(request.keep);
  request.plain_variant_faults = message.value("plain_variant_faults", false);
  request.base_problem = message.value("base_problem", "");
  TimingPolicy& policy = request.policy;
  message.at("min_samples").get_to(policy.min_samples);
  message.at("max_samples").get_to(policy.max_samples);
  message.at("precision").get_to(policy.precision);
  message.at("cap_s").get_to(policy.cap_s);
  message.at("calibrate").get_to(policy.calibrate);
  message.at("verify").get_to(policy.verify);
  if (message.contains("to_beat_ms"))
    policy.objective_to_beat_ms = message["to_beat_ms"].get<double>();
  return request;
} catch (const Message::exception&) {
  return std::nullopt;
}

std::optional<Reply> parse_reply(std::string_view line) try {
  const Message message = Message::parse(line);
  const auto kind = from_name<ReplyKind>(message.at("kind").get<std::string>());
  if (!kind) return std::nullopt;
  Reply reply{*kind, message.at("text").get<std::string>()};
  if (message.contains("member")) reply.member = message["member"].get<std::size_t>();
  reply.makes_reference = message.value("makes_reference", false);
  return reply;
} catch (const Message::exception&) {
  return std::nullopt;
}

}  // namespace textune
