#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ui/files/file_picker.hpp"
#include "ui/workspace/workspace.hpp"

namespace warpscope::ui {

// The window's modal dialogs. One is open at a time.
class Dialogs {
 public:
  enum class Kind {
    keys,
    open,
    open_report,
    save,
    save_scene,
    save_report,
    screenshot,
    clip,
    save_kernel,
    export_program
  };

  struct Choice {
    Kind kind;
    std::string path;
    const Output* output = nullptr;            // for Kind::save
    const Implementation* exported = nullptr;  // for Kind::export_program
  };

  // `extensions` are those of all the files that the program opens.
  explicit Dialogs(std::vector<std::string> extensions) : extensions_(std::move(extensions)) {}

  // `name` is what a suggested file name starts with.
  void show(Kind kind, const std::string& name);
  void show_keys(std::vector<KeyHelp> keys);
  void show_export(const Implementation& implementation, const Workspace& workspace);
  void close() { kind_.reset(); }
  [[nodiscard]] bool showing() const { return kind_.has_value(); }
  // Whether the open dialog is waiting for the file system.
  [[nodiscard]] bool waiting() const { return showing() && kind_ != Kind::keys && picker_.waiting(); }

  std::optional<Choice> draw(const Workspace& workspace, const std::vector<std::string>& recent);

 private:
  const Output* draw_outputs(const Workspace& workspace);

  std::vector<std::string> extensions_;
  std::optional<Kind> kind_;
  std::string title_;
  FilePicker picker_;
  std::vector<KeyHelp> keys_;
  std::size_t output_ = 0;
  const Implementation* exported_ = nullptr;
};

}  // namespace warpscope::ui
