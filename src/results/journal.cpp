#include "results/journal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/error.hpp"

namespace textune {
namespace {

using JournalRecord = nlohmann::ordered_json;

constexpr std::string_view journal_schema = "textune.journal";
constexpr int journal_version = 1;

std::string journal_text(const JournalRecord& record) {
  return record.dump(-1, ' ', false, JournalRecord::error_handler_t::replace);
}

/// Printing a record recurses, so its depth is bounded while it is read.
JournalRecord parse_journal_line(std::string_view line) {
  return JournalRecord::parse(line, [](int depth, auto /*event*/, auto& /*value*/) {
    if (depth > 64) throw InputError("nested too deeply");
    return true;
  });
}

void apply_header(const JournalRecord& record, Journal& journal) {
  if (record.at("schema").get<std::string>() != journal_schema) throw InputError("not a journal");
  if (record.at("version") != journal_version) throw InputError("from another version of textune");
  record.at("identity").get_to(journal.identity);
}

void apply_record(const JournalRecord& record, Journal& journal) {
  if (record.contains("case")) {
    const Case measured = parse_case(journal_text(record["case"]));
    const auto position = record.at("position").get<std::size_t>();
    journal.devices[measured.device].problems[position].put(measured);
  } else if (record.contains("passes_done")) {
    ProblemState done;
    record["passes_done"].get_to(done.passes_done);
    if (record.contains("best")) done.best = parse_best(journal_text(record["best"]));
    const auto position = record.at("position").get<std::size_t>();
    ProblemState& state =
        journal.devices[record.at("device").get<std::string>()].problems[position];
    state.passes_done = done.passes_done;
    state.best = done.best;
  } else {
    const DeviceRecord device = parse_device(journal_text(record.at("device")));
    journal.devices[device.info.id].record = device;
  }
}

}  // namespace

void ProblemState::put(const Case& measured) {
  const auto found = std::ranges::find(cases, measured.id, &Case::id);
  if (found == cases.end()) {
    cases.push_back(measured);
  } else {
    *found = measured;
  }
}

std::size_t Journal::case_count() const {
  std::size_t count = 0;
  for (const auto& [id, device] : devices) {
    for (const auto& [position, problem] : device.problems) count += problem.cases.size();
  }
  return count;
}

Journal parse_journal(std::string_view text, const std::string& name) {
  Journal journal;
  for (std::size_t number = 1;; ++number) {
    const std::size_t end = text.find('\n', journal.intact_bytes);
    if (end == std::string_view::npos) return journal;
    const std::string_view line = text.substr(journal.intact_bytes, end - journal.intact_bytes);
    const auto refuse = [&](std::string_view why) {
      throw InputError(
          fmt::format("{}: line {}: {}; leave out --resume to start afresh", name, number, why));
    };
    try {
      (number == 1 ? apply_header : apply_record)(parse_journal_line(line), journal);
    } catch (const JournalRecord::exception&) {
      if (end + 1 == text.size()) return journal;
      refuse("damaged");
    } catch (const InputError& error) {
      refuse(error.what());
    }
    journal.intact_bytes = end + 1;
  }
}

std::string header_line(const RunIdentity& identity) {
  return journal_text(
             {{"schema", journal_schema}, {"version", journal_version}, {"identity", identity}}) +
         '\n';
}

std::string device_line(const DeviceRecord& device) {
  return fmt::format("{{\"device\":{}}}\n", to_json_text(device));
}

std::string case_line(std::size_t position, const Case& measured) {
  return fmt::format("{{\"position\":{},\"case\":{}}}\n", position, to_json_text(measured));
}

std::string pass_line(const std::string& device, std::size_t position, const ProblemState& state) {
  return fmt::format("{{\"position\":{},\"device\":{},\"passes_done\":{}{}}}\n", position,
                     journal_text(device), state.passes_done,
                     state.best ? ",\"best\":" + to_json_text(*state.best) : "");
}

}  // namespace textune
