#include "engine/report/report_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files/csv.hpp"
#include "core/files/file_name.hpp"
#include "core/files/output_file.hpp"
#include "core/text.hpp"
#include "engine/report/report_json.hpp"

namespace warpscope {
namespace {

using Outcome = RaceResult::Outcome;

std::string rate_cell(const RaceResult& result) {
  if (result.timed()) return format_prefixed(result.items_per_second);
  return result.outcome == Outcome::wrong ? "WRONG" : "-";
}

Table table_of(const SizeSweep& sweep) {
  const Measurement& smallest = sweep.measurements.front();
  Table table{fmt::format("{}: {} by size", sweep.workload, smallest.rate_unit), "<", {{"size"}}};
  for (const RaceResult& result : smallest.results) table.rows.front().push_back(result.implementation);
  table.alignment.resize(table.rows.front().size(), '>');
  for (const Measurement& measurement : sweep.measurements) {
    std::vector<std::string>& row = table.rows.emplace_back(1, measurement.job);
    for (const RaceResult& column : smallest.results) {
      const auto found = std::ranges::find(measurement.results, column.implementation, &RaceResult::implementation);
      row.push_back(found == measurement.results.end() ? "-" : rate_cell(*found));
    }
  }
  return table;
}

Table table_of(const KnobSweep& sweep) {
  Table table{fmt::format("{} {}: {} by {}", sweep.measurement.workload, sweep.implementation,
                          sweep.measurement.rate_unit, sweep.across.knob),
              "<",
              {{sweep.down.knob}}};
  table.rows.front().insert(table.rows.front().end(), sweep.across.values.begin(), sweep.across.values.end());
  table.alignment.resize(table.rows.front().size(), '>');
  for (std::size_t index = 0; const std::string& value : sweep.down.values) {
    std::vector<std::string>& row = table.rows.emplace_back(1, value);
    for (; row.size() < table.alignment.size(); ++index)
      row.push_back(index < sweep.measurement.results.size() ? rate_cell(sweep.measurement.results[index]) : "-");
  }
  return table;
}

void add_csv_rows(std::string& csv, const char* kind, const Measurement& measurement, const Machine& machine) {
  constexpr std::array outcomes{"verified", "unverified", "wrong", "skipped"};
  for (const RaceResult& result : measurement.results) {
    const std::string figures = result.timed()
                                    ? fmt::format("{},{},{},{},{},{},{}", result.steps, 1e3 * result.median_seconds,
                                                  result.items_per_second, result.spread, 1e3 * result.setup_seconds,
                                                  1e3 * result.upload_seconds, 1e3 * result.download_seconds)
                                    : ",,,,,,";
    csv += fmt::format("{},{},{},{},{},{}", kind, csv_text(measurement.workload), csv_text(measurement.job),
                       csv_text(result.implementation), outcomes.at(static_cast<std::size_t>(result.outcome)), figures);
    for (const std::string& cell :
         {measurement.rate_unit, result.note, to_text(result.knobs), to_text(measurement.settings), machine.name(),
          machine.cpu, machine.date, to_text(machine.versions)}) {
      csv += ',' + csv_text(cell);
    }
    csv += '\n';
  }
}

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char character : one_line(text)) {
    if (std::string_view("\\`*_[]<>|&#~!$").find(character) != std::string_view::npos) escaped += '\\';
    escaped += character;
  }
  return escaped;
}

std::string as_markdown(const Table& table) {
  std::string text = fmt::format("\n## {}\n\n", markdown_text(table.title));
  for (const std::vector<std::string>& row : table.rows) {
    for (const std::string& cell : row) text += fmt::format("| {} ", markdown_text(cell));
    text += "|\n";
    if (&row != &table.rows.front()) continue;
    for (const char align : table.alignment) text += align == '<' ? "| --- " : "| ---: ";
    text += "|\n";
  }
  return text;
}

}  // namespace

std::vector<std::string> describe(const Machine& machine) {
  std::string card = machine.gpu ? machine.gpu->name : "none, because " + machine.no_gpu;
  if (const auto& ceilings = machine.ceilings) {
    card += fmt::format(", which copies {}B/s and does {} LOP3/s, {} fp32 FMA/s and {} fp64 FMA/s",
                        format_prefixed(ceilings->copy_bytes_per_second), format_prefixed(ceilings->logic_per_second),
                        format_prefixed(ceilings->fp32_per_second), format_prefixed(ceilings->fp64_per_second));
  }
  return {"CPU: " + machine.cpu, "GPU: " + card,
          fmt::format("Measured: {}, with {}", machine.date, to_text(machine.versions))};
}

Table table_of(const Measurement& measurement) {
  Table table{fmt::format("{}: {}", measurement.workload, measurement.job),
              "<>>>>>>><",
              {{"implementation", measurement.step_name, "spread", measurement.rate_unit, "ratio", "set-up",
                "from host", "to host", "check"}}};
  for (const RaceResult& result : measurement.results) {
    if (!result.timed()) {
      table.rows.push_back({result.implementation, "-", "-", "-", "-", "-", "-", "-",
                            (result.outcome == Outcome::wrong ? "WRONG " : "skipped: ") + result.note});
      continue;
    }
    if (result.steps != 1)
      table.rows.front()[1] = fmt::format("{} {}s", format_count(result.steps), measurement.step_name);
    const auto transfer = [&](double seconds) {
      return result.where == Where::device ? format_duration(seconds) : "-";
    };
    table.rows.push_back({result.implementation, format_duration(result.median_seconds),
                          fmt::format("{:.1f}%", 100 * result.spread), format_prefixed(result.items_per_second),
                          format_ratio(result.items_per_second / measurement.baseline()->items_per_second),
                          format_duration(result.setup_seconds), transfer(result.upload_seconds),
                          transfer(result.download_seconds),
                          (result.outcome == Outcome::verified ? "" : "UNVERIFIED: ") + result.note});
  }
  return table;
}

std::vector<Table> sweep_tables(const Report& report) {
  std::vector<Table> tables;
  for (const SizeSweep& sweep : report.size_sweeps) {
    if (!sweep.measurements.empty()) tables.push_back(table_of(sweep));
  }
  for (const KnobSweep& sweep : report.knob_sweeps) tables.push_back(table_of(sweep));
  return tables;
}

std::string as_csv(const Report& report) {
  std::string csv =
      "kind,workload,job,impl,outcome,steps,median_ms,throughput,spread,setup_ms,upload_ms,download_ms,unit,note,knobs,"
      "settings,device,cpu,date,versions\n";
  for (const Measurement& measurement : report.measurements) add_csv_rows(csv, "race", measurement, report.machine);
  for (const SizeSweep& sweep : report.size_sweeps) {
    for (const Measurement& measurement : sweep.measurements) add_csv_rows(csv, "size", measurement, report.machine);
  }
  for (const KnobSweep& sweep : report.knob_sweeps) add_csv_rows(csv, "knobs", sweep.measurement, report.machine);
  return csv;
}

std::string as_markdown(const Report& report) {
  std::string text = fmt::format("# Warpscope on {}\n\n", markdown_text(report.machine.name()));
  for (const std::string& line : describe(report.machine)) text += fmt::format("- {}\n", markdown_text(line));
  for (const Measurement& measurement : report.measurements) {
    text += as_markdown(table_of(measurement)) +
            fmt::format("\nSettings: {}\n", markdown_text(to_text(measurement.settings)));
    for (const RaceResult& result : measurement.results) {
      if (result.knobs.entries().empty()) continue;
      text += fmt::format("\nKnobs of {}: {}\n", markdown_text(result.implementation),
                          markdown_text(to_text(result.knobs)));
    }
  }
  for (const Table& table : sweep_tables(report)) text += as_markdown(table);
  return text;
}

void check_report_name(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension != ".json" && extension != ".csv" && extension != ".md") {
    throw BadInput(path.string() + ": the results are JSON, CSV or Markdown; end the name in .json, .csv or .md");
  }
}

void save_report(const Report& report, const std::filesystem::path& path) {
  check_report_name(path);
  OutputFile file(path);
  if (extension_of(path) == ".json") {
    file.write(as_json(report));
  } else {
    file.write(extension_of(path) == ".csv" ? as_csv(report) : as_markdown(report));
  }
  file.commit();
}

}  // namespace warpscope
