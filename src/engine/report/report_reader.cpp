// Reads what report_json.cpp writes. Every field that is always written there is required here.

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "engine/report/diagnosis.hpp"
#include "engine/report/report_json.hpp"
#include "engine/scene/document.hpp"

namespace warpscope {
namespace {

// A field that does not apply is null.
bool applies(const Json& object, const char* key) { return !object.at(key).is_null(); }

double number(const Json& object, const char* key) {
  constexpr double largest = 1e18;  // whole numbers stay within 64 bits, and plots finite
  const double value = object.at(key).get<double>();
  if (value < 0 || value > largest) throw BadInput(std::string(key) + " is out of range");
  return value;
}

std::int64_t count(const Json& object, const char* key) { return std::llround(number(object, key)); }
std::int64_t positive_count(const Json& object, const char* key) {
  if (count(object, key) == 0) throw BadInput(std::string(key) + " is out of range");
  return count(object, key);
}

int small_count(const Json& object, const char* key) { return static_cast<int>(std::min(number(object, key), 1e6)); }
std::string text(const Json& object, const char* key) { return object.at(key).get<std::string>(); }

const Json::array_t& list(const Json& object, const char* key) {
  return object.at(key).get_ref<const Json::array_t&>();
}

Values texts(const Json& object, const char* key) {
  Values values;
  for (const auto& [name, value] : object.at(key).items()) values.set(name, value.get<std::string>());
  return values;
}

gpu::Trace read_trace(const Json& object) {
  constexpr int most_lanes = 256;
  gpu::Trace trace{.seconds = number(object, "ms") / 1e3,
                   .operations = count(object, "operations"),
                   .seconds_to_device = number(object, "to_device_ms") / 1e3,
                   .seconds_to_host = number(object, "to_host_ms") / 1e3};
  for (const Json& span : list(object, "spans")) {
    const auto* kind = std::ranges::find(span_kinds, span.at(0).get<std::string>());
    const int lane = span.at(2).get<int>();
    if (kind == span_kinds.end() || lane < 0 || lane >= most_lanes)
      throw BadInput("a span has an unknown kind or lane");
    trace.spans.push_back({static_cast<gpu::Span::Kind>(kind - span_kinds.begin()), span.at(1).get<std::string>(), lane,
                           span.at(3).get<double>() / 1e3, span.at(4).get<double>() / 1e3,
                           span.at(5).get<std::int64_t>()});
  }
  return trace;
}

simulator::Counters read_counters(const Json& object) {
  constexpr std::int64_t largest = std::int64_t{1} << 56;  // sums and products of a few stay within 64 bits
  simulator::Counters counters;
  for (const auto& [name, field] : simulator::counter_fields)
    counters.*field = std::min(count(object, std::string(name).c_str()), largest);
  return counters;
}

gpu::KernelCounts read_counts(const Json& object) {
  gpu::KernelCounts counts{.total = read_counters(object), .distinct_bytes = number(object, "distinct_bytes")};
  for (const Json& line : list(object, "lines"))
    counts.lines.push_back({text(line, "file"), small_count(line, "line"), read_counters(line)});
  return counts;
}

Cost read_cost(const Json& object) {
  Cost cost{number(object, "bytes"), number(object, "operations"), text(object, "model")};
  if (!object.contains("instructions")) return cost;
  for (int kind = 0; double& each : cost.instructions.emplace())
    each = number(object.at("instructions"), name_of(static_cast<gpu::Arithmetic>(kind++)));
  return cost;
}

Profile read_profile(const Json& object) {
  Profile profile{positive_count(object, "steps"), read_trace(object.at("upload")), read_trace(object.at("compute")),
                  read_trace(object.at("download"))};
  for (const Json& kernel : list(object, "kernels")) {
    profile.compute.kernels.push_back(
        {text(kernel, "name"), small_count(kernel, "registers"), count(kernel, "local_bytes"),
         count(kernel, "shared_bytes"), count(kernel, "threads"), count(kernel, "blocks"),
         small_count(kernel, "resident_blocks"), number(kernel, "occupancy"), text(kernel, "occupancy_limit"),
         number(kernel, "launches_per_step") * static_cast<double>(profile.steps), number(kernel, "launch_ms") / 1e3});
    if (kernel.contains("counts")) profile.compute.kernels.back().counts = read_counts(kernel.at("counts"));
  }
  return profile;
}

// Reads the fields that every result has. Outside a sweep, a skipped result has no others.
RaceResult read_name(const Json& object) {
  return {.implementation = text(object, "impl"),
          .where = text(object, "where") == "gpu" ? Where::device : Where::host,
          .note = text(object, "note")};
}

// Reads the fields that a sweep saves for each result. A result that was not skipped but has no time was wrong.
RaceResult read_timing(const Json& object, bool skipped) {
  RaceResult result = read_name(object);
  result.knobs = texts(object, "knobs");
  result.memory_bytes = number(object, "memory_bytes");
  if (skipped) return result;
  const auto is_positive = [&](const char* key) { return applies(object, key) && number(object, key) > 0; };
  if (!is_positive("median_ms") || !is_positive("throughput")) {
    result.outcome = RaceResult::Outcome::wrong;
    return result;
  }
  result.outcome = object.at("verified").get<bool>() ? RaceResult::Outcome::verified : RaceResult::Outcome::unverified;
  result.steps = std::max<std::int64_t>(count(object, "steps"), 1);  // a job may end where it starts
  result.samples = static_cast<int>(std::min<std::int64_t>(positive_count(object, "samples"), 1'000'000));
  result.median_seconds = number(object, "median_ms") / 1e3;
  result.spread = number(object, "spread");
  result.items_per_second = number(object, "throughput");
  return result;
}

RaceResult read_result(const Json& object) {
  RaceResult result = read_timing(object, false);
  if (!result.timed()) return result;
  result.steps_per_sample = count(object, "steps_per_sample");
  result.setup_seconds = number(object, "setup_ms") / 1e3;
  result.upload_seconds = number(object, "upload_ms") / 1e3;
  result.download_seconds = number(object, "download_ms") / 1e3;
  if (object.contains("builds_on")) {
    result.builds_on = text(object, "builds_on");
    result.idea = text(object, "idea");
  }
  if (applies(object, "cost")) result.cost = read_cost(object.at("cost"));
  if (applies(object, "profile")) result.profile = read_profile(object.at("profile"));
  if (applies(object, "result")) result.report = std::make_shared<Json>(object.at("result"));
  return result;
}

Measurement read_heading(const Json& object) {
  return {.workload = text(object, "workload"),
          .job = text(object, "job"),
          .step_name = text(object, "step_name"),
          .rate_unit = text(object, "unit"),
          .settings = texts(object, "settings")};
}

// Finds the measurement with the same workload and job as `heading`, or adds `heading` if there is none.
Measurement& measurement_for(const Measurement& heading, std::vector<Measurement>& measurements) {
  const auto found = std::ranges::find_if(measurements, [&](const Measurement& each) {
    return each.workload == heading.workload && each.job == heading.job;
  });
  return found != measurements.end() ? *found : measurements.emplace_back(heading);
}

void add_result(const Json& object, std::vector<Measurement>& measurements) {
  Measurement heading = read_heading(object);
  for (const auto kind : {gpu::Arithmetic::fp32, gpu::Arithmetic::fp64}) {
    if (text(object, "arithmetic") == name_of(kind)) heading.arithmetic = kind;
  }
  Measurement& measurement = measurement_for(heading, measurements);
  measurement.results.push_back(read_result(object));
  if (object.at("baseline").get<bool>()) measurement.wanted_baseline = measurement.results.back().implementation;
}

void add_skipped(const Json& object, std::vector<Measurement>& measurements) {
  const Measurement heading{.workload = text(object, "workload"), .job = text(object, "job"), .step_name = "step"};
  measurement_for(heading, measurements).results.push_back(read_name(object));
}

Measurement read_swept(const Json& object) {
  Measurement measurement = read_heading(object);
  for (const Json& each : list(object, "results"))
    measurement.results.push_back(read_timing(each, each.at("skipped").get<bool>()));
  return measurement;
}

KnobAxis read_axis(const Json& object) {
  KnobAxis axis{text(object, "knob"), object.at("values").get<std::vector<std::string>>()};
  if (axis.values.empty() || axis.values.size() > 64) throw BadInput("a knob sweep needs 1 to 64 values a side");
  return axis;
}

Machine read_machine(const Json& document) {
  Machine machine{.cpu = text(document, "cpu"),
                  .no_gpu = "that machine had none",
                  .date = text(document, "date"),
                  .versions = texts(document, "versions")};
  if (applies(document, "gpu")) {
    const Json& card = document.at("gpu");
    machine.gpu = {text(document, "device"), small_count(card, "compute_capability"),
                   small_count(card, "multiprocessors"), count(card, "memory_bytes"), count(card, "l2_bytes")};
  }
  if (applies(document, "ceilings")) {
    if (!machine.gpu) throw BadInput("it has ceilings, and no GPU");
    const Json& ceilings = document.at("ceilings");
    machine.ceilings = {number(ceilings, "copy_bytes_per_second"), number(ceilings, "lop3_per_second"),
                        number(ceilings, "fp32_per_second"), number(ceilings, "fp64_per_second")};
  }
  return machine;
}

}  // namespace

bool is_report(const Json& document) { return document.contains("results"); }

Report read_report(const Json& document, const std::string& file) {
  Report report;
  with_file_in_errors(file, [&] {
    report.machine = read_machine(document);
    for (const Json& object : list(document, "results")) add_result(object, report.measurements);
    for (const Json& object : list(document, "skipped")) add_skipped(object, report.measurements);
    for (const Json& object : list(document, "size_sweeps")) {
      SizeSweep& sweep = report.size_sweeps.emplace_back(text(object, "workload"));
      for (const Json& size : list(object, "sizes")) sweep.measurements.push_back(read_swept(size));
    }
    for (const Json& object : list(document, "knob_sweeps")) {
      report.knob_sweeps.push_back(
          {text(object, "impl"), read_axis(object.at("across")), read_axis(object.at("down")), read_swept(object)});
    }
  });
  return report;
}

Report shipped_report() {
  constexpr const char* name = "assets/reports/gpu-server.json";
  return read_report(Json::parse(embedded_reports().at(name)), name);
}

}  // namespace warpscope
