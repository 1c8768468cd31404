#include "ui/editor/code_editor.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "ui/widgets/gui.hpp"
#include "ui/widgets/syntax.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

// The text box's callback. Its user data points to the line to move the cursor to, or to 0 for none.
int move_cursor(ImGuiInputTextCallbackData* box) {
  int& line = *static_cast<int*>(box->UserData);
  if (line == 0) return 0;
  int place = 0;
  for (; place < box->BufTextLen && line > 1; ++place) line -= box->Buf[place] == '\n' ? 1 : 0;
  box->CursorPos = box->SelectionStart = box->SelectionEnd = place;
  line = 0;
  return 0;
}

float advance_of(std::string_view text) {
  return ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, text.begin(), text.end()).x;
}

void draw_tokens(ImDrawList& draw, ImVec2 place, const std::vector<Token>& line) {
  for (const Token& token : line) {
    draw.AddText(place, colour_of(token.kind), token.text.begin(), token.text.end());
    place.x += advance_of(token.text);
  }
}

// ImGui's text box can draw in only one colour. So its text is made invisible, and the coloured text is drawn over it.
void draw_over(ImGuiWindow& box, float scroll_x, const std::string& text,
               std::span<const user_code::Message> messages) {
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const float height = ImGui::GetFontSize();
  const ImRect clip = box.InnerClipRect;
  ImDrawList& gutter = *ImGui::GetWindowDrawList();
  gutter.PushClipRect({0, clip.Min.y}, clip.Max, true);
  box.DrawList->PushClipRect(clip.Min, clip.Max);
  float y = box.Pos.y + padding.y - box.Scroll.y - height;
  for (int number = 0; const std::vector<Token>& line : tokenise(text)) {
    ++number;
    y += height;
    if (y + height < clip.Min.y || y > clip.Max.y) continue;
    Pixel colour = colours::pressed;
    if (const auto message = std::ranges::find(messages, number, &user_code::Message::line);
        message != messages.end()) {
      colour = message->error ? colours::bad : colours::warning;
      box.DrawList->AddRectFilled({clip.Min.x, y}, {clip.Max.x, y + height}, colours::faded(colour, 0.16F));
    }
    const std::string digits = std::to_string(number);
    gutter.AddText({box.Pos.x - advance_of(digits) - em(0.4F), y}, colour, digits.c_str());
    draw_tokens(*box.DrawList, {box.Pos.x + padding.x - scroll_x, y}, line);
  }
  box.DrawList->PopClipRect();
  gutter.PopClipRect();
}

}  // namespace

std::optional<std::string> CodeEditor::draw(const std::string& text, int edition,
                                            std::span<const user_code::Message> messages, ImVec2 size) {
  const ImGuiID id = ImGui::GetID("##code");
  ImGuiInputTextState* state = ImGui::GetInputTextState(id);
  const bool replaced = std::exchange(edition_, edition) != edition;
  if (replaced && state != nullptr) state->ReloadUserBufAndKeepSelection();
  // In ImGui's text box, Esc would undo all that was typed, so here it only takes the focus away.
  if (ImGui::GetActiveID() == id && ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::ClearActiveID();
  if (wanted_line_ != 0 && ImGui::GetActiveID() != id) {
    ImGui::ActivateItemByID(id);
    ImGui::GetCurrentContext()->NavNextActivateFlags = ImGuiActivateFlags_PreferInput;
  }

  ImGui::PushFont(font(Font::code), ImGui::GetStyle().FontSizeBase * 0.88F);
  const float gutter = advance_of("0000");
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + gutter);
  ImGui::PushStyleColor(ImGuiCol_Text, 0U);
  ImGui::PushStyleColor(ImGuiCol_InputTextCursor, colours::text);
  ImGui::PushStyleColor(ImGuiCol_FrameBg, colours::backdrop);
  std::string edited = text;
  ImGui::InputTextMultiline("##code", &edited, {size.x - gutter, size.y},
                            ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_CallbackAlways, move_cursor,
                            &wanted_line_);
  ImGui::PopStyleColor(3);
  mark("code");
  if (replaced) edited = text;

  const ImVector<ImGuiWindow*>& children = ImGui::GetCurrentWindow()->DC.ChildWindows;
  state = ImGui::GetInputTextState(id);
  if (!children.empty() && children.back()->ChildId == id) {
    draw_over(*children.back(), state != nullptr && ImGui::GetActiveID() == id ? state->Scroll.x : 0, edited, messages);
  }
  ImGui::PopFont();
  return edited != text ? std::optional(std::move(edited)) : std::nullopt;
}

}  // namespace warpscope::ui
