#include "ui/picture.hpp"

#include <cmath>

#include "ui/gui.hpp"
#include "ui/widgets.hpp"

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
    workspace.cursor = view.to_field(pixel);
  }
  if (ImGui::IsItemActivated()) workspace.chosen_pane = pane;
  if ((!ImGui::IsItemActive() && !ImGui::IsItemDeactivated()) || !ImGui::IsMousePosValid()) return;
  const Drag drag{.point = view.to_field(pixel),
                  .moved = ImGui::IsItemActivated() ? glm::dvec2(0) : to_glm(io.MouseDelta) * density,
                  .starts = ImGui::IsMouseClicked(ImGuiMouseButton_Left),
                  .ends = ImGui::IsMouseReleased(ImGuiMouseButton_Left)};
  if ((ImGui::IsMouseDown(ImGuiMouseButton_Left) || drag.ends) && workspace.ui().drag(drag, workspace)) return;
  view.pan(drag.moved, bounds);
  ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
}

}  // namespace

void draw_picture(Workspace& workspace, std::size_t pane, ImVec2 size) {
  const double density = ImGui::GetIO().DisplayFramebufferScale.x;  // pixels for each unit of window coordinates
  const glm::dvec2 corner = to_glm(ImGui::GetCursorScreenPos());
  ImGui::InvisibleButton("picture", size, ImGuiButtonFlags_MouseButtonMask_);
  mark("picture " + std::to_string(pane));
  workspace.resize_view(to_glm(size) * density);
  handle_mouse(workspace, pane, corner, density);

  const render::Surface* surface = workspace.surface(pane);
  if (surface == nullptr) return;
  // The last picture goes where the camera now sees it, so the view follows the mouse however slow the painting is.
  const View& painted = workspace.painted_view();
  const auto on_screen = [&](glm::dvec2 pixel) {
    return to_imgui(corner + workspace.view.to_pixel(painted.to_field(pixel)) / density);
  };
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.PushClipRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), true);
  draw.AddImage(ImTextureID{surface->texture()}, on_screen({0, 0}), on_screen(painted.size));
  draw.PopClipRect();
}

void draw_caption(const std::string& text) {
  const float pad = em(0.35F);
  const ImVec2 corner{ImGui::GetItemRectMin().x + pad, ImGui::GetItemRectMin().y + pad / 2};
  const float widest = ImGui::GetItemRectSize().x - 2 * pad;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddText(nullptr, 0, {corner.x + 1, corner.y + 1}, colours::backdrop, text.c_str(), nullptr, widest);
  draw.AddText(nullptr, 0, corner, colours::text, text.c_str(), nullptr, widest);
}

void draw_legend(const Legend& legend, int row) {
  constexpr int segments = 24;
  const float bar_width = em(4.5F);
  const float pad = em(0.35F);
  const float width = width_of(legend.title) + width_of(legend.low) + width_of(legend.high) + bar_width + 6 * pad;
  const ImVec2 end{ImGui::GetItemRectMax().x - pad,
                   ImGui::GetItemRectMax().y - pad - static_cast<float>(row) * em(1.5F)};
  if (width + 2 * pad > ImGui::GetItemRectSize().x) return;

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

}  // namespace warpscope::ui
