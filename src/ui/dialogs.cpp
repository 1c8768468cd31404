#include "ui/dialogs.hpp"

#include <imgui_stdlib.h>

#include <cstdlib>
#include <filesystem>

#include "core/text.hpp"
#include "ui/keys.hpp"
#include "ui/widgets.hpp"

namespace warpscope::ui {
namespace {

// No shell has seen a path that was typed here.
std::string expand_home(std::string_view path) {
  const char* home = std::getenv("HOME");
  return path.starts_with("~/") && home != nullptr ? home + std::string(path.substr(1)) : std::string(path);
}

}  // namespace

void Dialogs::show(Kind kind) {
  kind_ = kind;
  about_to_replace_.reset();
}

bool Dialogs::ask_for_path(const char* prompt, const char* verb) {
  label(prompt, colours::text, Font::bold);
  if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(em(28));
  bool confirmed = ImGui::InputTextWithHint("##path", "the file's path", &path_,
                                            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  explain("path", "A relative path starts from the folder that Warpscope was started in");
  if (about_to_replace_ == path_) label("That file exists. Confirm again to replace it.", colours::bad);
  confirmed = ImGui::Button(about_to_replace_ == path_ ? "Replace" : verb) || confirmed;
  explain("confirm", "Enter does this too");
  ImGui::SameLine();
  return confirmed && !trim(path_).empty();
}

void Dialogs::save(Workspace& workspace) {
  const std::string path = expand_home(trim(path_));
  std::error_code unreadable;
  if (about_to_replace_ != path_ && std::filesystem::exists(path, unreadable)) {
    about_to_replace_ = path_;
    return;
  }
  workspace.engine().post([path](Session& session) { session.save(path); }, "Saved " + path);
  kind_.reset();
}

std::optional<std::string> Dialogs::draw(Workspace& workspace) {
  if (!kind_) return std::nullopt;
  if (!ImGui::IsPopupOpen("dialog")) ImGui::OpenPopup("dialog");
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  constexpr ImGuiWindowFlags flags =
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove;
  if (!ImGui::BeginPopupModal("dialog", nullptr, flags)) return std::nullopt;

  std::optional<std::string> chosen;
  const Kind kind = *kind_;
  if (kind == Kind::keys) {
    heading("Keys and mouse");
    draw_key_help(workspace);
  } else if (kind == Kind::save) {
    if (ask_for_path("Save the first pane", "Save")) save(workspace);
  } else if (ask_for_path("Open a file", "Open")) {
    chosen = expand_home(trim(path_));
    kind_.reset();
  }
  if (ImGui::Button(kind == Kind::keys ? "Close" : "Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape)) kind_.reset();
  explain("close", "Esc does this too");
  if (!kind_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return chosen;
}

}  // namespace warpscope::ui
