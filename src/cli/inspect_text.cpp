#include "cli/inspect_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "cli/terminal.hpp"
#include "core/text.hpp"
#include "inspect/costs.hpp"
#include "inspect/marks.hpp"
#include "inspect/names.hpp"

namespace warpscope::cli {
namespace {

using inspect::counted;
using inspect::LaunchGroup;

void add_notes(Page& page, const std::string& title, const std::vector<inspect::Note>& notes, const char* form) {
  if (notes.empty()) return;
  page.heading(title);
  for (const inspect::Note& note : notes) {
    page.line();
    page.paragraph(2, fmt::format(fmt::runtime(form), note.text));
    if (note.place.known()) page.quote({note.place}, {Ink::plain});
  }
}

void add_findings(Page& page, const std::vector<inspect::Finding>& findings) {
  constexpr std::size_t most_shown = 50;
  if (findings.empty()) return;
  page.heading(counted(std::ssize(findings), "finding", "findings"));
  for (const inspect::Finding& finding : std::span(findings).first(std::min(findings.size(), most_shown))) {
    std::string circumstances = finding.kernel.empty() ? "" : " in " + inspect::short_kernel_name(finding.kernel);
    if (finding.count > 1) circumstances += ", " + counted(finding.count, "time", "times");
    page.line();
    page.line("  " + page.in(Ink::red, std::string(name_of(finding.code))) + page.in(Ink::plain, circumstances));
    page.paragraph(4, finding.text);
    if (!finding.places.empty()) page.line();
    page.quote(finding.places, std::vector(finding.places.size(), Ink::yellow));
  }
  if (findings.size() > most_shown)
    page.line(fmt::format("\n  --json has the other {}.", findings.size() - most_shown));
}

// The groups with the most work, in the order of their first launches.
std::vector<const LaunchGroup*> busiest(const std::vector<LaunchGroup>& groups, std::size_t count) {
  std::vector<const LaunchGroup*> chosen;
  chosen.reserve(groups.size());
  for (const LaunchGroup& group : groups) chosen.push_back(&group);
  std::ranges::stable_sort(chosen, std::greater{},
                           [](const LaunchGroup* group) { return inspect::work_of(group->counters); });
  chosen.resize(std::min(chosen.size(), count));
  std::ranges::sort(chosen);
  return chosen;
}

std::string shape_text(const simulator::Extent& extent) {
  if (extent.z != 1) return fmt::format("{}×{}×{}", extent.x, extent.y, extent.z);
  return extent.y != 1 ? fmt::format("{}×{}", extent.x, extent.y) : std::to_string(extent.x);
}

std::string short_count(std::int64_t count) {
  return count < 1'000'000 ? format_count(count) : format_prefixed(static_cast<double>(count));
}

struct LaunchColumn {
  std::string title;
  std::function<std::string(const LaunchGroup&)> cell;
};

// A column is left out if it would say the same in every row.
std::vector<LaunchColumn> launch_columns(const std::vector<const LaunchGroup*>& groups) {
  const auto any = [&](auto test) {
    return std::ranges::any_of(groups, [&](const LaunchGroup* group) { return test(*group); });
  };
  const bool many_files = any([&](const LaunchGroup& group) { return group.place.file != groups.front()->place.file; });
  std::vector<LaunchColumn> columns;
  columns.push_back({"kernel", [](const LaunchGroup& group) { return inspect::short_kernel_name(group.kernel); }});
  columns.push_back({"line", [=](const LaunchGroup& group) {
                       if (!group.place.known()) return std::string("?");
                       return many_files ? std::filesystem::path(group.place.name()).filename().string()
                                         : std::to_string(group.place.line);
                     }});
  if (any([](const LaunchGroup& group) { return group.launches > 1; }))
    columns.push_back({"launches", [](const LaunchGroup& group) { return short_count(group.launches); }});
  columns.push_back(
      {"grid", [](const LaunchGroup& group) { return shape_text(group.grid) + (group.shapes_differ ? "…" : ""); }});
  columns.push_back({"block", [](const LaunchGroup& group) { return shape_text(group.block); }});
  if (any([](const LaunchGroup& group) { return group.simulated_blocks != group.blocks; })) {
    columns.push_back({"simulated", [](const LaunchGroup& group) {
                         return group.simulated_blocks == group.blocks
                                    ? "all"
                                    : short_count(group.simulated_blocks) + " of " + short_count(group.blocks);
                       }});
  }
  if (any([](const LaunchGroup& group) { return group.milliseconds.has_value(); })) {
    columns.push_back({"time", [](const LaunchGroup& group) {
                         return group.milliseconds ? format_duration(*group.milliseconds / 1e3) : "";
                       }});
  }
  columns.push_back({"sectors", [](const LaunchGroup& group) { return short_count(group.counters.global_sectors()); }});
  columns.push_back({"conflicts", [](const LaunchGroup& group) { return short_count(group.counters.bank_conflicts); }});
  columns.push_back(
      {"lanes", [](const LaunchGroup& group) { return fmt::format("{:.1f}", group.counters.active_lanes()); }});
  return columns;
}

std::string launch_table(const std::vector<const LaunchGroup*>& groups, std::size_t page_columns) {
  constexpr std::size_t narrowest_name = 16;
  const std::vector<LaunchColumn> columns = launch_columns(groups);
  std::vector<std::vector<std::string>> rows(groups.size() + 1);
  std::size_t taken = 0;  // by all but the names
  for (const LaunchColumn& column : columns) {
    std::vector<std::string> cells{column.title};
    for (const LaunchGroup* group : groups) cells.push_back(one_line(column.cell(*group)));
    const std::size_t widest = columns_of(std::ranges::max(cells, {}, columns_of));
    const std::size_t needed = taken + 2 + (&column == &columns.front() ? 0 : widest);
    if (needed + narrowest_name > page_columns) break;  // the last columns matter least
    taken = needed;
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i].push_back(cells[i]);
  }
  for (auto& row : rows) row.front() = cut_to(page_columns - taken, row.front());
  return format_table(rows, "<" + std::string(rows.front().size() - 1, '>'));
}

void add_launches(Page& page, const inspect::Report& report) {
  constexpr std::size_t most_rows = 40;
  if (report.groups.empty()) return;
  page.heading(counted(report.launch_count, "launch", "launches"));
  page.line();
  const std::string table = launch_table(busiest(report.groups, most_rows), page.columns());
  const std::size_t titles_end = table.find('\n');
  page.line(page.in(Ink::faint, table.substr(0, titles_end)) + table.substr(titles_end));

  const bool whole = std::ranges::all_of(
      report.groups, [](const LaunchGroup& group) { return group.simulated_blocks == group.blocks; });
  std::string legend = report.groups.size() > most_rows
                           ? fmt::format("These are the busiest {} of {} rows. ", most_rows, report.groups.size())
                           : "";
  legend += whole ? "Every block was simulated. " : "The counts are of the simulated blocks alone. ";
  legend +=
      "A sector is 32 bytes of global memory, a conflict is an extra turn at shared memory, and lanes are how many of "
      "a warp's 32 are active.";
  page.paragraph(2, legend, Ink::faint);
}

void add_costliest_lines(Page& page, const inspect::Report& report) {
  constexpr std::size_t most_groups = 20;
  bool has_heading = false;
  for (const LaunchGroup* group : busiest(report.groups, most_groups)) {
    std::vector<inspect::Place> places;
    std::vector<Ink> inks;
    for (const inspect::CostlyLine& line : inspect::costliest_lines(*group)) {
      places.push_back(line.place);
      inks.push_back(line.is_wasteful ? Ink::yellow : Ink::plain);
    }
    if (places.empty()) continue;
    if (!std::exchange(has_heading, true)) page.heading("Costliest lines");
    page.line();
    page.line("  " + page.in(Ink::plain, inspect::short_kernel_name(group->kernel)) +
              page.in(Ink::faint, group->place.known() ? fmt::format(", launched on line {}", group->place.line) : ""));
    page.quote(places, inks);
  }
}

Ink ink_of(inspect::Verdict verdict) { return verdict == inspect::Verdict::passed ? Ink::green : Ink::red; }

}  // namespace

std::string report_text(const inspect::Report& report, const TextStyle& style) {
  Page page(style);
  add_findings(page, report.findings);
  add_notes(page, "Not simulated", report.unsupported, "The program uses {}.");
  add_notes(page, "Notes", report.remarks, "{}");
  add_launches(page, report);
  add_costliest_lines(page, report);

  page.line();
  std::string summary = report.ending();
  if (report.status) {
    const std::string where = report.card.empty() ? "in the simulator" : "on " + report.card;
    const std::string findings =
        report.findings.empty() ? "No finding" : counted(std::ssize(report.findings), "finding", "findings");
    summary = fmt::format("{} {}. {}", findings, where, summary);
  }
  page.paragraph(0, summary, ink_of(report.verdict));
  return std::move(page).text();
}

std::string mark_text(const std::string& submission, std::size_t name_columns, const inspect::Report& report,
                      const TextStyle& style) {
  constexpr std::size_t verdict_columns = 15;
  constexpr std::size_t narrowest_complaint = 30;
  const inspect::Note complaint = inspect::main_complaint(report);
  const std::string name = one_line(submission) + std::string(name_columns + 2 - columns_of(submission), ' ');
  const std::string verdict(name_of(report.verdict));
  if (complaint.text.empty()) return name + paint(style, ink_of(report.verdict), verdict) + '\n';
  std::string place =
      complaint.place.file == submission ? fmt::format("line {}", complaint.place.line) : complaint.place.name();
  if (!place.empty()) place += ": ";
  const std::size_t taken = name_columns + 2 + verdict_columns;
  return name + paint(style, ink_of(report.verdict), fmt::format("{:{}}", verdict, verdict_columns)) +
         cut_to(std::max(style.columns, taken + narrowest_complaint) - taken, one_line(place + complaint.text)) + '\n';
}

}  // namespace warpscope::cli
