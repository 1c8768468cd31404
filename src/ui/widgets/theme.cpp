#include "ui/widgets/theme.hpp"

#include <implot.h>

namespace warpscope::ui {

void load_fonts() {
  for (const char* name : {"IBMPlexSans-Text.ttf", "IBMPlexSans-SemiBold.ttf", "SourceCodePro-Regular.ttf"}) {
    const std::string_view bytes = embedded_fonts().at(name);
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(&bytes.front()), static_cast<int>(bytes.size()), 0,
                                               &config);
  }
}

ImFont* font(Font which) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)]; }

void apply_theme(float scale) {
  ImGuiStyle style;
  style.FontSizeBase = 17;
  style.FontScaleDpi = scale;
  style.WindowPadding = {10, 8};
  style.FramePadding = {7, 3};
  style.ItemSpacing = {7, 6};
  style.WindowBorderSize = style.ChildBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.TabRounding = 4;
  style.ChildRounding = style.PopupRounding = style.WindowRounding = 6;
  style.ScrollbarSize = 11;
  style.GrabMinSize = 8;
  style.DisabledAlpha = 0.45F;
  style.ScaleAllSizes(scale);

  const auto paint = [&](Pixel colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImColor(colour);
  };
  using namespace colours;
  paint(backdrop, {ImGuiCol_WindowBg});
  paint(panel, {ImGuiCol_ChildBg, ImGuiCol_MenuBarBg, ImGuiCol_Tab, ImGuiCol_ScrollbarBg});
  paint(rgb(0x1c2130), {ImGuiCol_PopupBg});
  paint(field, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TabSelected});
  paint(hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered,
                  ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
  paint(pressed, {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
  paint(selected, {ImGuiCol_Header, ImGuiCol_TextSelectedBg});
  paint(accent, {ImGuiCol_CheckMark, ImGuiCol_TabSelectedOverline});
  paint(text, {ImGuiCol_Text});
  paint(faint, {ImGuiCol_TextDisabled});
  style.Colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0.55F};
  ImGui::GetStyle() = style;

  ImPlotStyle& plot = ImPlot::GetStyle();
  plot.PlotPadding = {2 * scale, 2 * scale};
  plot.PlotMinSize = {0, 0};
  plot.PlotBorderSize = 0;
  plot.LineWeight = 2 * scale;
  plot.Colors[ImPlotCol_FrameBg] = ImColor(panel);
  plot.Colors[ImPlotCol_PlotBg] = ImColor(backdrop);
  plot.Colors[ImPlotCol_AxisText] = ImColor(faint);
  plot.Colors[ImPlotCol_AxisGrid] = ImColor(field);
}

}  // namespace warpscope::ui
