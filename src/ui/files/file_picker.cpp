#include "ui/files/file_picker.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/files/file_name.hpp"
#include "core/text.hpp"
#include "ui/widgets/background.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

namespace fs = std::filesystem;

// Expands a leading ~, since no shell has done that for a path typed in the dialog.
std::string expand_home(std::string_view path) {
  const char* home = std::getenv("HOME");
  return (path == "~" || path.starts_with("~/")) && home != nullptr ? home + std::string(path.substr(1))
                                                                    : std::string(path);
}

void begin_list(const char* id, ImVec2 size) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::backdrop);
  begin_panel(id, size);
  ImGui::PopStyleColor();
}

}  // namespace

FilePicker::Listing FilePicker::list(const fs::path& folder) {
  Listing listing;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator(); entry.increment(error)) {
    std::error_code unreadable;
    listing.entries.push_back({entry->path().filename().string(), entry->is_directory(unreadable)});
  }
  if (error) listing.error = error.message();
  std::ranges::sort(listing.entries, [](const Entry& a, const Entry& b) {
    return a.folder != b.folder ? a.folder : in_natural_order(a.name, b.name);
  });
  return listing;
}

void FilePicker::begin(Task task) {
  task_ = std::move(task);
  typed_ = task_.suggestion;
  about_to_replace_.reset();
  std::error_code unreadable;
  enter(folder_.empty() ? fs::current_path(unreadable) : folder_);
}

void FilePicker::enter(const fs::path& folder) {
  folder_ = folder.lexically_normal();
  if (!folder_.has_filename() && folder_.has_relative_path()) folder_ = folder_.parent_path();
  listing_ = {};
  confirming_ = {};
  pending_ = in_background([folder = folder_] { return list(folder); });
}

bool FilePicker::listed(const Entry& entry) const {
  if (shows_all_) return true;
  if (entry.name.starts_with('.')) return false;
  const std::string name = lower_case(entry.name);
  return entry.folder || task_.extensions.empty() ||
         std::ranges::any_of(task_.extensions, [&](const std::string& each) { return name.ends_with(each); });
}

bool FilePicker::draw_entries(ImVec2 size) {
  if (has_arrived(pending_)) listing_ = pending_.get();
  std::vector<const Entry*> shown;
  for (const Entry& entry : listing_.entries) {
    if (listed(entry)) shown.push_back(&entry);
  }
  begin_list("entries", size);
  if (pending_.valid()) paragraph("Reading the folder…");
  if (shown.empty() && !pending_.valid())
    paragraph(listing_.error.empty() ? "Nothing here is of a fitting kind." : listing_.error);
  const Entry* clicked = nullptr;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(shown.size()));
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      const Entry& entry = *shown[row];
      ImGui::PushID(row);
      if (text_row("entry " + entry.name, one_line(entry.name) + (entry.folder ? "/" : ""), entry.name == typed_,
                   entry.folder ? colours::accent : colours::text))
        clicked = &entry;
      ImGui::PopID();
    }
  }
  ImGui::EndChild();
  if (clicked == nullptr) return false;
  if (clicked->folder) {
    enter(folder_ / clicked->name);
    return false;
  }
  return std::exchange(typed_, clicked->name) == clicked->name && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
}

bool FilePicker::draw_recent(const std::vector<std::string>& recent, ImVec2 size) {
  begin_list("recent", size);
  label("Recent", colours::faint);
  bool chosen = false;
  for (const std::string& path : recent) {
    const std::string name = fs::path(path).filename().string();
    ImGui::PushID(path.c_str());
    if (text_row("recent " + name, one_line(name), false)) {
      chosen = !task_.writes;
      if (task_.writes) enter(fs::path(path).parent_path());
      if (chosen) typed_ = path;
    }
    explain("recent path " + name, task_.writes ? "Go to the folder of " + path : path);
    ImGui::PopID();
  }
  ImGui::EndChild();
  return chosen;
}

void FilePicker::confirm() {
  if (trim(typed_).empty()) return;
  confirming_ = in_background([path = (folder_ / expand_home(trim(typed_))).lexically_normal(), task = task_] {
    std::error_code unreadable;
    return Target{path, fs::is_directory(path, unreadable),
                  task.writes && fs::exists(task.replaced != nullptr ? task.replaced(path) : path, unreadable)};
  });
}

std::optional<std::string> FilePicker::take_confirmed() {
  if (!has_arrived(confirming_)) return std::nullopt;
  const auto [path, folder, replaces] = confirming_.get();
  if (folder) {
    enter(path);
    typed_ = task_.suggestion;
    return std::nullopt;
  }
  if (replaces && std::exchange(about_to_replace_, (folder_ / typed_).string()) != (folder_ / typed_).string())
    return std::nullopt;
  return path.string();
}

std::optional<std::string> FilePicker::draw(const std::vector<std::string>& recent) {
  const float width = em(38);
  const float height = std::clamp(ImGui::GetMainViewport()->Size.y - em(15), em(5), em(17));
  if (button("Up", "Go to the folder above")) enter(folder_.parent_path());
  ImGui::SameLine();
  checkbox("All files", shows_all_, "List hidden files too, and those of other kinds");
  ImGui::SameLine();
  ImGui::PushTextWrapPos(width);
  label(one_line(folder_.string()), colours::faint);
  ImGui::PopTextWrapPos();

  bool confirmed = draw_recent(recent, {em(12), height});
  ImGui::SameLine();
  confirmed = draw_entries({width - em(12) - ImGui::GetStyle().ItemSpacing.x, height}) || confirmed;

  if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(width);
  confirmed = ImGui::InputTextWithHint("##path", "a name in this folder, or any path", &typed_,
                                       ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll) ||
              confirmed;
  explain("path", "Enter goes into a folder, or takes a file");
  const bool warned = about_to_replace_ == (folder_ / typed_).string();
  if (warned) label("That file exists. Confirm again to replace it.", colours::bad);
  confirmed = ImGui::Button(warned ? "Replace" : task_.verb.c_str()) || confirmed;
  explain("confirm", "Enter does this too");
  ImGui::SameLine();
  if (std::ranges::count(task_.extensions, "/") > 0) {
    if (button("Open this folder", "Read all its files as one input")) return folder_.string();
    ImGui::SameLine();
  }
  if (confirmed) confirm();
  return take_confirmed();
}

}  // namespace warpscope::ui
