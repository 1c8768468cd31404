#include "ui/panes/picture.hpp"

#include <algorithm>
#include <cmath>

#include "ui/warps/warps.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

void handle_mouse(Workspace& workspace, std::size_t pane, glm::dvec2 corner, double density) {
  constexpr double notches_to_double = 2;
  const ImGuiIO& io = ImGui::GetIO();
  const glm::dvec2 pixel = (to_glm(io.MousePos) - corner) * density;
  const Region bounds = workspace.snapshot().bounds;
  View& view = workspace.view;

  if (ImGui::IsItemHovered()) {
    if (io.MouseWheel != 0) view.zoom(std::exp2(io.MouseWheel / notches_to_double), pixel, bounds);
    workspace.cursor = view.to_world(pixel);
  }
  if (ImGui::IsItemActivated() && !workspace.shows_pair()) workspace.chosen_pane = pane;
  if ((!ImGui::IsItemActive() && !ImGui::IsItemDeactivated()) || !ImGui::IsMousePosValid()) return;
  const Drag drag{.point = view.to_world(pixel),
                  .moved = ImGui::IsItemActivated() ? glm::dvec2(0) : to_glm(io.MouseDelta) * density,
                  .starts = ImGui::IsMouseClicked(ImGuiMouseButton_Left),
                  .ends = ImGui::IsMouseReleased(ImGuiMouseButton_Left)};
  // In the Warps view a click chooses a warp, so only a tool that turns a scene is left.
  const bool has_tool = !workspace.shows_diagram() && !workspace.racing() &&
                        (!workspace.warps.open || (workspace.ui().draws_warps() && !was_clicked()));
  if (has_tool && (ImGui::IsMouseDown(ImGuiMouseButton_Left) || drag.ends) && workspace.ui().drag(drag, workspace))
    return;
  view.pan(drag.moved, bounds);
  ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
}

void draw_legend(const Legend& legend, int row, const Rect& area) {
  constexpr int segments = 24;
  const float pad = em(0.35F);
  const float texts = width_of(legend.title) + width_of(legend.low) + width_of(legend.high) + 6 * pad;
  const float bar_width = legend.high.empty()
                              ? em(0.8F)
                              : std::clamp(std::floor(area.max.x - area.min.x - texts - 2 * pad), em(1.5F), em(4.5F));
  const float width = texts + bar_width;
  const float inwards = pad + static_cast<float>(row) * em(1.5F);
  const ImVec2 end{area.max.x - pad, legend.at_top ? area.min.y + inwards + em(1) + pad : area.max.y - inwards};
  // A legend is left out if it would be cut off, or would hide too much of a small picture.
  if (width + 2 * pad > area.max.x - area.min.x || 3 * (inwards + em(1.5F)) > area.max.y - area.min.y) return;

  ImDrawList& draw = *ImGui::GetWindowDrawList();
  ImVec2 pen{end.x - width, end.y - em(1) - pad};
  draw.AddRectFilled(pen, end, colours::panel, pad);
  pen = {pen.x + pad, pen.y + pad / 2};
  const auto write = [&](const std::string& text, Pixel colour) {
    draw.AddText(pen, colour, text.c_str());
    pen.x += width_of(text) + pad;
  };
  write(legend.title, colours::text);
  pen.x += pad;
  write(legend.low, colours::faint);
  for (int i = 0; i < segments; ++i) {
    const float from = static_cast<float>(i) / segments;
    const float to = static_cast<float>(i + 1) / segments;
    const Pixel left = to_pixel(legend.colour(from));
    const Pixel right = to_pixel(legend.colour(to));
    draw.AddRectFilledMultiColor({pen.x + from * bar_width, pen.y + em(0.25F)},
                                 {pen.x + to * bar_width, pen.y + em(0.8F)}, left, right, right, left);
  }
  pen.x += bar_width + pad;
  write(legend.high, colours::faint);
}

// Breaks text into rows that fit `widest`. ImGui's own wrapping would split a number at its decimal point.
void break_at_spaces(std::string& text, float widest) {
  std::size_t row_start = 0;
  for (std::size_t space = text.find(' '); space != std::string::npos; space = text.find(' ', space + 1)) {
    const std::size_t word_end = std::min(text.find(' ', space + 1), text.size());
    if (ImGui::CalcTextSize(text.data() + row_start, text.data() + word_end).x <= widest) continue;
    text[space] = '\n';
    row_start = space + 1;
  }
}

}  // namespace

Screen add_picture(Workspace& workspace, std::size_t pane, ImVec2 size) {
  const double density = ImGui::GetIO().DisplayFramebufferScale.x;
  const glm::dvec2 corner = to_glm(ImGui::GetCursorScreenPos());
  ImGui::InvisibleButton("picture", size, ImGuiButtonFlags_MouseButtonMask_);
  mark("picture " + std::to_string(pane));
  workspace.resize_view(to_glm(size) * density);
  handle_mouse(workspace, pane, corner, density);
  const Screen screen{{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}, workspace.view, density};
  if (workspace.warps.open && was_clicked()) {
    if (const std::optional<Point> item = item_under(workspace, pane, screen, ImGui::GetIO().MousePos))
      workspace.choose_warp(*item);
  }
  return screen;
}

void draw_surface(const Workspace& workspace, std::size_t slot, const Screen& screen, Pixel tint) {
  const render::Surface* surface = workspace.surface(slot);
  if (surface == nullptr) return;
  // The last picture goes where the camera now sees it, so the view follows the mouse however slow the painting is.
  const View& painted = workspace.painted_view();
  const auto on_screen = [&](glm::dvec2 pixel) {
    return to_imgui(to_glm(screen.area.min) + workspace.view.to_pixel(painted.to_world(pixel)) / screen.density);
  };
  ImGui::GetWindowDrawList()->AddImage(ImTextureID{surface->texture()}, on_screen({0, 0}), on_screen(painted.size),
                                       {0, 0}, {1, 1}, tint);
}

Rect caption_area(const std::string& text, const Screen& screen) {
  const float pad = em(0.35F);
  const ImVec2 corner{screen.area.min.x + pad, screen.area.min.y + pad / 2};
  const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, screen.area.max.x - pad - corner.x);
  return {corner, {corner.x + size.x, corner.y + size.y}};
}

void draw_caption(std::string text, const Screen& screen) {
  if (text.empty()) return;
  // Only the first line is kept if the whole would hide half of a small picture.
  if (caption_area(text, screen).max.y > (screen.area.min.y + screen.area.max.y) / 2)
    text.resize(std::min(text.find('\n'), text.size()));
  const auto [corner, end] = caption_area(text, screen);
  const float pad = em(0.35F);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled({corner.x - pad / 2, corner.y}, {end.x + pad / 2, end.y + 1},
                     colours::faded(colours::backdrop, 0.7F), em(0.2F));
  draw.AddText(nullptr, 0, corner, colours::text, text.c_str(), nullptr, screen.area.max.x - pad - corner.x);
}

void draw_legends(const std::vector<Legend>& legends, const Screen& screen) {
  for (int row = 0; const Legend& legend : legends) draw_legend(legend, row++, screen.area);
}

void draw_card(std::vector<ColouredText> lines, bool at_top, const Screen& screen) {
  if (lines.empty()) return;
  ImGui::PushFont(nullptr, ImGui::GetStyle().FontSizeBase * 0.9F);
  const float pad = em(0.35F);
  const float widest = std::max(screen.area.max.x - screen.area.min.x - 4 * pad, em(2));
  const auto size_of = [widest](const ColouredText& line) {
    return ImGui::CalcTextSize(line.text.c_str(), nullptr, false, widest);
  };
  for (ColouredText& line : lines) break_at_spaces(line.text, widest);
  ImVec2 size{0, 0};
  for (const ColouredText& line : lines) size = {std::max(size.x, size_of(line).x), size.y + size_of(line).y};

  ImVec2 pen{screen.area.min.x + 2 * pad,
             at_top ? screen.area.min.y + 1.5F * pad : screen.area.max.y - 1.5F * pad - size.y};
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled({pen.x - pad, pen.y - pad / 2}, {pen.x + size.x + pad, pen.y + size.y + pad / 2},
                     colours::faded(colours::panel, 0.93F), pad);
  for (const ColouredText& line : lines) {
    draw.AddText(nullptr, 0, pen, line.colour, line.text.c_str(), nullptr, widest);
    pen.y += size_of(line).y;
  }
  ImGui::PopFont();
}

}  // namespace warpscope::ui
