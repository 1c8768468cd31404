#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "engine/runner.hpp"
#include "engine/scene.hpp"
#include "engine/snapshot.hpp"

namespace warpscope {

// A change that the user makes to the state. It is applied to each pane, and again after a reset if it was made before
// the first step.
using Edit = std::function<void(Run&, Context&)>;

// The panes of one workload, advanced in turn and compared. It has no thread of its own: Engine calls work() for one
// slice at a time, with commands in between. A command that throws leaves the panes as they were.
class Session {
 public:
  static constexpr std::size_t most_panes = 4;

  Session(const Workload& workload, Context& context) : workload_(workload), context_(context) {}

  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] Snapshot snapshot() const;

  // Starts a problem in these panes. With none given, it keeps the present ones, or opens the usual ones that fit.
  void load(const std::shared_ptr<const Problem>& problem, std::vector<Entrant> entrants = {});
  // Leaves out the panes that cannot run here. A state that the scene does not hold is reached by running.
  void load_scene(const std::shared_ptr<const Problem>& problem, Scene scene);
  [[nodiscard]] Scene scene();
  // Changes some parameters. An evolving state stays if they are all live.
  void change(const Values& changes);
  void reset();

  // These keep the state.
  void set_pane(std::size_t index, const Entrant& entrant);
  void set_pane_count(std::size_t count);
  void edit(const Edit& edit);

  [[nodiscard]] const Pace& pace() const { return pace_; }
  void set_pace(const Pace& pace);
  [[nodiscard]] bool running() const { return running_; }
  void set_running(bool running);
  // Pauses, and advances every pane by so many steps.
  void step(std::int64_t steps);

  // It pauses after a frame's steps in which a pane came to differ.
  void set_pausing_at_difference(bool pausing) { pauses_at_difference_ = pausing; }
  // Snapshots have these elements' values from now on.
  void probe(std::vector<ElementAt> elements);

  // Saves the baseline pane: its result, or a further output.
  void save(const std::filesystem::path& path, const Parameter* output = nullptr);

  [[nodiscard]] bool has_work() const;
  // One slice. If it throws, the session pauses.
  void work();
  // False while the panes are on their way through a frame's steps.
  [[nodiscard]] bool between_rounds() const { return !round_open_; }
  // One canvas for each of the `shown` panes, or of all if that is empty. A difference map has one for its two panes.
  // A running session then starts on its next frame.
  void paint(const View& view, std::span<const Canvas> canvases, std::span<const std::size_t> shown = {});

 private:
  struct Pane {
    Runner runner;
    std::int64_t target = 0;
    double credit = 0;  // seconds that it may still use in this frame, when panes get equal time
    bool waiting = false;
    std::optional<Difference> difference;
    History history;
    std::any digest;
    Division division;
    std::vector<std::optional<double>> values;
  };

  [[nodiscard]] std::vector<Entrant> usual_entrants(const Problem& problem) const;
  void make_room(const Problem& problem, const std::vector<Entrant>& entrants);
  [[nodiscard]] Pane follow(const Pane& leader, const Entrant& entrant) const;
  void require_loaded() const;

  [[nodiscard]] std::int64_t limit(const Pane& pane) const;
  [[nodiscard]] bool steps_wanted() const;
  [[nodiscard]] bool lockstep() const { return pace_.mode == Pace::Mode::lockstep; }
  [[nodiscard]] bool due(const Pane& pane) const;
  void open_round();
  void work_on_round();
  void cut_round_short();
  [[nodiscard]] const Pane& furthest() const;
  void level_with(const Pane& leader);
  void review();
  void read_probed();
  [[nodiscard]] bool any_differs() const;
  [[nodiscard]] std::vector<Placement> placements() const;
  void paint_map(const View& view, const Canvas& canvas, const Pane& first, const Pane& second);

  const Workload& workload_;
  Context& context_;
  std::shared_ptr<const Problem> problem_;
  std::vector<Pane> panes_;
  std::vector<Edit> starting_edits_;
  bool strayed_ = false;  // running from the edited start would not give the present state
  Region opening_view_;
  std::shared_ptr<const Scene> staged_;
  std::vector<ElementAt> probed_;

  Pace pace_;
  bool running_ = false;
  bool pauses_at_difference_ = false;
  std::optional<std::int64_t> paused_by_difference_;
  bool round_open_ = false;
  bool round_timed_ = false;
  bool picture_owed_ = false;
  std::ptrdiff_t next_turn_ = 0;
  std::int64_t steps_owed_ = 0;
  std::int64_t revision_ = 0;
};

}  // namespace warpscope
