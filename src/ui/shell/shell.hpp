#pragma once

#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "render/window.hpp"
#include "ui/files/documents.hpp"
#include "ui/files/frame_writer.hpp"
#include "ui/files/recent_files.hpp"
#include "ui/files/unsaved_guard.hpp"
#include "ui/program/program_tab.hpp"
#include "ui/shell/dialogs.hpp"
#include "ui/shell/layout.hpp"
#include "ui/shell/tab.hpp"
#include "ui/widgets/gui.hpp"

namespace warpscope::ui {

// Thrown by Shell::frame() once a signal has asked the program to end. See EndSignals.
class Interrupted : public std::exception {};

// What the window opens on.
struct Startup {
  std::size_t workload = 0;
  std::shared_ptr<const Problem> problem;  // null for the workload's first preset
  Scene scene;                             // if it has no panes, the default ones are opened
  std::shared_ptr<const Report> report;    // for the Race panel
  std::string report_name;
  std::string kernel;  // a user's kernel to open and run: a file, or "builtin:NAME"
  // For the Program tab, which the window then opens on: a program to run, or a scene.
  std::optional<program::Request> program;
  std::optional<program::ProgramScene> programs;
};

// The whole interface: a tab for each workload and one for programs, the menus and the dialogs. The frame loop calls
// wait() and frame() in turn.
class Shell {
 public:
  Shell(render::Window& window, WorkloadList workloads, WorkloadUiMaker make_ui, gpu::Probe probe,
        render::Display display, const Startup& startup);

  // Returns when the next frame is due. With nothing running and no input, that may be never.
  void wait();
  // Handles the input and draws. `capture` receives the frame, if it is given. Throws Interrupted.
  void frame(Image* capture = nullptr);
  // Switches to a workload's tab. The problem and the scene of `startup` are used only if that tab has not been opened
  // yet.
  void activate(const Startup& startup);
  // Before the window closes: waits for the files that are still to be saved. Throws MachineError if one fails.
  void finish();
  // Call it when the program must end without asking. It saves kernel text and the tabs' scenes as drafts, says where
  // on stderr, and adds the scenes to the recent files. Returns whether every scene was saved. It uses neither the
  // window nor OpenGL, and may be called in the middle of a frame.
  enum class Rescue { every_tab, unsaved_tabs };
  bool rescue(Rescue which = Rescue::every_tab);

  // Whether no frame is needed until the next event.
  [[nodiscard]] bool asleep() const;
  // Whether the shell itself, apart from the workspace, is waiting for a file to be read or written, or for an answer
  // about unsaved work.
  [[nodiscard]] bool busy() const {
    return document_.valid() || frames_.busy() || dialogs_.waiting() || (guard_.waiting() && !dialogs_.showing());
  }
  [[nodiscard]] FrameWriter& frame_writer() { return frames_; }
  [[nodiscard]] const WindowLayout& layout() const { return layout_; }
  [[nodiscard]] bool saw_input() const { return gui_.saw_input(); }
  // Whether the Program tab is on show. tab() is then the one that was, which stands still but keeps the notices.
  [[nodiscard]] bool shows_programs() const { return shows_programs_; }
  [[nodiscard]] ProgramWorkspace& programs() { return program_tab_.workspace(); }
  [[nodiscard]] Tab& tab() const { return *tabs_[active_]; }
  [[nodiscard]] Workspace& workspace() const { return tab().workspace(); }
  [[nodiscard]] const render::Display& display() const { return display_; }
  [[nodiscard]] const Landmarks& landmarks() const { return gui_.landmarks(); }

 private:
  // What open_files() found in a file: a scene or a report, or else a user's kernel, or else an input, as the values
  // that open it. In each case document.workload says which workload the file is for.
  struct Opened {
    Document document;
    std::optional<Values> values;
    std::string path;  // empty if there is no such file
    std::string kernel;
    bool is_program = false;  // `kernel` has a main
  };

  void open_files(const std::vector<std::string>& paths);
  void open_kernel(const std::string& name);
  void open_program(const std::string& name);
  void open_copy_as_program(const Implementation& implementation);
  void take_document();
  void show_dialog(Dialogs::Kind kind);
  void draw_workload();
  void check_for_lost_gpu();
  // What the action throws becomes a notice.
  void attempt(const std::function<void()>& action);
  void act_on(const Dialogs::Choice& choice);
  [[nodiscard]] UnsavedWork edits_in(std::size_t index);
  void quit();
  void guard_unsaved();
  void copy_command();
  std::optional<Dialogs::Choice> draw();
  void handle_keys();
  void handle_file_keys();
  void draw_menu_bar();
  void draw_menus();
  void draw_file_menu();
  void draw_recent_menu();
  void draw_view_menu();
  void draw_text_size_menu();
  void draw_help_menu();
  void draw_tab_buttons(float top);
  void update_title();

  render::Window& window_;
  WorkloadList workloads_;
  WorkloadUiMaker make_ui_;
  gpu::Probe probe_;
  render::Display display_;
  Gui gui_;
  std::vector<std::unique_ptr<Tab>> tabs_;  // each is made when it is first opened
  std::size_t active_ = 0;
  ProgramTab program_tab_;
  bool shows_programs_ = false;
  WindowLayout layout_;
  Dialogs dialogs_;
  UnsavedGuard guard_;
  bool may_close_ = false;
  RecentFiles recent_;
  FrameWriter frames_;
  std::future<Opened> document_;
  GpuLock::Guard turn_;  // held while a frame is drawn during a race
  Stopwatch quiet_;
  float menu_bar_height_ = 0;
  float transport_width_ = 0;
};

}  // namespace warpscope::ui
