#include "engine/report/report_json.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "engine/report/diagnosis.hpp"
#include "engine/scene/document.hpp"

namespace warpscope {
namespace {

using Outcome = RaceResult::Outcome;

// Rounds to 10 ns, which is finer than the resolution of CUDA events.
double rounded_ms(double seconds) { return std::round(seconds * 1e8) / 1e5; }

Json counts_json(const gpu::KernelCounts& counts) {
  const auto fields = [](Json object, const simulator::Counters& counters) {
    for (const auto& [name, field] : simulator::counter_fields) object[name] = counters.*field;
    return object;
  };
  Json object = fields({{"distinct_bytes", std::round(counts.distinct_bytes)}}, counts.total);
  Json& lines = object["lines"] = Json::array();
  for (const simulator::LineCounters& line : counts.lines)
    lines.push_back(fields({{"file", line.file}, {"line", line.line}}, line.counters));
  return object;
}

Json cost_json(const Cost& cost) {
  if (cost.model.empty()) return {};
  Json object{{"bytes", cost.bytes}, {"operations", cost.operations}, {"model", cost.model}};
  for (std::size_t kind = 0; cost.instructions && kind < cost.instructions->size(); ++kind)
    object["instructions"][name_of(static_cast<gpu::Arithmetic>(kind))] = cost.instructions->at(kind);
  return object;
}

Json kernel_json(const gpu::KernelFacts& kernel, std::int64_t steps) {
  return {{"name", kernel.name},
          {"registers", kernel.registers},
          {"local_bytes", kernel.local_bytes},
          {"shared_bytes", kernel.shared_bytes},
          {"threads", kernel.threads},
          {"blocks", kernel.blocks},
          {"resident_blocks", kernel.resident_blocks},
          {"occupancy", kernel.occupancy},
          {"occupancy_limit", kernel.occupancy_limit},
          {"launches_per_step", kernel.launches / static_cast<double>(steps)},
          {"launch_ms", rounded_ms(kernel.seconds_a_launch)}};
}

Json trace_json(const gpu::Trace& trace) {
  Json spans = Json::array();
  for (const gpu::Span& span : trace.spans) {
    spans.push_back(Json::array({span_kinds.at(static_cast<std::size_t>(span.kind)), span.name, span.lane,
                                 rounded_ms(span.start), rounded_ms(span.end), span.bytes}));
  }
  return {{"ms", rounded_ms(trace.seconds)},
          {"to_device_ms", rounded_ms(trace.seconds_to_device)},
          {"to_host_ms", rounded_ms(trace.seconds_to_host)},
          {"operations", trace.operations},
          {"spans", spans}};
}

Json profile_json(const Profile& profile, const RaceResult& result, const Measurement& measurement,
                  const Machine& machine) {
  Json kernels = Json::array();
  for (const gpu::KernelFacts& kernel : profile.compute.kernels) {
    kernels.push_back(kernel_json(kernel, profile.steps));
    if (kernel.counts) kernels.back()["counts"] = counts_json(*kernel.counts);
    kernels.back()["limit"] = what_limits(kernel, result, measurement, machine);
  }
  return {{"steps", profile.steps},
          {"kernels", kernels},
          {"upload", trace_json(profile.upload)},
          {"compute", trace_json(profile.compute)},
          {"download", trace_json(profile.download)}};
}

// The fields that a sweep saves for each result. A race saves these and more.
Json timing_json(const RaceResult& result) {
  const auto if_timed = [&](double value) { return result.timed() ? Json(value) : Json(); };
  return {{"impl", result.implementation},
          {"median_ms", if_timed(1e3 * result.median_seconds)},
          {"throughput", if_timed(result.items_per_second)},
          {"verified", result.outcome == Outcome::verified},
          {"note", result.note},
          {"spread", if_timed(result.spread)},
          {"steps", result.steps},
          {"samples", result.samples},
          {"where", result.where == Where::device ? "gpu" : "cpu"},
          {"memory_bytes", result.memory_bytes},
          {"knobs", to_json(result.knobs)}};
}

Json result_json(const RaceResult& result, const Measurement& measurement, const Machine& machine) {
  const auto if_timed = [&](double value) { return result.timed() ? Json(value) : Json(); };
  Json object{{"workload", measurement.workload}, {"job", measurement.job}};
  object.update(timing_json(result));
  object.update({{"unit", measurement.rate_unit},
                 {"step_name", measurement.step_name},
                 {"steps_per_sample", result.steps_per_sample},
                 {"baseline", &result == measurement.baseline()},
                 {"setup_ms", if_timed(1e3 * result.setup_seconds)},
                 {"upload_ms", if_timed(1e3 * result.upload_seconds)},
                 {"download_ms", if_timed(1e3 * result.download_seconds)},
                 {"result", result.report ? *result.report : Json()},
                 {"settings", to_json(measurement.settings)},
                 {"arithmetic", name_of(measurement.arithmetic)},
                 {"cost", cost_json(result.cost)},
                 {"profile", result.profile ? profile_json(*result.profile, result, measurement, machine) : Json()}});
  if (!result.builds_on.empty()) object.update({{"builds_on", result.builds_on}, {"idea", result.idea}});
  return object;
}

Json swept_json(const Measurement& measurement) {
  Json results = Json::array();
  for (const RaceResult& result : measurement.results) {
    results.push_back(timing_json(result));
    results.back()["skipped"] = result.outcome == Outcome::skipped;
  }
  return {{"workload", measurement.workload},
          {"job", measurement.job},
          {"unit", measurement.rate_unit},
          {"step_name", measurement.step_name},
          {"settings", to_json(measurement.settings)},
          {"results", results}};
}

Json axis_json(const KnobAxis& axis) { return {{"knob", axis.knob}, {"values", axis.values}}; }

Json machine_json(const Machine& machine) {
  Json object{{"format_version", 1}, {"device", machine.name()}, {"cpu", machine.cpu},
              {"gpu", nullptr},      {"date", machine.date},     {"versions", to_json(machine.versions)},
              {"ceilings", nullptr}};
  if (const auto& card = machine.gpu) {
    object["gpu"] = {{"compute_capability", card->compute_capability},
                     {"multiprocessors", card->multiprocessors},
                     {"memory_bytes", card->memory_bytes},
                     {"l2_bytes", card->l2_bytes}};
  }
  if (const auto& ceilings = machine.ceilings) {
    object["ceilings"] = {{"copy_bytes_per_second", ceilings->copy_bytes_per_second},
                          {"lop3_per_second", ceilings->logic_per_second},
                          {"fp32_per_second", ceilings->fp32_per_second},
                          {"fp64_per_second", ceilings->fp64_per_second}};
  }
  return object;
}

}  // namespace

std::string as_json(const Report& report) {
  Json document = machine_json(report.machine);
  for (const char* key : {"results", "skipped", "size_sweeps", "knob_sweeps"}) document[key] = Json::array();
  for (const Measurement& measurement : report.measurements) {
    for (const RaceResult& result : measurement.results) {
      if (result.outcome != Outcome::skipped) {
        document["results"].push_back(result_json(result, measurement, report.machine));
      } else {
        document["skipped"].push_back({{"workload", measurement.workload},
                                       {"job", measurement.job},
                                       {"impl", result.implementation},
                                       {"where", result.where == Where::device ? "gpu" : "cpu"},
                                       {"note", result.note}});
      }
    }
  }
  for (const SizeSweep& sweep : report.size_sweeps) {
    Json sizes = Json::array();
    for (const Measurement& measurement : sweep.measurements) sizes.push_back(swept_json(measurement));
    document["size_sweeps"].push_back({{"workload", sweep.workload}, {"sizes", sizes}});
  }
  for (const KnobSweep& sweep : report.knob_sweeps) {
    Json object{{"impl", sweep.implementation}, {"across", axis_json(sweep.across)}, {"down", axis_json(sweep.down)}};
    object.update(swept_json(sweep.measurement));
    document["knob_sweeps"].push_back(object);
  }
  return format_json(document);
}

}  // namespace warpscope
