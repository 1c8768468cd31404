#include <fmt/format.h>

#include "program/ptx_listing.hpp"
#include "ui/program/program_panels.hpp"
#include "ui/widgets/gui.hpp"

namespace warpscope::ui {
namespace {

// The lines that the latest run has something to say about. An edit that adds or removes lines would move them, so
// there are none after that.
std::vector<user_code::Message> marked_lines(const OpenProgram& program, const OpenFile& file) {
  std::vector<user_code::Message> marks;
  if (!program.latest()) return marks;
  const auto ran = program.latest()->texts.find(file.name());
  if (ran != program.latest()->texts.end() &&
      std::ranges::count(ran->second, '\n') != std::ranges::count(file.text(), '\n'))
    return marks;
  const auto add = [&](const inspect::Place& place, bool is_error) {
    if (place.file == file.name()) marks.push_back({place.line, is_error});
  };
  const inspect::Report& report = program.latest()->report;
  for (const inspect::Diagnostic& diagnostic : report.diagnostics) add(diagnostic.place, diagnostic.error);
  for (const inspect::Note& note : report.unsupported) add(note.place, true);
  for (const inspect::Finding& finding : report.findings) {
    for (const inspect::Place& place : finding.places) add(place, &place == &finding.places.front());
  }
  std::ranges::stable_partition(marks, &user_code::Message::error);
  return marks;
}

}  // namespace

void draw_ptx(ProgramWorkspace& workspace, const OpenProgram::Recorded& recording, const std::string& file, int line,
              float height) {
  if (recording) {
    workspace.ptx.request(fmt::format("{} {} {}", recording->serial, line, file),
                          [=](const program::Monitor&) { return program::ptx_of_line(*recording, file, line); });
  }
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::backdrop);
  ImGui::BeginChild("ptx", {0, height}, ImGuiChildFlags_AlwaysUseWindowPadding, ImGuiWindowFlags_HorizontalScrollbar);
  const std::shared_ptr<const std::string>& listing = workspace.ptx.value();
  if (!recording) {
    paragraph("The PTX comes with a run.");
  } else if (!listing) {
    paragraph(workspace.ptx.error());
  } else if (listing->empty()) {
    paragraph(fmt::format("Line {} made no PTX. Click a line of a kernel.", line));
  } else {
    label(fmt::format("The PTX of line {}", line), colours::faint);
    ImGui::PushFont(font(Font::code), ImGui::GetStyle().FontSizeBase * 0.8F);
    label(*listing, colours::text, Font::code);
    ImGui::PopFont();
  }
  ImGui::EndChild();
  mark("ptx");
  ImGui::PopStyleColor();
}

void draw_code_side(ProgramWorkspace& workspace, bool shows_ptx) {
  OpenProgram& program = workspace.program();
  OpenFile& file = program.file();
  if (!program.is_source(file) && file.document.unsaved())
    paragraph("A header's edits count once it is saved.", colours::warning);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float ptx_height = shows_ptx ? std::round(0.36F * room.y) : 0;
  ImGui::PushID(&file);
  std::optional<std::string> edited =
      file.editor.draw(file.text(), file.document.edition(), marked_lines(program, file),
                       {room.x, room.y - (shows_ptx ? ptx_height + ImGui::GetStyle().ItemSpacing.y : 0)});
  ImGui::PopID();
  if (edited) program.edit(std::move(*edited));
  if (shows_ptx) draw_ptx(workspace, program.shown(), file.name(), file.editor.cursor_line(), ptx_height);
}

}  // namespace warpscope::ui
