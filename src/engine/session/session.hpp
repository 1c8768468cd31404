#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "engine/model/watcher.hpp"
#include "engine/run/runner.hpp"
#include "engine/scene/scene.hpp"
#include "engine/session/snapshot.hpp"
#include "engine/session/undo_stack.hpp"

namespace warpscope {

// The panes of one workload, advanced in turn and compared. It has no thread of its own: Engine calls work() for one
// slice at a time, with commands in between. A command that throws leaves the panes as they were.
class Session {
 public:
  Session(const Workload& workload, Context& context) : workload_(workload), context_(context) {}

  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] Snapshot snapshot() const;

  // Starts a problem in these panes. With none given, it keeps the present ones, or opens the usual ones that fit.
  void load(const std::shared_ptr<const Problem>& problem, std::vector<Candidate> candidates = {});
  // Leaves out the panes that cannot run here. A state that the scene does not hold is reached by running.
  void load_scene(const std::shared_ptr<const Problem>& problem, Scene scene);
  [[nodiscard]] Scene scene();
  // Changes some parameters. An evolving state stays if they are all live.
  void change(const Values& changes);
  void reset();

  // These keep the state.
  void set_pane(std::size_t index, const Candidate& candidate);
  void set_pane_count(std::size_t count);

  // Like set_pane(), for a pane whose state may be wrong: the new run takes the state of another pane.
  void renew_pane(std::size_t index, const Candidate& candidate);

  void edit(const Edit& edit);

  // The first pane's run, once the panes are level. An edit may be planned from it.
  [[nodiscard]] const Run& baseline();
  // An edit within these regions of the field. One that `continues` the last is undone with it.
  void edit(const Edit& edit, const std::vector<Region>& reach, bool continues = false);
  // These pause. They go through edits, steps, resets and live changes, where the world is one evolving field.
  void undo();
  void redo();
  // An earlier step is reached from the last state that is remembered before it.
  void go_to(std::int64_t target);
  // A number for the latest edit that the state has in it. A later edit has a higher one.
  [[nodiscard]] std::int64_t edition() const { return edition_.present; }
  [[nodiscard]] bool unsaved() const { return edition_.present != 0 && edition_.present != saved_edition_; }
  void mark_saved() { saved_edition_ = edition_.present; }
  // For a start that the settings do not give, because it came from no file.
  void mark_start_edited();
  // Each pane is painted by a watcher of its own from now on, or by the workload again if this is empty.
  void set_watchers(WatcherMaker make);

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

  // Saves the baseline pane to one of the workload's outputs: by default, its result.
  void save(const std::filesystem::path& path, const Output* output = nullptr);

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
    ReadingLog readings;
    std::any digest;
    Decomposition decomposition;
    std::vector<std::optional<double>> values;
    std::unique_ptr<Watcher> watcher;
    double watching_seconds = 0;  // for one step
  };

  [[nodiscard]] std::vector<Candidate> usual_candidates(const Problem& problem) const;
  [[nodiscard]] std::vector<Candidate> candidates_for(const Problem& problem) const;
  void carry_panes_to(const std::shared_ptr<const Problem>& problem);
  void make_room(const Problem& problem, const std::vector<Candidate>& candidates);
  [[nodiscard]] Pane follow(const Pane& leader, const Candidate& candidate) const;
  void require_loaded() const;
  void restart();
  void apply(const Edit& edit, const std::vector<Region>* reach, bool continues);

  [[nodiscard]] bool keeps_past() const;
  [[nodiscard]] std::optional<UndoRecord> record_of(const std::vector<Region>* reach) const;
  void remember(const std::vector<Region>* reach);
  void remember_steps();
  void return_to(const UndoRecord& record);
  void travel(std::deque<UndoRecord>& from, std::deque<UndoRecord>& to);

  void renew_watchers();
  void watch(Pane& pane);
  [[nodiscard]] std::int64_t next_stop(const Pane& pane) const;
  [[nodiscard]] double affordable_steps() const;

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
  bool edited_midway_ = false;  // running from the edited start would not give the present state
  Region opening_view_;
  std::shared_ptr<const Scene> loaded_scene_;
  std::vector<ElementAt> probed_;

  UndoStack past_;
  std::int64_t action_ = 0;
  std::int64_t last_edit_ = 0;  // its action
  bool steps_remembered_ = false;
  Edition edition_;
  std::int64_t editions_ = 0;
  std::int64_t saved_edition_ = 0;
  std::int64_t loads_ = 0;
  WatcherMaker make_watcher_;
  View watched_view_;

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
  Overheads overheads_;
};

}  // namespace warpscope
