#include "ui/editor/kernel_panel.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "ui/editor/editor_state.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/widgets.hpp"
#include "ui/workspace/keys.hpp"

namespace warpscope::ui {
namespace {

using BuildStage = own::Builder::Status::Stage;

ColouredText headline_of(const KernelDesk& desk) {
  const own::Builder::Status& status = desk.status();
  if (desk.held()) return {"From a scene, and not run: press Run if you trust it", colours::warning};
  if (status.stage == BuildStage::compiling) return {"Compiling…", colours::faint};
  if (status.build && status.build->failed()) {
    return {
        desk.row().trouble().empty() ? "It does not compile. The last kernel that did runs on" : "It does not compile",
        colours::bad};
  }
  if (status.stage == BuildStage::checking) return {"Compiled. Checking it at awkward sizes…", colours::faint};
  if (!status.judgement) return {status.build ? "Compiled" : "Not compiled", colours::warning};
  if (status.judgement->passed())
    return {fmt::format("✓ Right in all {} awkward cases", status.judgement->trials.size()), colours::good};
  return {"It fails at " + status.judgement->failure().name, colours::bad};
}

void draw_judgement(const own::Judgement& judgement) {
  for (const own::Finding& finding : judgement.findings)
    paragraph(finding.text, &finding == &judgement.findings.front() ? colours::text : colours::faint);
  if (judgement.passed()) return;
  if (const auto& wrong = judgement.failure().first_wrong)
    paragraph(fmt::format("First wrong: {} is {}, and should be {}.", wrong->place(), wrong->found, wrong->expected));
}

// Returns the line of the message that was clicked, or 0.
int draw_messages(const std::vector<own::Message>& messages) {
  int clicked = 0;
  for (const own::Message& message : messages) {
    paragraph(one_line(fmt::format("Line {}: {}", message.line, message.text)),
              message.error ? colours::bad : colours::warning);
    explain(fmt::format("line {}", message.line), "Click to go to this line");
    if (ImGui::IsItemHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Left)) clicked = message.line;
  }
  return clicked;
}

void draw_news(const KernelDesk& desk, CodeEditor& editor) {
  const own::Builder::Status& status = desk.status();
  const ColouredText headline = headline_of(desk);
  label(headline.text, headline.colour, Font::bold);
  explain("verdict", "Each kernel that compiles is tried as `warpscope check` tries it");
  if (!status.obstacle.empty()) paragraph("But " + status.obstacle + ".", colours::warning);
  if (const int line = status.build ? draw_messages(status.build->messages) : 0; line != 0) editor.go_to(line);
  if (status.judgement) draw_judgement(*status.judgement);

  const std::string trouble = desk.row().trouble();
  if (!trouble.empty() && status.judgement &&
      (status.judgement->passed() || status.judgement->findings[0].text != trouble))
    paragraph("In its pane: " + trouble, colours::bad);
  std::string printed = desk.row().channel().printed();
  if (printed.empty() && status.judgement) printed = status.judgement->printed().substr(0, 4096);
  if (printed.empty() || desk.held()) return;
  label("It printed:", colours::faint);
  label(printed, colours::text, Font::code);
  mark("printed");
}

}  // namespace

void KernelPanel::draw_open_list(KernelDesk& desk) {
  constexpr std::size_t most_drafts = 8;
  ImGui::SetNextItemWidth(em(5));
  if (!ImGui::BeginCombo("##examples", "Open", ImGuiComboFlags_HeightLargest)) {
    explain("examples", "A starter, a mistake to fix, or a draft of yours. File > Open takes any .cu file");
    return;
  }
  if (ImGui::IsWindowAppearing()) drafts_ = desk.document().drafts();
  std::string chosen;
  const auto offer = [&](const std::string& text, const std::string& name) {
    ImGui::PushID(name.c_str());
    if (text_row("examples/" + text, text, false)) chosen = name;
    ImGui::PopID();
  };
  for (const own::Example& example : own::examples_of(desk.contract()))
    offer((example.mistake ? "Mistake: " : "Right: ") + example.name, std::string(own::builtin_prefix) + example.name);
  for (std::size_t index = 0; index < std::min(drafts_.size(), most_drafts); ++index)
    offer("Draft: " + one_line(drafts_[index].stem().string()), drafts_[index].string());
  ImGui::EndCombo();
  if (!chosen.empty()) desk.open(chosen);
}

void KernelPanel::draw_buttons(KernelDesk& desk) {
  const bool typing = ImGui::GetIO().WantTextInput && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  if (button("Run", "Compile the text, check it, and run it in a pane (Ctrl+B)") || pressed_with_ctrl(ImGuiKey_B))
    desk.run();
  ImGui::SameLine();
  if (button("Save", "Save the text, and run it (Ctrl+S while typing)") || (typing && pressed_with_ctrl(ImGuiKey_S))) {
    wants_file_ = desk.document().file().empty();
    if (!wants_file_) desk.save(desk.document().file());
  }
  ImGui::SameLine();
  if (button("Save as…", "Save the text in a new file, which any editor may then change")) wants_file_ = true;
  ImGui::SameLine();
  draw_open_list(desk);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(5.5F));
  ImGui::DragInt("##limit", &desk.time_limit, 0.1F, 1, 60, "limit %d s", ImGuiSliderFlags_AlwaysClamp);
  explain("time limit", "A kernel that takes longer is stopped. Drag to change it, for the next Run");
  align_right(width_of("Built-in code") + 2 * ImGui::GetStyle().FramePadding.x);
  if (button("Built-in code", "Go back to the implementations' sources. Your text stays")) desk.editing = false;
}

void KernelPanel::draw(KernelDesk& desk) {
  draw_buttons(desk);
  const KernelDocument& document = desk.document();
  const std::string name = one_line(std::filesystem::path(document.source().name).filename().string());
  label(name, colours::text, Font::bold);
  explain("kernel file", document.file().empty() ? "It has no file yet" : one_line(document.file().string()));
  if (document.unsaved()) {
    ImGui::SameLine();
    label("edited", colours::faint);
    explain("edited", "Until it is saved, a draft keeps it. Open lists the drafts");
  }

  CodeEditor& editor = editors_[&desk];
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const std::shared_ptr<const own::Build> build = desk.status().build;
  ImGui::PushID(&desk);
  auto edited = editor.draw(document.source().text, document.edition(),
                            build ? std::span(build->messages) : std::span<const own::Message>(),
                            {room.x, std::max(room.y - em(9), room.y / 2)});
  ImGui::PopID();
  if (edited) desk.edit(std::move(*edited));
  ImGui::BeginChild("news");
  draw_news(desk, editor);
  ImGui::EndChild();
}

}  // namespace warpscope::ui
