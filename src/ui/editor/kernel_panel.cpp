#include "ui/editor/kernel_panel.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "ui/editor/editor_state.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/widgets.hpp"
#include "ui/workspace/keys.hpp"

namespace warpscope::ui {
namespace {

using BuildPhase = user_code::Builder::Status::Phase;

ColouredText headline_of(const EditorState& editor) {
  const user_code::Builder::Status& status = editor.status();
  if (editor.untrusted()) return {"From a scene, and not run: press Run if you trust it", colours::warning};
  if (status.phase == BuildPhase::compiling) return {"Compiling…", colours::faint};
  if (status.build && status.build->failed()) {
    return {editor.channel().failure().empty() ? "It does not compile. The last kernel that did runs on"
                                               : "It does not compile",
            colours::bad};
  }
  if (status.phase == BuildPhase::checking) return {"Compiled. Checking it at awkward sizes…", colours::faint};
  if (!status.check_result) return {status.build ? "Compiled" : "Not compiled", colours::warning};
  if (status.check_result->passed())
    return {fmt::format("✓ Right in all {} awkward cases", status.check_result->trials.size()), colours::good};
  return {"It fails at " + status.check_result->failure().name, colours::bad};
}

// Makes the item just drawn a link to a line. Returns whether it was clicked.
bool links_to_line(int line) {
  explain(fmt::format("line {}", line), "Click to go to this line");
  return ImGui::IsItemHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Left);
}

void draw_check_result(const user_code::CheckResult& check_result, bool has_card, CodeEditor& text_box) {
  for (const user_code::Finding& finding : check_result.findings) {
    paragraph(finding.text, &finding == &check_result.findings.front() ? colours::text : colours::faint);
    if (!finding.lines.empty() && links_to_line(finding.lines.front())) text_box.go_to(finding.lines.front());
  }
  if (check_result.passed()) {
    if (!check_result.not_simulated.empty())
      paragraph("Not simulated: " + check_result.not_simulated + ".", colours::faint);
    return;
  }
  if (const auto& wrong = check_result.failure().first_wrong)
    paragraph(fmt::format("First wrong: {} is {}, and should be {}.", wrong->place(), wrong->found, wrong->expected));
  if (has_card && check_result.simulated && check_result.is_unsafe())
    paragraph("It could make the GPU fault, so its pane does not run it.", colours::warning);
}

// The compiler's messages, and the lines of the check's findings, for the text box to highlight.
std::vector<user_code::Message> marks_of(const user_code::Builder::Status& status) {
  std::vector<user_code::Message> marks;
  if (status.build) marks = status.build->messages;
  if (!status.check_result) return marks;
  for (const user_code::Finding& finding : status.check_result->findings) {
    for (const int line : finding.lines) marks.push_back({line, true, finding.text});
  }
  return marks;
}

// Returns the line of the message that was clicked, or 0.
int draw_messages(const std::vector<user_code::Message>& messages) {
  int clicked = 0;
  for (const user_code::Message& message : messages) {
    paragraph(one_line(fmt::format("Line {}: {}", message.line, message.text)),
              message.error ? colours::bad : colours::warning);
    if (links_to_line(message.line)) clicked = message.line;
  }
  return clicked;
}

void draw_diagnostics(const EditorState& editor, CodeEditor& text_box) {
  const user_code::Builder::Status& status = editor.status();
  const ColouredText headline = headline_of(editor);
  label(headline.text, headline.colour, Font::bold);
  explain("verdict", "Each kernel that compiles is tried as `warpscope check` tries it");
  if (!status.obstacle.empty()) paragraph("But " + status.obstacle + ".", colours::warning);
  if (const int line = status.build ? draw_messages(status.build->messages) : 0; line != 0) text_box.go_to(line);
  if (status.check_result) draw_check_result(*status.check_result, editor.has_card(), text_box);

  const std::string failure = editor.channel().failure();
  if (!failure.empty() && status.check_result &&
      (status.check_result->passed() || status.check_result->findings[0].text != failure))
    paragraph("In its pane: " + failure, colours::bad);
  std::string printed = editor.channel().printed();
  if (printed.empty() && status.check_result) printed = status.check_result->printed().substr(0, 4096);
  if (printed.empty() || editor.untrusted()) return;
  label("It printed:", colours::faint);
  label(printed, colours::text, Font::code);
  mark("printed");
}

}  // namespace

void KernelPanel::draw_open_list(EditorState& editor) {
  constexpr std::size_t most_drafts = 8;
  ImGui::SetNextItemWidth(em(5));
  if (!ImGui::BeginCombo("##examples", "Open", ImGuiComboFlags_HeightLargest)) {
    explain("examples", "A starter, a mistake to fix, or a draft of yours. File > Open takes any .cu file");
    return;
  }
  if (ImGui::IsWindowAppearing()) drafts_ = editor.document().drafts();
  std::string chosen;
  const auto offer = [&](const std::string& text, const std::string& name) {
    ImGui::PushID(name.c_str());
    if (text_row("examples/" + text, text, false)) chosen = name;
    ImGui::PopID();
  };
  for (const user_code::Example& example : user_code::examples_of(editor.contract()))
    offer((example.mistake ? "Mistake: " : "Right: ") + example.name,
          std::string(user_code::builtin_prefix) + example.name);
  for (std::size_t index = 0; index < std::min(drafts_.size(), most_drafts); ++index)
    offer("Draft: " + one_line(drafts_[index].stem().string()), drafts_[index].string());
  ImGui::EndCombo();
  if (!chosen.empty()) editor.open(chosen);
}

void KernelPanel::draw_buttons(EditorState& editor) {
  const bool typing = ImGui::GetIO().WantTextInput && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  if (button("Run", "Compile the text, check it, and run it in a pane (Ctrl+B)") || pressed_with_ctrl(ImGuiKey_B))
    editor.run();
  ImGui::SameLine();
  if (button("Save", "Save the text, and run it (Ctrl+S while typing)") || (typing && pressed_with_ctrl(ImGuiKey_S))) {
    save_as_requested_ = editor.document().file().empty();
    if (!save_as_requested_) editor.save(editor.document().file());
  }
  ImGui::SameLine();
  if (button("Save as…", "Save the text in a new file, which any editor may then change")) save_as_requested_ = true;
  ImGui::SameLine();
  draw_open_list(editor);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(6));
  constexpr double shortest_limit = 1;
  constexpr double longest_limit = 60;
  ImGui::DragScalar("##limit", ImGuiDataType_Double, &editor.time_limit, 0.1F, &shortest_limit, &longest_limit,
                    "limit %.1f s", ImGuiSliderFlags_AlwaysClamp);
  explain("time limit", "A kernel that takes longer is stopped. Drag to change it, for the next Run");
  align_right(width_of("Built-in code") + 2 * ImGui::GetStyle().FramePadding.x);
  if (button("Built-in code", "Go back to the implementations' sources. Your text stays")) editor.editing = false;
}

void KernelPanel::draw(EditorState& editor) {
  draw_buttons(editor);
  const KernelDocument& document = editor.document();
  const std::string name = one_line(std::filesystem::path(document.source().name).filename().string());
  label(name, colours::text, Font::bold);
  explain("kernel file", document.file().empty() ? "It has no file yet" : one_line(document.file().string()));
  if (document.unsaved()) {
    ImGui::SameLine();
    label("edited", colours::faint);
    explain("edited", "Until it is saved, a draft keeps it. Open lists the drafts");
  }

  CodeEditor& text_box = text_boxes_[&editor];
  const ImVec2 room = ImGui::GetContentRegionAvail();
  ImGui::PushID(&editor);
  auto edited = text_box.draw(document.source().text, document.edition(), marks_of(editor.status()),
                              {room.x, std::max(room.y - em(9), room.y / 2)});
  ImGui::PopID();
  if (edited) editor.edit(std::move(*edited));
  ImGui::BeginChild("news");
  draw_diagnostics(editor, text_box);
  ImGui::EndChild();
}

}  // namespace warpscope::ui
