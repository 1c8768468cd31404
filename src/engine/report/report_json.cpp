#include "engine/report/report_json.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "engine/report/diagnosis.hpp"
#include "engine/scene/document.hpp"

namespace warpscope {
namespace {

using Outcome = RaceResult::Outcome;

constexpr std::array span_kinds{"kernel", "to_device", "to_host", "on_device"};

// Finer than events can tell.
double rounded_ms(double seconds) { return std::round(seconds * 1e8) / 1e5; }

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
    kernels.back()["limit"] = what_limits(kernel, result, measurement, machine);
  }
  return {{"steps", profile.steps},
          {"kernels", kernels},
          {"upload", trace_json(profile.upload)},
          {"compute", trace_json(profile.compute)},
          {"download", trace_json(profile.download)}};
}

// All that a sweep keeps.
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
  const Cost& cost = result.cost;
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
                 {"cost", cost.model.empty()
                              ? Json()
                              : Json{{"bytes", cost.bytes}, {"operations", cost.operations}, {"model", cost.model}}},
                 {"profile", result.profile ? profile_json(*result.profile, result, measurement, machine) : Json()}});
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

// Reading. The first reports of this format version lack many fields, so most may be absent.

bool has(const Json& object, const char* key) { return object.contains(key) && !object.at(key).is_null(); }

double number(const Json& object, const char* key) {
  constexpr double largest = 1e18;  // whole numbers stay within 64 bits, and plots finite
  const double value = has(object, key) ? object.at(key).get<double>() : 0;
  if (value < 0 || value > largest) throw BadInput(std::string(key) + " is out of range");
  return value;
}

std::int64_t count(const Json& object, const char* key) { return std::llround(number(object, key)); }
int small_count(const Json& object, const char* key) { return static_cast<int>(std::min(number(object, key), 1e6)); }
std::string text(const Json& object, const char* key) {
  return has(object, key) ? object.at(key).get<std::string>() : "";
}

const Json::array_t& list(const Json& object, const char* key) {
  static const Json::array_t none;
  return has(object, key) ? object.at(key).get_ref<const Json::array_t&>() : none;
}

Values texts(const Json& object, const char* key) {
  Values values;
  if (!has(object, key)) return values;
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

Profile read_profile(const Json& object) {
  Profile profile{std::max<std::int64_t>(count(object, "steps"), 1), read_trace(object.at("upload")),
                  read_trace(object.at("compute")), read_trace(object.at("download"))};
  for (const Json& kernel : list(object, "kernels")) {
    profile.compute.kernels.push_back(
        {text(kernel, "name"), small_count(kernel, "registers"), count(kernel, "local_bytes"),
         count(kernel, "shared_bytes"), count(kernel, "threads"), count(kernel, "blocks"),
         small_count(kernel, "resident_blocks"), number(kernel, "occupancy"), text(kernel, "occupancy_limit"),
         number(kernel, "launches_per_step") * static_cast<double>(profile.steps), number(kernel, "launch_ms") / 1e3});
  }
  return profile;
}

RaceResult read_result(const Json& object, bool skipped) {
  RaceResult result{
      .implementation = object.at("impl").get<std::string>(),
      .where = text(object, "where") == "gpu" || number(object, "download_ms") > 0 ? Where::device : Where::host,
      .knobs = texts(object, "knobs"),
      .note = text(object, "note")};
  if (skipped) return result;
  if (number(object, "median_ms") == 0 || number(object, "throughput") == 0) {
    result.outcome = Outcome::wrong;
    return result;
  }
  result.outcome = object.at("verified").get<bool>() ? Outcome::verified : Outcome::unverified;
  result.steps = std::max<std::int64_t>(count(object, "steps"), 1);
  result.steps_per_sample = count(object, "steps_per_sample");
  result.samples = std::max(small_count(object, "samples"), 1);
  result.median_seconds = number(object, "median_ms") / 1e3;
  result.spread = number(object, "spread");
  result.items_per_second = number(object, "throughput");
  result.setup_seconds = number(object, "setup_ms") / 1e3;
  result.upload_seconds = number(object, "upload_ms") / 1e3;
  result.download_seconds = number(object, "download_ms") / 1e3;
  result.memory_bytes = number(object, "memory_bytes");
  if (has(object, "cost")) {
    const Json& cost = object.at("cost");
    result.cost = {number(cost, "bytes"), number(cost, "operations"), text(cost, "model")};
  }
  if (has(object, "profile")) result.profile = read_profile(object.at("profile"));
  if (has(object, "result")) result.report = std::make_shared<Json>(object.at("result"));
  return result;
}

Measurement read_heading(const Json& object) {
  Measurement measurement{.workload = object.at("workload").get<std::string>(),
                          .job = text(object, "job"),
                          .step_name = has(object, "step_name") ? text(object, "step_name") : "step",
                          .rate_unit = text(object, "unit"),
                          .settings = texts(object, "settings")};
  if (measurement.job.empty()) measurement.job = to_text(measurement.settings);
  for (const auto kind : {gpu::Arithmetic::fp32, gpu::Arithmetic::fp64}) {
    if (text(object, "arithmetic") == name_of(kind)) measurement.arithmetic = kind;
  }
  return measurement;
}

void add_result(std::vector<Measurement>& measurements, const Json& object, bool skipped) {
  const Measurement heading = read_heading(object);
  const auto found = std::ranges::find_if(measurements, [&](const Measurement& measurement) {
    return measurement.workload == heading.workload && (measurement.job == heading.job || heading.job.empty());
  });
  Measurement& measurement = found != measurements.end() ? *found : measurements.emplace_back(heading);
  measurement.results.push_back(read_result(object, skipped));
  if (object.value("baseline", false)) measurement.wanted_baseline = measurement.results.back().implementation;
}

Measurement read_swept(const Json& object) {
  Measurement measurement = read_heading(object);
  for (const Json& each : list(object, "results"))
    measurement.results.push_back(read_result(each, each.value("skipped", false)));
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
  if (has(document, "ceilings") || has(document, "gpu")) {
    const Json card = document.value("gpu", Json());
    machine.gpu = {text(document, "device"), small_count(card, "compute_capability"),
                   small_count(card, "multiprocessors"), count(card, "memory_bytes"), count(card, "l2_bytes")};
  }
  if (has(document, "ceilings")) {
    const Json& ceilings = document.at("ceilings");
    machine.ceilings = {number(ceilings, "copy_bytes_per_second"), number(ceilings, "lop3_per_second"),
                        number(ceilings, "fp32_per_second"), number(ceilings, "fp64_per_second")};
  }
  return machine;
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

bool is_report(const Json& document) { return document.contains("results"); }

Report read_report(const Json& document, const std::string& file) {
  Report report;
  blaming(file, [&] {
    report.machine = read_machine(document);
    for (const Json& object : list(document, "results")) add_result(report.measurements, object, false);
    for (const Json& object : list(document, "skipped")) add_result(report.measurements, object, true);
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
