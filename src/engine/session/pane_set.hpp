#pragma once

#include <any>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/wall_clock.hpp"
#include "engine/model/watcher.hpp"
#include "engine/run/runner.hpp"
#include "engine/session/snapshot.hpp"

namespace warpscope {

// One run that the window shows, and what has been worked out about it.
struct Pane {
  Runner runner;

  // The scheduler's state for this pane.
  std::int64_t target = 0;  // the step that the pane is advancing to
  double credit = 0;        // the seconds that it may still use in this frame, when panes get equal time
  bool waiting = false;     // for a kernel to compile

  // These are renewed after each round. PaneStatus describes them.
  std::optional<Difference> difference;
  ReadingLog readings;
  std::any digest;
  Decomposition decomposition;
  std::vector<std::optional<double>> values;

  std::unique_ptr<Watcher> watcher;
  double watching_seconds = 0;  // how long the watcher took to observe the latest step
};

// The panes of a session: which implementation each runs, how their results compare, and their pictures. The first pane
// is the baseline, which the others are compared with. Scheduler, and not this class, decides when the panes advance. A
// call that throws leaves the panes as they were.
class PaneSet {
 public:
  struct Contents {
    std::shared_ptr<const Problem> problem;
    std::vector<Pane> panes;
  };

  PaneSet(const Workload& workload, Context& context, WallClock clock = steady_seconds)
      : workload_(workload), context_(context), clock_(std::move(clock)) {}

  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] const std::shared_ptr<const Problem>& problem() const { return problem_; }  // null until one is loaded

  // It goes up with every change of the panes or their states.
  [[nodiscard]] std::int64_t revision() const { return revision_; }

  [[nodiscard]] bool empty() const { return panes_.empty(); }
  [[nodiscard]] std::size_t size() const { return panes_.size(); }
  [[nodiscard]] auto begin() { return panes_.begin(); }
  [[nodiscard]] auto end() { return panes_.end(); }
  [[nodiscard]] auto begin() const { return panes_.begin(); }
  [[nodiscard]] auto end() const { return panes_.end(); }
  [[nodiscard]] Pane& operator[](std::size_t index) { return panes_[index]; }
  [[nodiscard]] const Runner& baseline() const { return panes_.front().runner; }
  [[nodiscard]] std::vector<std::int64_t> steps() const;

  // The panes that a problem opens in by default: the usual implementations if they all fit, or else the fastest alone.
  [[nodiscard]] std::vector<Candidate> usual_candidates(const Problem& problem) const;
  [[nodiscard]] std::vector<Candidate> usual_candidates(const Problem& problem, Where where) const;

  // The present panes' candidates, with the fastest implementation in place of any that refuses the problem.
  [[nodiscard]] std::vector<Candidate> present_candidates(const Problem& problem) const;

  // Throws unless the candidates can run. If they fit only once the present panes' memory is freed, this drops the
  // panes.
  void make_room(const Problem& problem, const std::vector<Candidate>& candidates);

  // Replaces the panes with new runs, which the caller must then rewind. Returns the old contents, for restore().
  [[nodiscard]] Contents replace(const std::shared_ptr<const Problem>& problem,
                                 const std::vector<Candidate>& candidates);
  void restore(Contents contents);

  // These three keep the state. retune() is for a problem that differs from the present one only in live parameters.
  void retune(const std::shared_ptr<const Problem>& problem);
  void set(std::size_t index, const Candidate& candidate);
  void resize(std::size_t count);

  // Like set(), but the new run takes the state of another pane.
  void renew(std::size_t index, const Candidate& candidate);

  // Brings every pane to the step of pane `leader`. An evolving state is copied, and a one-shot result becomes a target
  // for the scheduler to reach.
  void level_with(std::size_t leader);

  // Call this after any change. It updates each pane's digest, decomposition, watcher and inspected values, and clears
  // its difference.
  void refresh();

  // Takes the panes' readings, and compares each with the baseline if `comparing`.
  void take_readings(bool comparing);
  [[nodiscard]] bool any_differs() const;

  // Chooses the elements whose values every later snapshot includes.
  void inspect(std::vector<ElementAt> elements);

  // Fills in the panes' part of a snapshot.
  void describe(Snapshot& snapshot) const;

  // The rest is in pane_pictures.cpp.

  // Gives each pane a watcher from `make`, which then paints it. If `make` is empty, the workload paints the panes
  // again.
  void set_watchers(WatcherMaker make);

  // Call this when the state jumps, as in an undo, so that the watchers start afresh.
  void forget_watched_steps();

  // Shows the pane's present step to its watcher, if it has one.
  void watch(Pane& pane);

  // Paints a canvas for each pane whose index is in `shown`, or for every pane if `shown` is empty. A difference map
  // takes two panes and one canvas.
  void paint(const View& view, std::span<const Canvas> canvases, std::span<const std::size_t> shown);

  // Records the region that the camera starts on. Call it once a new problem has its first state.
  void choose_opening_view();

 private:
  // A new pane for `candidate` that takes over from `leader`.
  [[nodiscard]] Pane follow(const Pane& leader, const Candidate& candidate) const;
  void read_inspected();
  [[nodiscard]] std::vector<Placement> placements() const;
  void paint_map(const View& view, const Canvas& canvas, const Pane& first, const Pane& second);

  const Workload& workload_;
  Context& context_;
  WallClock clock_;
  std::shared_ptr<const Problem> problem_;
  std::vector<Pane> panes_;
  std::vector<ElementAt> inspected_;
  std::int64_t revision_ = 0;

  Region opening_view_;
  WatcherMaker make_watcher_;
  View watched_view_;
};

}  // namespace warpscope
