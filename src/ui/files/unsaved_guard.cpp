#include "ui/files/unsaved_guard.hpp"

#include <utility>

#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {

void UnsavedGuard::hold(std::function<void()> action, std::deque<UnsavedWork> works) {
  action_ = std::move(action);
  works_ = std::move(works);
  answer_ = {};
  asking_ = false;
}

void UnsavedGuard::update() {
  while (waiting() && !works_.empty()) {
    if (!answer_.valid()) answer_ = works_.front().unsaved();
    if (answer_.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready) return;
    asking_ = answer_.get();
    if (!asking_) works_.pop_front();
  }
  if (waiting()) std::exchange(action_, {})();
}

void UnsavedGuard::draw() {
  if (asking_ && !ImGui::IsPopupOpen("unsaved")) ImGui::OpenPopup("unsaved");
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal(
          "unsaved", nullptr,
          ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove)) {
    return;
  }
  if (asking_) {
    heading("Save " + works_.front().name + "?");
    label("What you do not save will be lost.", colours::faint);
    ImGui::Dummy({0, em(0.3F)});
    const bool save = button("Save", "Save first, and then go on", em(6));
    ImGui::SameLine();
    const bool discard = button("Discard", "Go on without saving", em(6));
    ImGui::SameLine();
    const bool cancel = button("Cancel", "Stay here (Esc)", em(6)) || ImGui::IsKeyPressed(ImGuiKey_Escape, false);
    asking_ = !save && !discard && !cancel;
    // A save that fails or is called off brings the question back.
    if (save) works_.front().save();
    if (discard) works_.pop_front();
    if (cancel) action_ = {};
  }
  if (!asking_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace warpscope::ui
