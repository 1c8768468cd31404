#include "cli/inspect_json.hpp"

#include <nlohmann/json.hpp>
#include <ostream>

#include "engine/scene/document.hpp"

namespace warpscope::cli {
namespace {

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json place_json(const inspect::Place& place) {
  return {{"file", place.file}, {"line", place.line}, {"source", place.source}};
}

Json note_json(const inspect::Note& note) {
  Json json{{"text", note.text}};
  json.update(place_json(note.place));
  return json;
}

Json finding_json(const inspect::Finding& finding) {
  Json places = Json::array();
  for (const inspect::Place& place : finding.places) {
    places.push_back(place_json(place));
    places.back()["note"] = place.note;
  }
  return {{"code", name_of(finding.code)},
          {"text", finding.text},
          {"kernel", finding.kernel},
          {"count", finding.count},
          {"places", places}};
}

void add_counters(Json& json, const simulator::Counters& counters) {
  for (const auto& [name, field] : simulator::counter_fields) json[name] = counters.*field;
  json["active_lanes"] = counters.active_lanes();
}

Json launch_json(const inspect::Launch& launch) {
  const auto extent = [](const simulator::Extent& each) { return Json{each.x, each.y, each.z}; };
  Json json{{"kernel", launch.kernel},
            {"grid", extent(launch.grid)},
            {"block", extent(launch.block)},
            {"shared_bytes", launch.shared_bytes},
            {"stream", launch.stream},
            {"file", launch.place.file},
            {"line", launch.place.line},
            {"simulated_blocks", launch.simulated_blocks},
            {"time_ms", or_null(launch.milliseconds)}};
  add_counters(json, launch.counters);
  Json& lines = json["lines"] = Json::array();
  for (const simulator::LineCounters& line : launch.lines) {
    lines.push_back({{"file", line.file}, {"line", line.line}});
    add_counters(lines.back(), line.counters);
  }
  return json;
}

Json json_without_launches(const inspect::Report& report, const std::string& submission) {
  Json json = submission.empty() ? Json::object() : Json{{"file", submission}};
  json.update({{"on", report.card.empty() ? "simulator" : "gpu"},
               {"device", report.card.empty() ? Json() : Json(report.card)},
               {"verdict", name_of(report.verdict)},
               {"status", or_null(report.status)},
               {"time_limit", report.limits.seconds},
               {"memory_limit", report.limits.memory_bytes},
               {"output", report.output.text},
               {"output_bytes_cut", report.output.bytes_cut},
               {"errors", report.errors.text},
               {"errors_bytes_cut", report.errors.bytes_cut}});
  for (const char* list : {"messages", "unsupported", "findings", "remarks"}) json[list] = Json::array();
  for (const inspect::Diagnostic& diagnostic : report.diagnostics) {
    json["messages"].push_back(note_json(diagnostic));
    json["messages"].back()["severity"] = diagnostic.error ? "error" : "warning";
  }
  for (const inspect::Note& note : report.unsupported) json["unsupported"].push_back(note_json(note));
  for (const inspect::Finding& finding : report.findings) json["findings"].push_back(finding_json(finding));
  for (const inspect::Note& note : report.remarks) json["remarks"].push_back(note_json(note));
  json["launch_count"] = report.launch_count;
  return json;
}

}  // namespace

// The launches are written one at a time, since all of them as one JSON value could take gigabytes.
void write_with_launches(std::ostream& out, const Json& object, const std::vector<inspect::Launch>& launches) {
  const std::string others = format_json(object);
  out << std::string_view(others).substr(0, others.rfind("\n}")) << ",\n  \"launches\": [";
  for (const char* separator = "\n    "; const inspect::Launch& launch : launches) {
    out << std::exchange(separator, ",\n    ")
        << launch_json(launch).dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  out << (launches.empty() ? "]\n}" : "\n  ]\n}");
}

void write_json(std::ostream& out, const inspect::Report& report, const std::string& submission) {
  write_with_launches(out, json_without_launches(report, submission), report.launches);
}

}  // namespace warpscope::cli
