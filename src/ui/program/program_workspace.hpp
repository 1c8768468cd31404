#pragma once

#include <map>
#include <memory>
#include <vector>

#include "engine/report/report.hpp"
#include "program/source/lessons.hpp"
#include "ui/program/launch_pane.hpp"
#include "ui/program/open_program.hpp"
#include "ui/workspace/warp_view.hpp"

namespace warpscope::ui {

// What the Program tab shows: the open programs, the panes, and the user's choices. It draws nothing.
class ProgramWorkspace {
 public:
  enum class Side { code, warps, race };

  struct Camera {
    View view;
    bool is_moved = false;  // until then it fits the array
  };

  ProgramWorkspace(gpu::Probe found, NoticeSink tell) : probe(std::move(found)), tell_(std::move(tell)) {}

  // These three throw BadInput, and then leave all as it was. Files join the files that are open. A lesson or a scene
  // takes the place of everything, and a file takes that of a lesson. Unsaved text is kept in drafts.
  void open(const program::Request& request);
  // An exercise is not run, since its finding is the answer.
  void open_lesson(const std::string& name);
  void open_scene(const program::ProgramScene& scene);
  void close(std::size_t index);
  [[nodiscard]] program::ProgramScene scene() const;
  // For a program that the window itself opens.
  [[nodiscard]] inspect::Options usual_options() const { return {.card = probe.device}; }

  // What the action throws becomes a notice.
  void attempt(const std::function<void()>& action) const { attempt_or_tell(action, tell_); }

  // Call it once a frame.
  void update();
  [[nodiscard]] bool busy() const;
  // Whether a program is being built, run or timed, which leaves the machine little to spare for drawing.
  [[nodiscard]] bool is_running() const;
  void keep_drafts_at_exit();

  // These take a launch or a place of the shown run of the chosen program.
  void show_launch(std::int64_t launch);
  void go_to(const inspect::Place& place);
  // A lesson's Thrust version takes them too.
  void change_constants(const program::ConstantValues& values);
  void set_pane_count(std::size_t count);
  void choose_element(std::int64_t nth);
  void show_side(Side wanted);

  [[nodiscard]] OpenProgram& program() const { return *programs.at(chosen_program); }
  [[nodiscard]] std::string name_of(const program::Array& array) const;
  // Arrays of one shape share a camera.
  Camera& camera_for(const program::ArrayLayout& layout) { return cameras_[{layout.width, layout.bounds().height}]; }
  void fit() { cameras_.clear(); }

  const gpu::Probe probe;
  std::vector<std::unique_ptr<OpenProgram>> programs;
  std::size_t chosen_program = 0;
  std::vector<std::unique_ptr<LaunchPane>> panes;  // the first is the baseline
  std::size_t chosen_pane = 0;
  program::PictureChoices pictures;
  Side side = Side::code;
  WarpView warps;
  bool wants_warp_in_view = false;

  Computed<Report> race;
  Computed<KnobSweep> sweep;
  std::size_t swept_program = 0;
  Computed<std::string> ptx;                  // of the marked line
  std::vector<std::filesystem::path> drafts;  // as they were when their list was opened

 private:
  void close_all();
  void replace_by_lessons(const std::vector<std::string>& names, const inspect::Options& options);
  void add_usual_panes(std::size_t index);
  std::size_t pane_for(const program::PaneChoice& choice);

  NoticeSink tell_;
  std::map<std::pair<std::int64_t, std::int64_t>, Camera> cameras_;
};

}  // namespace warpscope::ui
