#include "ui/widgets/widgets.hpp"

#include <algorithm>

#include "ui/widgets/gui.hpp"

namespace warpscope::ui {

void label(std::string_view text, Pixel colour, Font face) {
  ImGui::PushFont(font(face), 0);
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(std::string(text).c_str());
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

void paragraph(std::string_view text, Pixel colour) {
  ImGui::PushTextWrapPos(0);
  label(text, colour);
  ImGui::PopTextWrapPos();
}

void heading(std::string_view text) {
  if (ImGui::GetCursorPosY() > ImGui::GetCursorStartPos().y) ImGui::Dummy({0, em(0.1F)});
  label(text, colours::text, Font::bold);
}

float width_of(std::string_view text, Font face) {
  ImGui::PushFont(font(face), 0);
  const float width = ImGui::CalcTextSize(std::string(text).c_str()).x;
  ImGui::PopFont();
  return width;
}

void align_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - width, 0.0F));
}

void explain(const std::string& name, std::string_view tooltip) {
  mark(name);
  if (!ImGui::IsItemActive() && ImGui::IsItemHovered(ImGuiHoveredFlags_ForTooltip)) hint(tooltip);
}

bool was_clicked() {
  const float threshold = ImGui::GetIO().MouseDragThreshold;
  return ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
         ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] < threshold * threshold;
}

void row_label(std::string_view text) {
  ImGui::AlignTextToFramePadding();
  label(text, colours::faint);
  ImGui::SameLine(em(4.1F));
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
}

bool lit_button(const std::string& name, bool lit, float width) {
  ImGui::PushStyleColor(ImGuiCol_Button, lit ? colours::selected : colours::field);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, lit ? colours::selected : colours::hovered);
  const bool clicked = ImGui::Button(name.c_str(), {width, 0});
  ImGui::PopStyleColor(2);
  return clicked;
}

std::optional<std::size_t> segmented(const std::string& id, std::initializer_list<Option> options,
                                     std::size_t current) {
  const float gap = em(0.12F);
  const auto count = static_cast<float>(options.size());
  const float room = ImGui::GetContentRegionAvail().x - gap * (count - 1);
  float all_names = 0;
  float longest_name = 0;
  for (const Option& option : options) {
    all_names += width_of(option.name);
    longest_name = std::max(longest_name, width_of(option.name));
  }
  // The buttons are equal if the longest name then fits. Otherwise they share what the names leave over.
  const auto width_for = [&](const Option& option) {
    return longest_name + em(0.4F) <= room / count ? room / count : width_of(option.name) + (room - all_names) / count;
  };
  std::optional<std::size_t> clicked;
  ImGui::PushID(id.c_str());
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
  for (std::size_t index = 0; const Option& option : options) {
    if (index > 0) ImGui::SameLine(0, gap);
    if (lit_button(option.name, index == current, width_for(option))) clicked = index;
    explain(id + "/" + option.name, option.tooltip);
    ++index;
  }
  ImGui::PopStyleVar();
  ImGui::PopID();
  return clicked;
}

std::optional<std::size_t> choose(const std::string& id, const std::vector<std::string>& texts, std::size_t current,
                                  std::string_view tooltip) {
  // ImGui cuts a label at "##", so the texts are drawn over labels that show nothing.
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const ImVec4 clip{corner.x, corner.y, corner.x + ImGui::CalcItemWidth() - ImGui::GetFrameHeight() - padding.x / 2,
                    corner.y + ImGui::GetFrameHeight()};
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const bool open = ImGui::BeginCombo(("##" + id).c_str(), "", ImGuiComboFlags_HeightLarge);
  if (current < texts.size()) {
    draw.AddText(nullptr, 0, {corner.x + padding.x, corner.y + padding.y}, ImGui::GetColorU32(ImGuiCol_Text),
                 texts[current].c_str(), nullptr, 0, &clip);
  } else {
    draw.AddText(nullptr, 0, {corner.x + padding.x, corner.y + padding.y}, colours::faint, "choose…", nullptr, 0,
                 &clip);
  }
  std::optional<std::size_t> clicked;
  if (!open) {
    explain(id, tooltip);
    return clicked;
  }
  for (std::size_t index = 0; index < texts.size(); ++index) {
    ImGui::PushID(static_cast<int>(index));
    if (text_row(id + "/" + texts[index], texts[index], index == current)) clicked = index;
    ImGui::PopID();
  }
  ImGui::EndCombo();
  return clicked;
}

bool text_row(const std::string& id, std::string_view text, bool selected, Pixel colour) {
  const float left = ImGui::GetCursorPosX();
  const bool clicked = ImGui::Selectable("##row", selected, ImGuiSelectableFlags_AllowDoubleClick);
  mark(id);
  ImGui::SameLine(left);
  label(text, colour);
  return clicked;
}

bool button(const std::string& name, std::string_view tooltip, float width) {
  const bool clicked = ImGui::Button(name.c_str(), {width, 0});
  explain(name, tooltip);
  return clicked;
}

bool checkbox(const std::string& name, bool& on, std::string_view tooltip) {
  const bool clicked = ImGui::Checkbox(name.c_str(), &on);
  explain(name, tooltip);
  return clicked;
}

bool progress_row(double share, const std::string& activity, std::string_view tooltip) {
  ImGui::PushStyleColor(ImGuiCol_PlotHistogram, colours::selected);
  ImGui::ProgressBar(static_cast<float>(share), {ImGui::GetContentRegionAvail().x - em(5.4F), 0}, "");
  ImGui::PopStyleColor();
  const ImVec2 corner = ImGui::GetItemRectMin();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImGui::GetWindowDrawList()->AddText({corner.x + padding.x, corner.y + padding.y}, colours::text, activity.c_str());
  ImGui::SameLine();
  return button("Cancel", tooltip, ImGui::GetContentRegionAvail().x);
}

void draw_colour_key(const std::vector<ColouredText>& entries) {
  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  for (const ColouredText& entry : entries) {
    if (&entry != &entries.front() && ImGui::GetItemRectMax().x + em(1.7F) + width_of(entry.text) < right)
      ImGui::SameLine(0, em(0.8F));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddCircleFilled({corner.x + em(0.3F), corner.y + em(0.55F)}, em(0.27F), entry.colour);
    ImGui::SetCursorScreenPos({corner.x + em(0.85F), corner.y});
    label(entry.text, entry.colour);
  }
}

void hint(std::string_view text) {
  if (!ImGui::BeginTooltip()) return;
  ImGui::PushTextWrapPos(em(22));
  label(text);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool icon_button(const std::string& name, Icon icon, std::string_view tooltip) {
  const bool clicked = ImGui::Button(("##" + name).c_str(), {em(2), 0});
  const glm::dvec2 centre = (to_glm(ImGui::GetItemRectMin()) + to_glm(ImGui::GetItemRectMax())) / 2.0;
  const auto at = [&](double x, double y) { return to_imgui(centre + glm::dvec2(x, y) * double{em(0.32F)}); };
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const Pixel colour = icon == Icon::play || icon == Icon::pause ? colours::accent : colours::text;
  const auto bar = [&](double left, double right) { draw.AddRectFilled(at(left, -1), at(right, 1), colour); };
  switch (icon) {
    case Icon::reset:
      bar(-1, -0.6);
      draw.AddTriangleFilled(at(1, -1), at(1, 1), at(-0.6, 0), colour);
      break;
    case Icon::play: draw.AddTriangleFilled(at(-0.8, -1.1), at(1.1, 0), at(-0.8, 1.1), colour); break;
    case Icon::pause:
      bar(-0.9, -0.25);
      bar(0.25, 0.9);
      break;
    case Icon::step:
      draw.AddTriangleFilled(at(-1, -1), at(0.6, 0), at(-1, 1), colour);
      bar(0.6, 1);
      break;
    case Icon::previous:
    case Icon::next: {
      const double way = icon == Icon::next ? 0.5 : -0.5;
      const std::array chevron{at(-way, -1), at(way, 0), at(-way, 1)};
      draw.AddPolyline(chevron.data(), chevron.size(), colour, ImDrawFlags_None, em(0.12F));
      break;
    }
  }
  explain(name, tooltip);
  return clicked;
}

float splitter(const char* id, ImVec2 size) {
  const bool upright = size.y > size.x;
  ImGui::InvisibleButton(id, size);
  mark(id);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(upright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), colours::selected,
                                              em(0.2F));
  }
  if (!ImGui::IsItemActive()) return 0;
  return upright ? ImGui::GetIO().MouseDelta.x : ImGui::GetIO().MouseDelta.y;
}

void begin_filled_child(const char* id, ImVec2 size, Pixel colour, ImGuiChildFlags child_flags,
                        ImGuiWindowFlags flags) {
  ImDrawList& behind = *ImGui::GetWindowDrawList();
  ImGui::BeginChild(id, size, child_flags, flags | ImGuiWindowFlags_NoBackground);
  const ImVec2 min = ImGui::GetWindowPos();
  fill_quickly(behind, min, {min.x + ImGui::GetWindowWidth(), min.y + ImGui::GetWindowHeight()}, colour,
               ImGui::GetStyle().ChildRounding);
}

void begin_panel(const char* id, ImVec2 size, ImGuiWindowFlags flags) {
  begin_filled_child(id, size, ImGui::ColorConvertFloat4ToU32(ImGui::GetStyleColorVec4(ImGuiCol_ChildBg)),
                     ImGuiChildFlags_AlwaysUseWindowPadding, flags);
}

void outline_panel(Pixel colour) {
  const ImVec2 min{ImGui::GetItemRectMin().x - 1, ImGui::GetItemRectMin().y - 1};
  const ImVec2 max{ImGui::GetItemRectMax().x + 1, ImGui::GetItemRectMax().y + 1};
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.PushClipRect(min, max);
  draw.AddRect(min, max, colour, ImGui::GetStyle().ChildRounding);
  draw.PopClipRect();
}

}  // namespace warpscope::ui
