#pragma once

#include "engine/warps/warp_replay.hpp"
#include "program/program_scene.hpp"
#include "render/gl_objects.hpp"
#include "ui/program/task.hpp"

namespace warpscope::ui {

// One pane of the Program tab: a launch, one of its arrays, and what is worked out in the background to show them.
class LaunchPane {
 public:
  explicit LaunchPane(program::PaneChoice chosen) : choice(std::move(chosen)) {}

  program::PaneChoice choice;

  // What the tab wants of all its panes.
  struct Wants {
    const program::PictureChoices& pictures;
    const LaunchPane* baseline = nullptr;  // null for the first pane
    bool shows_warps = false;
  };
  // Call it once a frame, with the recording that the choice names, which may be null.
  void update(std::shared_ptr<const program::Recording> recording, const Wants& wants);
  [[nodiscard]] bool busy() const;

  [[nodiscard]] const std::shared_ptr<const program::Recording>& recording() const { return recording_; }
  // -1 and null if the recording has no such launch.
  [[nodiscard]] std::int64_t launch_number() const { return launch_; }
  [[nodiscard]] const inspect::Launch* launch() const;
  // Null if the launch was not captured, or there is no array.
  [[nodiscard]] const program::Array* array() const;
  [[nodiscard]] std::string title() const;

  // These three choose the warp: the one that computes the nth element, a neighbour in its block, or a finding's.
  void choose_element(std::int64_t nth);
  void move_warp(int by);
  void choose_finding(const inspect::Place& place);
  // The step of that finding, once, when its warp has been replayed.
  std::optional<std::size_t> take_step_of_finding();

  // Paints the picture again if anything in it has changed. Returns its texture, or 0 if it has none yet.
  unsigned texture(program::Colouring colouring, const View& view);

  Computed<program::ArrayValues> values;
  Computed<program::AccessMap> accesses;
  Computed<program::ArrayDifference> difference;
  Computed<WarpReplay> replay;

 private:
  struct Warp {
    std::int64_t block = 0;
    int index = 0;
  };

  void find_launch();
  void request_arrays(const Wants& wants);
  void request_replay();

  std::shared_ptr<const program::Recording> recording_;
  program::PaneChoice found_for_;
  std::int64_t launch_ = -1;
  int array_ = simulator::no_array;

  std::optional<Warp> warp_;
  std::optional<std::int64_t> element_;  // until the map of accesses has told its warp
  std::optional<inspect::Place> finding_;

  render::GlTexture texture_{render::GlTexture::Format::colour};
  std::string painted_;
  View painted_view_;
};

}  // namespace warpscope::ui
