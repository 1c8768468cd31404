#include <fmt/format.h>

#include "core/text.hpp"
#include "inspect/costs.hpp"
#include "inspect/names.hpp"
#include "simulator/model/wording.hpp"
#include "ui/program/program_panels.hpp"
#include "ui/widgets/gui.hpp"

namespace warpscope::ui {
namespace {

constexpr std::size_t most_report_entries = 50;

// Draws the entries of a report, and remembers the place of the one that was clicked.
class ReportEntries {
 public:
  explicit ReportEntries(const OpenProgram& program) : main_file_(program.files.front().name()) {}

  void notes(const inspect::Report& report) {
    for (const inspect::Diagnostic& each : first_of(report.diagnostics))
      line(each.place, each.text, each.error ? colours::bad : colours::warning);
    for (const inspect::Note& each : first_of(report.unsupported))
      line(each.place, each.text + " is not simulated", colours::bad);
  }

  void findings(const inspect::Report& report) {
    for (int number = 0; const inspect::Finding& finding : first_of(report.findings)) {
      const std::string kernel = finding.kernel.empty() ? "" : " in " + inspect::short_kernel_name(finding.kernel);
      label(fmt::format("{}{}{}", name_of(finding.code), kernel,
                        finding.count > 1 ? ", " + format_count(finding.count) + " times" : ""),
            colours::bad, Font::bold);
      if (!finding.places.empty()) link(fmt::format("finding {}", number++), finding.places.front());
      paragraph(one_line(finding.text), colours::text);
      if (!finding.places.empty()) link("finding's text", finding.places.front());
      for (const inspect::Place& place : finding.places) line(place, place.note, colours::accent);
    }
    for (const inspect::Note& each : first_of(report.remarks)) line(each.place, each.text, colours::warning);
  }

  void costs(const inspect::Report& report) {
    for (const inspect::LaunchGroup& group : first_of(report.groups)) {
      for (const inspect::CostlyLine& costly : inspect::costliest_lines(group)) {
        if (costly.is_wasteful) line(costly.place, costly.place.note, colours::warning);
      }
    }
  }

  std::optional<inspect::Place> clicked;

 private:
  template <class Entry>
  static std::span<const Entry> first_of(const std::vector<Entry>& entries) {
    return std::span(entries).first(std::min(entries.size(), most_report_entries));
  }

  // Makes the last item lead to a place.
  void link(const std::string& name, const inspect::Place& place) {
    explain(name, place.site.launch < 0 ? "Click to go to the line"
                                        : "Click to go to the line, and to the warp and the step where it happened");
    if (!ImGui::IsItemHovered()) return;
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Left)) clicked = place;
  }

  void line(const inspect::Place& place, const std::string& text, Pixel colour) {
    const std::string file =
        place.file == main_file_ ? "Line " : std::filesystem::path(place.file).filename().string() + ':';
    paragraph(one_line(place.known() ? fmt::format("{}{}: {}", file, place.line, text) : simulator::capitalised(text)),
              colour);
    if (place.known()) link(fmt::format("line {}", place.line), place);
  }

  const std::string& main_file_;
};

ColouredText verdict_of(const OpenProgram& program) {
  if (program.is_untrusted) return {"From a scene, and not run. Press Run if you trust it.", colours::warning};
  if (!program.obstacle().empty()) return {simulator::capitalised(program.obstacle()), colours::warning};
  if (!program.latest()) return {"Read the code first. Run gives the answer."};
  const inspect::Report& report = program.latest()->report;
  if (report.verdict == inspect::Verdict::passed) return {"✓ No finding. " + report.ending(), colours::good};
  if (report.verdict == inspect::Verdict::timed_out)
    return {fmt::format("It was stopped at the time limit of {} s, which More raises.", report.limits.seconds),
            colours::bad};
  const std::string count =
      report.findings.empty() ? "" : inspect::counted(std::ssize(report.findings), "finding", "findings") + ". ";
  return {count + report.ending() + (!report.status && program.shown() ? " The panes keep the last run." : ""),
          colours::bad};
}

}  // namespace

void draw_report_panel(ProgramWorkspace& workspace) {
  OpenProgram& program = workspace.program();
  ReportEntries entries(program);
  const bool has_report = program.latest() && !program.is_running() && program.obstacle().empty();
  if (program.is_running()) {
    const TaskProgress progress = program.progress();
    const std::string activity =
        progress.activity.empty() || progress.activity.starts_with("compiling") ? "compiling" : progress.activity;
    if (progress_row(progress.share.value_or(0), simulator::capitalised(one_line(activity)) + "…",
                     "End the build or the run"))
      program.stop();
  } else {
    const auto [text, colour] = verdict_of(program);
    ImGui::PushTextWrapPos(0);
    label(text, colour, Font::bold);
    ImGui::PopTextWrapPos();
    mark("verdict");
  }
  if (has_report) {
    entries.notes(program.latest()->report);
    entries.findings(program.latest()->report);
  }
  if (const std::string output = program.output(); !output.empty()) {
    ImGui::PushFont(font(Font::code), ImGui::GetStyle().FontSizeBase * 0.85F);
    label(output, colours::text, Font::code);
    ImGui::PopFont();
    mark("output");
  }
  if (has_report) entries.costs(program.latest()->report);
  if (entries.clicked) workspace.go_to(*entries.clicked);
}

}  // namespace warpscope::ui
