#include "ui/widgets/gui.hpp"

#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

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
  if (const float scale = window_.interface_scale(); scale != scale_) {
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
  window_.clear();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool Gui::saw_input() const {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  return !context.InputEventsTrail.empty() || !context.InputEventsQueue.empty();
}

void mark(const std::string& name) {
  (*static_cast<Landmarks*>(ImGui::GetIO().UserData))[name] = {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

}  // namespace warpscope::ui
