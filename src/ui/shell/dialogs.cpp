#include "ui/shell/dialogs.hpp"

#include "ui/files/frame_writer.hpp"
#include "ui/widgets/widgets.hpp"
#include "ui/workspace/keys.hpp"

namespace warpscope::ui {

void Dialogs::show(Kind kind, const std::string& name) {
  kind_ = kind;
  output_ = 0;
  const auto ask = [&](const char* title, FilePicker::Task task) {
    title_ = title;
    picker_.begin(std::move(task));
  };
  const auto first_frame = [](const std::filesystem::path& path) { return FrameWriter::numbered(path, 1); };
  switch (kind) {
    case Kind::keys: title_ = "Keys and mouse"; break;
    case Kind::open:
      ask("Open a program, a kernel, an input, a scene or a report", {"Open", false, "", extensions_});
      break;
    case Kind::open_report: ask("Open a report", {"Open", false, "", {".json"}}); break;
    case Kind::save: ask("Save the first pane's result", {"Save", true}); break;
    case Kind::save_scene: ask("Save the scene", {"Save", true, name + "-scene.json", {".json"}}); break;
    case Kind::save_kernel: ask("Save your code", {"Save", true, name + ".cu", {".cu"}}); break;
    case Kind::export_program:
      ask("Export a whole program", {"Export", true, name + "-" + exported_->name + ".cu", {".cu"}});
      break;
    case Kind::save_report:
      ask("Save the report as .json, .csv or .md", {"Save", true, name + "-race.json", {".json", ".csv", ".md"}});
      break;
    case Kind::screenshot: ask("Save a screenshot", {"Save", true, name + ".png", {".png"}}); break;
    case Kind::clip:
      ask("Record numbered frames, until Esc", {"Record", true, name + ".png", {".png"}, first_frame});
      break;
  }
}

void Dialogs::show_keys(std::vector<KeyHelp> keys) {
  keys_ = std::move(keys);
  show(Kind::keys, {});
}

void Dialogs::show_export(const Implementation& implementation, const Workspace& workspace) {
  exported_ = &implementation;
  show(Kind::export_program, workspace.workload().about().name);
}

const Output* Dialogs::draw_outputs(const Workspace& workspace) {
  const std::vector<Output>& outputs = workspace.workload().about().outputs;
  if (outputs.size() > 1) {
    std::vector<std::string> texts{"The result"};
    for (const Output& output : std::span(outputs).subspan(1)) texts.push_back(output.help);
    ImGui::SetNextItemWidth(em(38));
    output_ = choose("output", texts, output_, "What to save").value_or(output_);
  }
  return &outputs.at(output_);
}

std::optional<Dialogs::Choice> Dialogs::draw(const Workspace& workspace, const std::vector<std::string>& recent) {
  if (kind_ && !ImGui::IsPopupOpen("dialog")) ImGui::OpenPopup("dialog");
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  constexpr ImGuiWindowFlags flags =
      ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove;
  if (!ImGui::BeginPopupModal("dialog", nullptr, flags)) return std::nullopt;
  if (!kind_) {
    ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return std::nullopt;
  }

  std::optional<Choice> choice;
  const Kind kind = *kind_;
  heading(title_);
  if (kind == Kind::keys) {
    draw_key_help(keys_);
  } else {
    const Output* output = kind == Kind::save ? draw_outputs(workspace) : nullptr;
    if (auto path = picker_.draw(recent)) choice = {kind, std::move(*path), output, exported_};
  }
  if (ImGui::Button(kind == Kind::keys ? "Close" : "Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape) || choice)
    kind_.reset();
  explain("close", "Esc does this too");
  if (!kind_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return choice;
}

}  // namespace warpscope::ui
