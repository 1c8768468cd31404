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

// One run on show, and what has been worked out about it.
struct Pane {
  Runner runner;

  // The scheduler's.
  std::int64_t target = 0;  // the step that it is on its way to
  double credit = 0;        // seconds that it may still use in this frame, when panes get equal time
  bool waiting = false;     // for a kernel to compile

  // These are renewed after each round. PaneStatus describes them.
  std::optional<Difference> difference;
  ReadingLog readings;
  std::any digest;
  Decomposition decomposition;
  std::vector<std::optional<double>> values;

  std::unique_ptr<Watcher> watcher;
  double watching_seconds = 0;  // for one step
};

// The panes of a session: which implementation each runs, how they compare, and their pictures. The first is the
// baseline. It never decides when they advance. A call that throws leaves the panes as they were.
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

  [[nodiscard]] bool empty() const { return panes_.empty(); }
  [[nodiscard]] std::size_t size() const { return panes_.size(); }
  [[nodiscard]] auto begin() { return panes_.begin(); }
  [[nodiscard]] auto end() { return panes_.end(); }
  [[nodiscard]] auto begin() const { return panes_.begin(); }
  [[nodiscard]] auto end() const { return panes_.end(); }
  [[nodiscard]] Pane& operator[](std::size_t index) { return panes_[index]; }
  [[nodiscard]] const Runner& baseline() const { return panes_.front().runner; }
  [[nodiscard]] std::vector<std::int64_t> steps() const;

  // What a problem opens in when nothing is asked for: the usual implementations that fit.
  [[nodiscard]] std::vector<Candidate> usual_candidates(const Problem& problem) const;

  // The present ones, with the fastest in place of any that refuses the problem.
  [[nodiscard]] std::vector<Candidate> present_candidates(const Problem& problem) const;

  // Throws unless the candidates can run. If they fit only in the memory of the present panes, those are dropped now.
  void make_room(const Problem& problem, const std::vector<Candidate>& candidates);

  // Puts in new runs, which must be rewound next. Returns what was there, for restore().
  [[nodiscard]] Contents replace(const std::shared_ptr<const Problem>& problem,
                                 const std::vector<Candidate>& candidates);
  void restore(Contents contents);

  // These keep the state. retune() is for a problem that differs only in live parameters.
  void retune(const std::shared_ptr<const Problem>& problem);
  void set(std::size_t index, const Candidate& candidate);
  void resize(std::size_t count);

  // Like set(), but the new run takes the state of another pane.
  void renew(std::size_t index, const Candidate& candidate);

  // Sends every pane to the step of that one.
  void level_with(std::size_t leader);

  // Renews what each pane says of itself, after any change.
  void refresh();

  // Takes the panes' readings, and compares each with the baseline if `comparing`.
  void take_readings(bool comparing);
  [[nodiscard]] bool any_differs() const;

  // Snapshots have these elements' values from now on.
  void probe(std::vector<ElementAt> elements);

  // Fills in the panes' part of a snapshot.
  void describe(Snapshot& snapshot) const;

  // The rest is in pane_pictures.cpp.

  // Each pane is painted by a watcher of its own from now on, or by the workload again if `make` is empty.
  void set_watchers(WatcherMaker make);

  // For a jump to another state: the watchers start afresh.
  void forget_watched_steps();

  // Shows the pane's present step to its watcher, if it has one.
  void watch(Pane& pane);

  // One canvas for each of the `shown` panes, or of all if that is empty. A difference map has one for its two panes.
  void paint(const View& view, std::span<const Canvas> canvases, std::span<const std::size_t> shown);

  // Notes what the camera starts on. Call it once a new problem has its first state.
  void choose_opening_view();

 private:
  [[nodiscard]] Pane follow(const Pane& leader, const Candidate& candidate) const;
  void read_probed();
  [[nodiscard]] std::vector<Placement> placements() const;
  void paint_map(const View& view, const Canvas& canvas, const Pane& first, const Pane& second);

  const Workload& workload_;
  Context& context_;
  WallClock clock_;
  std::shared_ptr<const Problem> problem_;
  std::vector<Pane> panes_;
  std::vector<ElementAt> probed_;
  std::int64_t revision_ = 0;

  Region opening_view_;
  WatcherMaker make_watcher_;
  View watched_view_;
};

}  // namespace warpscope
