#include <imgui.h>
#include <imgui_stdlib.h>

#include "core/text.hpp"
#include "ui/program/program_panels.hpp"
#include "ui/widgets/gui.hpp"

namespace warpscope::ui {
namespace {

constexpr float most_constant_rows = 4.5F;  // half a row shows that there are more

// Returns the value that the user has given it.
std::optional<double> draw_constant(const program::Constant& constant, double value, float name_width) {
  std::optional<double> changed;
  const bool is_changed = value != constant.value;
  ImGui::AlignTextToFramePadding();
  label(constant.name, is_changed ? colours::accent : colours::text);
  ImGui::SameLine(name_width);
  if (icon_button("lower " + constant.name, Icon::previous, "Lower it, and run again"))
    changed = program::next_value(constant, value, false);
  ImGui::SameLine(0, em(0.15F));
  std::string text = program::value_text(value);
  ImGui::SetNextItemWidth(em(5.2F));
  if (ImGui::InputText("##value", &text,
                       ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CharsScientific |
                           ImGuiInputTextFlags_AutoSelectAll))
    changed = parse_real(text);
  explain("constant " + constant.name,
          "Type a value and press Enter. The program runs with it, and the text keeps its " +
              program::value_text(constant.value));
  ImGui::SameLine(0, em(0.15F));
  if (icon_button("raise " + constant.name, Icon::next, "Raise it, and run again"))
    changed = program::next_value(constant, value, true);
  ImGui::SameLine();
  label(one_line(constant.comment), colours::faint);
  return changed;
}

}  // namespace

float constants_height(const OpenProgram& program) {
  const float rows = std::min(static_cast<float>(program.constants().size()), most_constant_rows);
  return rows == 0 ? 0
                   : (rows + (program.changed_constants().empty() ? 0.0F : 1.0F)) * ImGui::GetFrameHeightWithSpacing();
}

void draw_constants_panel(ProgramWorkspace& workspace) {
  OpenProgram& program = workspace.program();
  program::ConstantValues changes;
  bool writes = false;
  // These come first, so that the controls stay under the pointer when the buttons appear.
  if (!program.changed_constants().empty()) {
    writes = button("Write into the text", "Edit the text to hold these values. Its file changes only when you save");
    ImGui::SameLine();
    if (button("Back to the text's values", "Forget the changes, and run again")) {
      for (const program::Constant& constant : program.constants()) changes[constant.name] = constant.value;
    }
  }
  float name_width = 0;
  for (const program::Constant& constant : program.constants())
    name_width = std::max(name_width, width_of(constant.name) + em(0.6F));
  ImGui::BeginChild("constants");
  for (const program::Constant& constant : program.constants()) {
    ImGui::PushID(constant.name.c_str());
    if (const auto value = draw_constant(constant, program.value_of(constant), name_width))
      changes[constant.name] = *value;
    ImGui::PopID();
  }
  ImGui::EndChild();
  if (writes) program.write_constants();
  if (!changes.empty()) workspace.change_constants(changes);
}

}  // namespace warpscope::ui
