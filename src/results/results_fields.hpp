#pragma once

#include <concepts>
#include <type_traits>

#include "results/results.hpp"

// The keys of a results file, listed once for its reader and its writer. A new field needs a line
// here, in schemas/results.schema.json and in docs/results.md.
namespace textune {

constexpr std::string_view results_schema = "textune.results";
constexpr int results_version = 1;
constexpr std::string_view code_facts_schema = "textune.code";
constexpr int code_facts_version = 1;

template <class Record, class Plain>
concept RecordOf = std::same_as<std::remove_const_t<Record>, Plain>;

void visit_fields(RecordOf<KernelFacts> auto& record, auto& field) {
  field("registers", record.registers);
  field("spill_bytes", record.spill_bytes);
  field("local_bytes", record.local_bytes);
  field("shared_bytes", record.shared_bytes);
  field("occupancy", record.occupancy);
  field("instructions", record.instructions);
}

void visit_fields(RecordOf<CodeCase> auto& record, auto& field) {
  field.required("id", record.id);
  field("problem_id", record.problem_id);
  field.required("status", record.status);
  field("reason", record.reason);
  visit_fields(record.code, field);
}

/// This leaves out the cases, which are written a record at a time.
void visit_fields(RecordOf<CodeFacts> auto& record, auto& field) {
  field("tool_version", record.tool_version);
  field.required("target", record.target);
  field("compiler", record.compiler);
}

void visit_fields(RecordOf<Case> auto& record, auto& field) {
  field.required("id", record.id);
  field.required("device", record.device);
  field("problem_id", record.problem_id);
  field.object("problem", record.problem);
  field.object("variant", record.variant);
  field.required("status", record.status);
  field("reason", record.reason);
  field("samples_ms", record.samples_ms);
  field.nullable("time_ms", record.time_ms, record.samples_ms.empty());
  field.nullable("interval_ms", record.interval_ms, record.samples_ms.empty());
  field("throttled_samples", record.throttled_samples);
  field("launches_per_sample", record.launches_per_sample);
  field("timer_step_ms", record.timer_step_ms);
  field("sm_clock_mhz", record.sm_clock_mhz);
  field("process_samples", record.process_samples);
  field("calibration_ms", record.calibration_ms);
  field("setup_ms", record.setup_ms);
  field("create_ms", record.create_ms);
  field("update_ms", record.update_ms);
  field("extra_bytes", record.extra_bytes);
  field("max_error", record.max_error);
  field("supersampled_error", record.supersampled_error);
  field("unjudged_values", record.unjudged_values);
  field("fetches", record.fetches);
  field("outside_share", record.outside_share);
  field("source_bytes", record.source_bytes);
  field("output_bytes", record.output_bytes);
  field("table_bytes", record.table_bytes);
  field("bandwidth_share", record.bandwidth_share);
  field("texel_rate_share", record.texel_rate_share);
  field("output_difference", record.output_difference);
  field("evaluation", record.evaluation);
  field("elapsed_s", record.elapsed_s);
  visit_fields(record.code, field);
}

void visit_fields(RecordOf<Best> auto& record, auto& field) {
  field.required("case", record.case_id);
  field("device", record.device);
  field("problem_id", record.problem_id);
  field("ties", record.ties);
  field("global", record.global);
  field("speedup_over_global", record.speedup_over_global);
  field("break_even_launches", record.break_even_launches);
  field("baseline", record.baseline);
  field("speedup_over_baseline", record.speedup_over_baseline);
  field("front", record.front);
  field("verdict", record.verdict);
  field("bound", record.bound);
  field("search_end", record.search_end);
}

void visit_fields(RecordOf<Limits> auto& record, auto& field) {
  field("max_box", record.max_box);
  field("max_pitch_bytes", record.max_pitch_bytes);
  field("base_alignment_bytes", record.base_alignment_bytes);
  field("pitch_alignment_bytes", record.pitch_alignment_bytes);
  field("base_alignment_texels", record.base_alignment_texels);
  field("pitch_alignment_texels", record.pitch_alignment_texels);
  field("memory_bytes", record.memory_bytes);
  field("max_allocation_bytes", record.max_allocation_bytes);
  field("shared_bytes", record.shared_bytes);
  field("constant_bytes", record.constant_bytes);
  field("max_threads", record.max_threads);
  field("max_block", record.max_block);
  field("max_grid", record.max_grid);
  field("max_anisotropy", record.max_anisotropy);
  field("max_lod_bias", record.max_lod_bias);
}

void visit_fields(RecordOf<DeviceRecord> auto& record, auto& field) {
  field.required("id", record.info.id);
  field.required("name", record.info.name);
  field.required("backend", record.info.backend);
  field.required("kind", record.info.kind);
  field("driver", record.info.driver);
  field("compiler", record.info.compiler);
  field("architecture", record.info.architecture);
  field("uuid", record.info.uuid);
  field("integrated", record.info.integrated);
  field("watchdog", record.info.watchdog);
  field("compute_units", record.info.compute_units);
  field("clock_mhz", record.info.clock_mhz);
  field("l1_bytes", record.info.l1_bytes);
  field("l2_bytes", record.info.l2_bytes);
  field("weight_bits", record.info.weight_bits);
  field("filter_result_bits", record.info.filter_result_bits);
  field("level_bits", record.info.level_bits);
  field("rough_gradients", record.info.rough_gradients);
  field("srgb_error", record.info.srgb_error);
  field("limits", record.info.limits);
  field("lacks", record.info.lacks);
  field("lacks_formats", record.info.lacks_formats);
  field("copy_gb_per_s", record.copy_gb_per_s);
  field("cached_gtexels_per_s", record.cached_gtexels_per_s);
  field("other_tenants", record.other_tenants);
}

void visit_fields(RecordOf<Shard> auto& record, auto& field) {
  field.required("index", record.index);
  field.required("count", record.count);
}

void visit_fields(RecordOf<FileRecord> auto& record, auto& field) {
  field.required("path", record.path);
  field.required("hash", record.hash);
}

/// This leaves out the cases and the winners, which are read and written a record at a time.
void visit_fields(RecordOf<Results> auto& record, auto& field) {
  field("command", record.command);
  field("tool_version", record.tool_version);
  field("date", record.date);
  field("spec_hash", record.spec_hash);
  field("kernel_hash", record.kernel_hash);
  field("shard", record.shard);
  field("files", record.files);
  field.required("devices", record.devices);
}

}  // namespace textune
