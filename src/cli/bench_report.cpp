#include "cli/bench_report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/terminal.hpp"
#include "core/text.hpp"

namespace warpscope::cli {
namespace {

using Outcome = RaceResult::Outcome;

std::string heat_table(const Heat& heat) {
  const Workload::Description& about = heat.workload->about();
  std::string span = about.step_name;
  std::string outcome;
  std::vector<std::vector<std::string>> rows;
  for (const RaceResult& result : heat.results) {
    const Implementation& row = *result.entrant.implementation;
    if (!result.timed()) {
      rows.push_back({row.name, "-", "-", "-", "-", "-",
                      (result.outcome == Outcome::wrong ? "WRONG " : "skipped: ") + result.note});
      continue;
    }
    if (result.report) outcome = "  " + summarise(*result.report) + "\n";
    if (result.steps != 1) span = fmt::format("{} {}s", format_count(result.steps), about.step_name);
    rows.push_back({row.name, format_duration(result.median_seconds), fmt::format("{:.1f}%", 100 * result.spread),
                    format_prefixed(result.items_per_second), format_duration(result.setup_seconds),
                    row.where == Where::device ? format_duration(result.download_seconds) : "-",
                    (result.outcome == Outcome::verified ? "" : "UNVERIFIED: ") + result.note});
  }
  rows.insert(rows.begin(), {"implementation", span, "spread", about.rate_unit, "set-up", "to host", "check"});
  return fmt::format("{}: {}\n{}", about.name, one_line(heat.job), format_table(rows, "<>>>>><")) + outcome;
}

Json values_json(const Values& values) {
  Json object = Json::object();
  for (const auto& [name, value] : values.entries()) object[name] = to_text(value);
  return object;
}

Json result_json(const Heat& heat, const RaceResult& result) {
  const auto if_timed = [&](double value) { return result.timed() ? Json(value) : Json(); };
  return {{"workload", heat.workload->about().name},
          {"impl", result.entrant.implementation->name},
          {"median_ms", if_timed(1e3 * result.median_seconds)},
          {"throughput", if_timed(result.items_per_second)},
          {"unit", heat.workload->about().rate_unit},
          {"verified", result.outcome == Outcome::verified},
          {"note", result.note},
          {"spread", if_timed(result.spread)},
          {"steps", result.steps},
          {"steps_per_sample", result.steps_per_sample},
          {"samples", result.samples},
          {"setup_ms", if_timed(1e3 * result.setup_seconds)},
          {"download_ms", if_timed(1e3 * result.download_seconds)},
          {"result", result.report ? *result.report : Json()},
          {"settings", values_json(heat.settings)},
          {"knobs", values_json(result.entrant.knobs)}};
}

}  // namespace

std::string as_table(const BenchReport& report) {
  std::string text = fmt::format("CPU: {}\n", hardware_name(report.probe, Where::host));
  if (report.ceilings) {
    text += fmt::format("GPU: {}, which copies {}B/s and does {} LOP3/s\n", hardware_name(report.probe, Where::device),
                        format_prefixed(report.ceilings->copy_bytes_per_second),
                        format_prefixed(report.ceilings->logic_per_second));
  } else {
    text += fmt::format("GPU: none, because {}\n", report.probe.problem);
  }
  for (const Heat& heat : report.heats) text += "\n" + heat_table(heat);
  return text;
}

std::string as_json(const BenchReport& report) {
  Json results = Json::array();
  Json skipped = Json::array();
  for (const Heat& heat : report.heats) {
    for (const RaceResult& result : heat.results) {
      if (result.outcome != Outcome::skipped) {
        results.push_back(result_json(heat, result));
      } else {
        skipped.push_back({{"workload", heat.workload->about().name},
                           {"impl", result.entrant.implementation->name},
                           {"note", result.note}});
      }
    }
  }
  Json ceilings;
  if (report.ceilings) {
    ceilings = {{"copy_bytes_per_second", report.ceilings->copy_bytes_per_second},
                {"lop3_per_second", report.ceilings->logic_per_second}};
  }
  return format_json({{"format_version", 1},
                      {"device", hardware_name(report.probe, Where::device)},
                      {"cpu", hardware_name(report.probe, Where::host)},
                      {"ceilings", ceilings},
                      {"results", results},
                      {"skipped", skipped}});
}

}  // namespace warpscope::cli
