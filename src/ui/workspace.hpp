#pragma once

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <utility>

#include "engine/engine.hpp"
#include "render/surface.hpp"
#include "ui/parameter_controls.hpp"
#include "ui/rate_meter.hpp"
#include "ui/workload_ui.hpp"

namespace warpscope::ui {

// One workload's tab: its engine, its camera and its pictures. The panels draw this, and act through it.
class Workspace {
 public:
  Workspace(const WorkloadEntry& entry, const gpu::Probe& probe, render::DisplayPath path);

  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] const gpu::Probe& probe() const { return probe_; }
  [[nodiscard]] const std::string& hardware(Where side) const { return hardware_[side == Where::device ? 1 : 0]; }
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

  // Null until that pane has a picture, which shows painted_view().
  [[nodiscard]] const render::Surface* surface(std::size_t pane) const;
  [[nodiscard]] const View& painted_view() const { return painted_view_; }
  [[nodiscard]] std::int64_t pictures_shown() const { return pictures_shown_; }
  [[nodiscard]] double pictures_per_second() const { return picture_rate_.per_second(); }
  [[nodiscard]] double steps_per_second() const { return step_rate_.per_second(); }

  void resize_view(glm::ivec2 size);
  void fit();

  void toggle_running();
  void step();
  void reset();
  void set_pace(const Pace& pace);
  void scale_speed(double factor);
  void open_file(const std::string& path);
  void show(Notice new_notice);

  View view;
  std::size_t chosen_pane = 0;
  std::optional<glm::dvec2> cursor;  // in the field
  std::optional<Notice> notice;
  ParameterControls controls;

 private:
  void take_pictures();

  const Workload& workload_;
  const gpu::Probe& probe_;
  render::DisplayPath path_;
  std::unique_ptr<WorkloadUi> ui_;
  std::array<std::string, 2> hardware_;
  std::vector<Job> presets_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::pair<Region, Region> framing_;  // the bounds and opening view that the camera was set for
  std::optional<View> fitted_view_;
  Stopwatch notice_age_;

  std::deque<render::Surface> surfaces_;
  bool lent_ = false;
  bool display_failed_ = false;
  View lent_view_;
  View painted_view_;
  std::int64_t pictures_shown_ = 0;
  RateMeter picture_rate_;
  RateMeter step_rate_;

  Engine engine_;  // last, so that it stops painting before the surfaces go
};

}  // namespace warpscope::ui
