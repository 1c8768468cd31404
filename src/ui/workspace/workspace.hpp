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
#include "ui/workspace/workload_ui.hpp"

namespace warpscope::ui {

// One workload's tab: its engine, its camera and its pictures. The panels draw this, and act through it.
class Workspace {
 public:
  Workspace(const Workload& workload, WorkloadUiMaker make_ui, const gpu::Probe& probe, render::DisplayPath path);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] const gpu::Probe& probe() const { return probe_; }
  [[nodiscard]] const std::string& hardware(Where where) const { return hardware_[where == Where::device ? 1 : 0]; }
  [[nodiscard]] const Snapshot& snapshot() const { return *snapshot_; }
  [[nodiscard]] bool loaded() const { return !snapshot_->panes.empty(); }
  [[nodiscard]] Engine& engine() { return engine_; }
  [[nodiscard]] WorkloadUi& ui() const { return *ui_; }
  [[nodiscard]] const std::vector<Job>& presets() const { return presets_; }

  // At the start of a frame: takes the engine's news, and the pictures that it has finished.
  void refresh();
  // At the end of a frame: lends the buffers out again, if the pictures are out of date.
  void request_pictures();
  // Whether the pictures show the present state and camera, with no more steps to come.
  [[nodiscard]] bool up_to_date() const;
  // Whether frames must keep coming though there is no input.
  [[nodiscard]] bool busy() const;
  // Whether it was using a GPU that has since been lost. It then shows no new pictures, and can still save its scene.
  [[nodiscard]] bool stranded() const { return path_ != render::DisplayPath::cpu && !probe_.device; }
  // Waits for the commands that it has been given. Throws MachineError if one fails.
  void finish();

  // Null until it has a picture, which shows painted_view(). The slots are the panes, or those of the pair.
  [[nodiscard]] const render::Surface* surface(std::size_t slot) const;
  [[nodiscard]] const View& painted_view() const { return painted_view_; }
  [[nodiscard]] std::int64_t pictures_shown() const { return pictures_shown_; }
  [[nodiscard]] Overheads overheads() const;
  [[nodiscard]] double pictures_per_second() const { return picture_rate_.per_second(); }
  [[nodiscard]] double steps_per_second() const { return step_rate_.per_second(); }

  // The pane that is set against the baseline. It is the baseline itself only if there is no other.
  [[nodiscard]] std::size_t other_pane() const;
  [[nodiscard]] bool shows_pair() const;
  // Whether the pictures show fields or items laid out by the window, and not what the workload paints.
  [[nodiscard]] bool shows_diagram() const;
  [[nodiscard]] Placement place_items_of(std::size_t pane) const;

  [[nodiscard]] Racer& racer() { return racer_; }
  [[nodiscard]] const Racer::Status& race() const { return race_; }
  [[nodiscard]] bool racing() const { return race_.racing; }
  void start_race(const Racer::Plan& plan);

  // Without its edited states, which only the engine's thread can read.
  [[nodiscard]] Scene scene() const;
  // `complete` adds what the workspace does not know of. It is called on the engine's thread.
  void save_scene(const std::string& path, std::function<void(Scene&)> complete);
  void warn_of_missing_panes(const Scene& scene);

  void resize_view(glm::ivec2 size);
  void fit();

  void toggle_running();
  void step();
  void reset();
  void set_pace(const Pace& pace);
  void scale_speed(double factor);
  void open_file(const std::string& path);
  void show(Notice new_notice);

  // For an action that starts again, and so loses any edits. The shell takes it, and asks first if they are unsaved.
  void replace(std::function<void()> action);
  [[nodiscard]] std::function<void()> take_replacement() { return std::exchange(replacement_, {}); }
  // As it will be after the commands that are on their way. It ends a race, which would hold them up.
  [[nodiscard]] std::future<bool> has_unsaved_edits();

  View view;
  std::size_t chosen_pane = 0;
  Comparison comparison;
  std::optional<glm::dvec2> cursor;   // in the world
  std::optional<glm::dvec2> hovered;  // where the cursor was in the last frame, which every pane can know
  std::optional<Notice> notice;
  ParameterControls controls;
  std::vector<const Implementation*> added_implementations;  // that the pickers offer after the workload's own

 private:
  void take_pictures();
  void take_scene_view();
  void probe_hovered();
  [[nodiscard]] std::vector<std::size_t> shown_panes() const;
  [[nodiscard]] Values window_settings() const;

  const Workload& workload_;
  const gpu::Probe& probe_;
  render::DisplayPath path_;
  WorkloadUiMaker make_ui_;
  std::unique_ptr<WorkloadUi> ui_;
  std::array<std::string, 2> hardware_;
  std::vector<Job> presets_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::pair<Region, Region> framing_;  // the bounds and opening view that the camera was set for
  std::optional<View> fitted_view_;
  bool needs_limits_ = false;  // a scene's camera may be anywhere
  Stopwatch notice_age_;
  std::shared_ptr<const Scene> loaded_scene_;
  std::vector<ElementAt> probed_;
  std::function<void()> replacement_;

  std::deque<render::Surface> surfaces_;
  bool lent_ = false;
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
  Engine engine_;  // last, so that it stops painting before the surfaces go
};

}  // namespace warpscope::ui
