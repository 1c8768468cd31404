#include "ui/editor/code_editor.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "ui/editor/text_edits.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/syntax.hpp"
#include "ui/widgets/widgets.hpp"
#include "ui/workspace/keys.hpp"
#include "user_code/contract/source.hpp"

namespace warpscope::ui {
namespace {

float advance_of(std::string_view text) {
  return ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, text.begin(), text.end()).x;
}

void draw_tokens(ImDrawList& draw, ImVec2 place, const std::vector<Token>& line) {
  for (const Token& token : line) {
    draw.AddText(place, colour_of(token.kind), token.text.begin(), token.text.end());
    place.x += advance_of(token.text);
  }
}

// What is drawn behind the text.
struct Highlights {
  std::span<const user_code::Message> messages;
  int cursor_line = 0;
  std::span<const std::size_t> matches;
  std::size_t match_length = 0;
  std::size_t present_match = 0;
};

void draw_matches(ImDrawList& draw, ImVec2 place, std::string_view text, std::string_view line,
                  const Highlights& highlights) {
  const std::size_t start = line.data() - text.data();
  for (auto match = std::ranges::lower_bound(highlights.matches, start);
       match != highlights.matches.end() && *match < start + line.size(); ++match) {
    const float left = place.x + advance_of(line.substr(0, *match - start));
    const bool is_present = std::cmp_equal(match - highlights.matches.begin(), highlights.present_match);
    draw.AddRectFilled(
        {left, place.y},
        {left + advance_of(text.substr(*match, highlights.match_length)), place.y + ImGui::GetFontSize()},
        colours::faded(colours::warning, is_present ? 0.5F : 0.2F));
  }
}

// ImGui's text box can draw in only one colour. So its text is made invisible, and the coloured text is drawn over it.
void draw_over(ImGuiWindow& box, float scroll_x, const std::string& text, const Highlights& highlights) {
  const std::span<const user_code::Message> messages = highlights.messages;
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
    Pixel colour = number == highlights.cursor_line ? colours::text : colours::pressed;
    if (number == highlights.cursor_line)
      box.DrawList->AddRectFilled({clip.Min.x, y}, {clip.Max.x, y + height}, colours::faded(colours::text, 0.06F));
    if (const auto message = std::ranges::find(messages, number, &user_code::Message::line);
        message != messages.end()) {
      colour = message->error ? colours::bad : colours::warning;
      box.DrawList->AddRectFilled({clip.Min.x, y}, {clip.Max.x, y + height}, colours::faded(colour, 0.16F));
    }
    const std::string digits = std::to_string(number);
    gutter.AddText({box.Pos.x - advance_of(digits) - em(0.4F), y}, colour, digits.c_str());
    const ImVec2 place{box.Pos.x + padding.x - scroll_x, y};
    if (!line.empty())
      draw_matches(*box.DrawList, place, text, {line.front().text.begin(), line.back().text.end()}, highlights);
    draw_tokens(*box.DrawList, place, line);
  }
  box.DrawList->PopClipRect();
  gutter.PopClipRect();
}

}  // namespace

int CodeEditor::on_text_box(ImGuiInputTextCallbackData* box) {
  CodeEditor& editor = *static_cast<CodeEditor*>(box->UserData);
  const std::string_view before(box->Buf, box->CursorPos);
  if (box->EventFlag == ImGuiInputTextFlags_CallbackEdit && editor.typed_ != 0 && before.ends_with(editor.typed_)) {
    if (editor.typed_ == '\n') {
      box->InsertChars(box->CursorPos, indent_after(before).c_str());
    } else if (const auto excess = static_cast<int>(excess_indent(before)); excess > 0) {
      box->DeleteChars(box->CursorPos - 1 - excess, excess);
    }
  }
  if (editor.wanted_line_ != 0) {
    int place = 0;
    for (int line = 1; place < box->BufTextLen && line < editor.wanted_line_; ++place)
      line += box->Buf[place] == '\n' ? 1 : 0;
    editor.wanted_offset_ = place;
  }
  if (editor.wanted_offset_)
    box->CursorPos = box->SelectionStart = box->SelectionEnd =
        std::min(static_cast<int>(*editor.wanted_offset_), box->BufTextLen);
  editor.wanted_line_ = 0;
  editor.wanted_offset_.reset();
  editor.cursor_ = box->CursorPos;
  editor.cursor_line_ = user_code::line_at(box->Buf, editor.cursor_);
  return 0;
}

// The keys stay in the bar, so that Enter goes on to the next match. Esc leaves the cursor at the present one.
void CodeEditor::draw_find_bar(const std::string& text) {
  const bool opens = pressed_with_ctrl(ImGuiKey_F) && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  if (is_finding_ && ImGui::IsKeyPressed(ImGuiKey_Escape)) {
    is_finding_ = false;
    wanted_offset_ = match_ < matches_.size() ? matches_[match_] : cursor_;
  }
  is_finding_ = is_finding_ || opens;
  if (!is_finding_) {
    matches_.clear();
    return;
  }
  if (opens) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(std::max(ImGui::GetContentRegionAvail().x - em(6), em(3)));
  ImGui::GetIO().ConfigInputTextEnterKeepActive = true;
  const bool is_changed = ImGui::InputTextWithHint("##find", "Find", &sought_, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::GetIO().ConfigInputTextEnterKeepActive = false;
  const bool moves = ImGui::IsItemActive() && ImGui::IsKeyPressed(ImGuiKey_Enter);
  explain("find", "Enter goes to the next match, and Shift+Enter to the one before. Esc closes this");
  matches_ = find_all(text, sought_);
  if (is_changed || opens) match_ = std::ranges::lower_bound(matches_, cursor_) - matches_.begin();
  if (moves) match_ += shift_held() ? matches_.size() - 1 : 1;
  match_ %= std::max<std::size_t>(matches_.size(), 1);
  scrolls_to_match_ = !matches_.empty() && (is_changed || moves);
  if (scrolls_to_match_) cursor_line_ = user_code::line_at(text, matches_[match_]);
  ImGui::SameLine();
  label(matches_.empty() ? "no match" : fmt::format("{} of {}", match_ + 1, matches_.size()), colours::faint);
}

std::optional<std::string> CodeEditor::draw(const std::string& text, int edition,
                                            std::span<const user_code::Message> messages, ImVec2 size) {
  const float top = ImGui::GetCursorPosY();
  draw_find_bar(text);
  size.y -= ImGui::GetCursorPosY() - top;
  const ImGuiID id = ImGui::GetID("##code");
  ImGuiInputTextState* state = ImGui::GetInputTextState(id);
  const bool replaced = std::exchange(edition_, edition) != edition;
  if (replaced && state != nullptr) state->ReloadUserBufAndKeepSelection();
  // In ImGui's text box, Esc would undo all that was typed, so here it only takes the focus away.
  if (ImGui::GetActiveID() == id && ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::ClearActiveID();
  if ((wanted_line_ != 0 || wanted_offset_) && ImGui::GetActiveID() != id) {
    ImGui::ActivateItemByID(id);
    ImGui::GetCurrentContext()->NavNextActivateFlags = ImGuiActivateFlags_PreferInput;
  }

  // The type shrinks, as far as it stays easy to read, until a line of 80 characters fits beside its number.
  const float fitting = (size.x - em(1.5F)) / width_of(std::string(84, '0'), Font::code);
  ImGui::PushFont(font(Font::code), std::floor(ImGui::GetStyle().FontSizeBase * std::clamp(fitting, 0.72F, 0.89F)));
  const float gutter = advance_of("0000");
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + gutter);
  ImGui::PushStyleColor(ImGuiCol_Text, 0U);
  ImGui::PushStyleColor(ImGuiCol_InputTextCursor, colours::text);
  ImGui::PushStyleColor(ImGuiCol_FrameBg, colours::backdrop);
  std::string edited = text;
  typed_ = ImGui::GetIO().InputQueueCharacters.contains('}') ? '}' : '\0';
  if (ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter)) typed_ = '\n';
  ImGui::InputTextMultiline(
      "##code", &edited, {size.x - gutter, size.y},
      ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_CallbackAlways | ImGuiInputTextFlags_CallbackEdit,
      on_text_box, this);
  ImGui::PopStyleColor(3);
  mark("code");
  if (replaced) edited = text;

  const ImVector<ImGuiWindow*>& children = ImGui::GetCurrentWindow()->DC.ChildWindows;
  state = ImGui::GetInputTextState(id);
  if (!children.empty() && children.back()->ChildId == id) {
    ImGuiWindow& box = *children.back();
    if (std::exchange(scrolls_to_match_, false))
      ImGui::SetScrollY(&box, std::max(static_cast<float>(cursor_line_) * ImGui::GetFontSize() - size.y / 2, 0.0F));
    if (edited != text) matches_.clear();
    draw_over(box, state != nullptr && ImGui::GetActiveID() == id ? state->Scroll.x : 0, edited,
              {messages, cursor_line_, matches_, sought_.size(), match_});
  }
  ImGui::PopFont();
  return edited != text ? std::optional(std::move(edited)) : std::nullopt;
}

}  // namespace warpscope::ui
