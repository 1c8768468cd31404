#include "ui/widgets/gui.hpp"

#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

#include <cmath>
#include <glm/common.hpp>

#include "ui/widgets/theme.hpp"

namespace warpscope::ui {

Gui::Gui(render::Window& window) : window_(window) {
  ImGui::CreateContext();
  ImPlot::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.UserData = &landmarks_;
  load_fonts();
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
  if (!ImGui_ImplOpenGL3_Init("#version 330 core")) throw render::NoWindow("ImGui cannot load the OpenGL library");
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImPlot::DestroyContext();
  ImGui::DestroyContext();
}

void Gui::begin_frame() {
  if (const float scale = window_.interface_scale() * static_cast<float>(text_size) / 100; scale != scale_) {
    scale_ = scale;
    apply_theme(scale);
  }
  landmarks_.clear();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();

  // Esc closes an open menu or list, and then does nothing else. A dialog deals with the key itself.
  const ImVector<ImGuiPopupData>& popups = ImGui::GetCurrentContext()->OpenPopupStack;
  const ImGuiWindow* const top = popups.empty() ? nullptr : popups.back().Window;
  if (top != nullptr && (top->Flags & ImGuiWindowFlags_Modal) == 0 && ImGui::IsKeyPressed(ImGuiKey_Escape, false)) {
    ImGui::SetKeyOwner(ImGuiKey_Escape, top->ID, ImGuiInputFlags_LockUntilRelease);
    ImGui::ClosePopupsExceptModals();
  }
}

void Gui::end_frame() {
  ImGui::Render();
  render::Window::clear(colours::backdrop);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool Gui::saw_input() const {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  return !context.InputEventsTrail.empty() || !context.InputEventsQueue.empty();
}

void fill_quickly(ImDrawList& draw, ImVec2 min, ImVec2 max, Pixel colour, float rounding) {
  // The rounded ends are drawn as usual, and the rest is cleared.
  const float end = std::ceil(rounding) + 2;
  if (max.y - min.y < 4 * end) {
    draw.AddRectFilled(min, max, colour, rounding);
    return;
  }
  draw.AddRectFilled(min, {max.x, min.y + 2 * end}, colour, rounding, ImDrawFlags_RoundCornersTop);
  draw.AddRectFilled({min.x, max.y - 2 * end}, max, colour, rounding, ImDrawFlags_RoundCornersBottom);
  const auto clear_clip_rect = [](const ImDrawList* /*list*/, const ImDrawCmd* command) {
    const ImDrawData& data = *ImGui::GetDrawData();
    const glm::vec2 scale(data.FramebufferScale.x, data.FramebufferScale.y);
    const ImVec4& rect = command->ClipRect;
    const glm::ivec2 corner = glm::round(glm::vec2(rect.x, data.DisplaySize.y - rect.w) * scale);
    const glm::ivec2 far_corner = glm::round(glm::vec2(rect.z, data.DisplaySize.y - rect.y) * scale);
    render::Window::clear_within(corner, far_corner - corner, *static_cast<const Pixel*>(command->UserCallbackData));
  };
  draw.PushClipRect({min.x, min.y + end}, {max.x, max.y - end}, true);
  draw.AddCallback(clear_clip_rect, &colour, sizeof colour);
  draw.PopClipRect();
}

void mark(const std::string& name) {
  (*static_cast<Landmarks*>(ImGui::GetIO().UserData))[name] = {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

}  // namespace warpscope::ui
