#pragma once

#include <array>
#include <deque>
#include <future>
#include <memory>
#include <optional>
#include <utility>

#include "engine/session/engine.hpp"
#include "engine/session/racer.hpp"
#include "render/surface.hpp"
#include "ui/widgets/parameter_controls.hpp"
#include "ui/workspace/comparison.hpp"
#include "ui/workspace/rate_meter.hpp"
#include "ui/workspace/warp_view.hpp"
#include "ui/workspace/workload_ui.hpp"

namespace warpscope::ui {

// The state of one workload's tab: its engine, its camera and its pictures. The panels and the workload's WorkloadUi
// draw from it and act through it. Only the main thread may use it.
//
// The computation is a Session on the engine's thread, which the window never touches directly. The window reads a
// Snapshot, an immutable copy of the session's status that is renewed at the start of each frame, and it posts
// commands, whose effects show in a later snapshot:
//
//   const std::int64_t step = workspace.snapshot().panes.front().step;
//   workspace.engine().post([](Session& session) { session.step(10); });
//
// A command runs later and on the other thread, so it should capture by value.
//
// A pane shows one implementation, and the first pane is the baseline, with which the others are compared. A frame is
// one redraw of the window. A picture is what the engine paints for a pane, and a frame shows the last picture again if
// no new one is ready.
class Workspace {
 public:
  Workspace(const Workload& workload, WorkloadUiMaker make_ui, const gpu::Probe& probe, render::DisplayPath path);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] const gpu::Probe& probe() const { return probe_; }
  // The name of the CPU or the GPU, for display.
  [[nodiscard]] const std::string& hardware(Where where) const { return hardware_[where == Where::device ? 1 : 0]; }
  [[nodiscard]] const Snapshot& snapshot() const { return *snapshot_; }
  // Whether a problem is loaded. Until then the snapshot has no panes and no problem.
  [[nodiscard]] bool loaded() const { return !snapshot_->panes.empty(); }
  [[nodiscard]] Engine& engine() { return engine_; }
  [[nodiscard]] WorkloadUi& ui() const { return *ui_; }
  // Their sizes suit the simulator unless all the panes are on the CPU.
  [[nodiscard]] std::vector<Job> presets() const;
  [[nodiscard]] bool any_simulated() const;
  // That of the pane's implementation.
  [[nodiscard]] Pixel colour(std::size_t pane) const;

  // The shell calls this at the start of a frame. It takes the engine's latest snapshot, its notice and any finished
  // pictures, and calls WorkloadUi::update().
  void refresh();
  // The shell calls this at the end of a frame. If the pictures are out of date, it lends their buffers to the engine
  // to be painted again.
  void request_pictures();
  // Whether the pictures show the present state and camera, with no more steps to come.
  [[nodiscard]] bool up_to_date() const;
  // Whether frames must keep coming though there is no input.
  [[nodiscard]] bool busy() const;
  // Whether this tab was using the GPU, and a fatal CUDA error has since made that unusable. The tab then shows no new
  // pictures, but can still save its scene.
  [[nodiscard]] bool gpu_lost() const { return path_ != render::DisplayPath::cpu && !probe_.device; }
  // Cancels any race, pauses, and waits for the commands that have been posted. Throws MachineError if the last notice
  // that they left is an error.
  void finish();

  // The surface with a pane's latest picture, or null if there is none yet. `slot` is the pane's index, or, if
  // shows_pair(), 0 for the baseline and 1 for the other pane.
  [[nodiscard]] const render::Surface* surface(std::size_t slot) const;
  // The camera that the latest pictures were painted for. It lags behind `view` while the user pans or zooms.
  [[nodiscard]] const View& painted_view() const { return painted_view_; }
  [[nodiscard]] std::int64_t pictures_shown() const { return pictures_shown_; }
  [[nodiscard]] Overheads overheads() const;
  [[nodiscard]] double pictures_per_second() const { return picture_rate_.per_second(); }
  [[nodiscard]] double steps_per_second() const { return step_rate_.per_second(); }

  // The pane that is compared with the baseline: the chosen pane, or pane 1 if the baseline is chosen. It is 0 only if
  // there is no second pane.
  [[nodiscard]] std::size_t other_pane() const;
  // Whether the baseline and the other pane share one picture, as a wipe, a flip or a difference map.
  [[nodiscard]] bool shows_pair() const;
  // Whether the pictures are diagrams, in which the window lays out the raw fields or the grid of work items, in place
  // of what the workload paints. The difference map and "Show the work" need one when the workload's picture is not
  // simply its field.
  [[nodiscard]] bool shows_diagram() const;
  // Where a pane's grid of work items lies in the world.
  [[nodiscard]] Placement place_items_of(std::size_t pane) const;

  // Opening the Warps view pauses, and moves the camera to a warp. Closing it undoes both.
  void show_warps(bool open);
  // The item that the picture shows at a point of the world.
  [[nodiscard]] std::optional<Point> item_at(glm::dvec2 point) const;
  void choose_warp(Point item);
  // Stops playing, and moves through the chosen pane's replay, round from its end to its start.
  void step_warp(int steps);
  // Whether the replays on show are of an earlier choice or state.
  [[nodiscard]] bool awaits_warps() const;

  [[nodiscard]] Racer& racer() { return racer_; }
  [[nodiscard]] const Racer::Status& race() const { return race_; }
  [[nodiscard]] bool racing() const { return race_.racing; }
  void start_race(const Racer::Plan& plan);

  // The present setup as a scene. It lacks any state that the user has edited, which only the engine's thread can read.
  [[nodiscard]] Scene scene() const;
  // Saves the scene, with any edited state. `complete` is called on the engine's thread just before the file is
  // written, to add what the workspace does not know of, such as the user's kernels.
  void save_scene(const std::string& path, std::function<void(Scene&)> complete);
  // Shows a notice if the scene has GPU panes and there is no GPU.
  void warn_of_missing_panes(const Scene& scene);

  // Sets the pictures' size in pixels, and fits the camera again if the world has changed.
  void resize_view(glm::ivec2 size);
  // Moves the camera to show everything.
  void fit();

  // These five post the matching command to the session.
  void toggle_running();
  void step();
  void reset();
  void set_pace(const Pace& pace);
  void scale_speed(double factor);
  // Loads an input file in the background, by way of replace().
  void open_file(const std::string& path);
  // Shows a message over the panes. Unless it `lasts`, as an error does, it goes after a few seconds.
  void show(Notice new_notice);

  // Runs `action`, which starts the problem again and so loses any edits of its state. If the workload takes
  // edits, the action is deferred: the shell collects it with take_replacement(), and first asks the user about any
  // unsaved edits.
  void replace(std::function<void()> action);
  [[nodiscard]] std::function<void()> take_replacement() { return std::exchange(replacement_, {}); }
  // Whether there are unsaved edits, once the commands already posted have run. It cancels any race, which would hold
  // those commands up.
  [[nodiscard]] std::future<bool> has_unsaved_edits();

  View view;                    // the camera, which all panes share, and the workload's settings for the picture
  std::size_t chosen_pane = 0;  // the pane that was clicked last, whose knobs and source are shown
  Comparison comparison;
  WarpView warps;
  // The mouse's place in the world, if it is over a picture. Only the pane under the mouse sets it, as that is drawn.
  std::optional<glm::dvec2> cursor;
  // The value of `cursor` in the last frame. Draw with this one, since it is the same for every pane.
  std::optional<glm::dvec2> hovered;
  std::optional<Notice> notice;  // the message that is showing
  ParameterControls controls;
  // The user's kernels, which the panes' pickers offer after the workload's implementations.
  std::vector<const Implementation*> added_implementations;

 private:
  void take_pictures();
  void take_scene_view();
  // Asks the session for the values of the elements under the mouse.
  void inspect_hovered();
  [[nodiscard]] std::vector<std::size_t> shown_panes() const;
  [[nodiscard]] Values window_settings() const;
  void update_warps();
  void pause_for_warps();
  void bring_warp_into_view(const WarpReplay& replay);

  const Workload& workload_;
  const gpu::Probe& probe_;
  render::DisplayPath path_;
  WorkloadUiMaker make_ui_;
  std::unique_ptr<WorkloadUi> ui_;
  std::array<std::string, 2> hardware_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::pair<Region, Region> framing_;  // the bounds and opening view that the camera was set for
  std::optional<View> fitted_view_;    // the camera after the last fit, to tell whether the user has moved it since
  bool needs_limits_ = false;          // the camera came from a scene, and has yet to be clamped to the world
  Stopwatch notice_age_;
  std::shared_ptr<const Scene> loaded_scene_;
  std::vector<ElementAt> inspected_;
  std::function<void()> replacement_;

  struct BeforeWarps {
    View view;
    bool running = false;
  };
  std::optional<BeforeWarps> before_warps_;
  bool wants_warp_in_view_ = false;
  std::vector<WarpChoice> warp_choices_;  // as they were last posted
  std::int64_t warp_choices_posted_ = 0;

  std::deque<render::Surface> surfaces_;
  bool lent_ = false;  // the engine has the surfaces' buffers
  bool display_failed_ = false;
  bool told_of_loss_ = false;
  View lent_view_;
  View painted_view_;
  std::vector<std::size_t> painted_panes_;
  std::int64_t pictures_shown_ = 0;
  RateMeter picture_rate_;
  RateMeter step_rate_;

  Racer racer_;
  Racer::Status race_;
  Engine engine_;  // last, so that it stops painting before the surfaces are destroyed
};

}  // namespace warpscope::ui
