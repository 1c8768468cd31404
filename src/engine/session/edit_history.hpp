#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "engine/session/pane_set.hpp"
#include "engine/session/undo_stack.hpp"

namespace warpscope {

// The user's edits to the panes' state, with undo and redo. This class applies edits, replays the ones that were made
// at the first step (the starting edits) after a reset, and knows whether any are unsaved. Before each action it saves
// an UndoRecord. An action is an edit, a live change, a reset, or a stretch of steps.
//
// Undo is offered only if the workload's picture is a single evolving field. The panes must be between rounds (see
// Scheduler) for every call.
class EditHistory {
 public:
  explicit EditHistory(PaneSet& panes) : panes_(panes) {}

  // Applies an edit to each pane. `reach` lists the regions that the edit may change, or is null if it may change
  // anything. An edit that `continues` the previous one, as in a drag of the mouse, is undone together with it.
  void apply(const Edit& edit, const std::vector<Region>* reach, bool continues);

  // Call record_change() before a change of live parameters and note_change() after it. Call record_reset() before a
  // reset.
  void record_change();
  void record_reset();
  void note_change();

  // Call record_steps() before each round. The rounds from one begin_steps() to the next are undone together.
  void record_steps();
  void begin_steps() { steps_recorded_ = false; }

  // Takes the panes back to the first step, and applies the starting edits again.
  void rewind();

  // Does the same for one runner.
  void rewind(Runner& runner) const;

  // Each returns false if there was nothing to undo or redo. Without `lockstep`, the panes may be at different steps.
  bool undo(bool lockstep) { return replay_action(records_.behind, records_.ahead, lockstep); }
  bool redo(bool lockstep) { return replay_action(records_.ahead, records_.behind, lockstep); }

  // Takes the panes to the latest recorded state at or before step `target`, from which the caller steps on to
  // `target`. A single undo takes back both the jump and those steps. Throws BadInput if there is no such record and
  // the state has been edited since the first step.
  void go_back_towards(std::int64_t target, bool lockstep);

  [[nodiscard]] bool start_edited() const { return !starting_edits_.empty(); }

  // Whether the state was changed after the first step, so that running from the start would not reproduce it.
  [[nodiscard]] bool edited_midway() const { return edited_midway_; }

  // The number of the latest edit that the present state includes, or 0 for none. Later edits have higher numbers.
  [[nodiscard]] std::int64_t latest_edit() const { return edits_.present; }
  [[nodiscard]] bool unsaved() const { return edits_.present != 0 && edits_.present != saved_edit_; }
  void mark_saved() { saved_edit_ = edits_.present; }

  // Drops every record, so that nothing done so far can be undone.
  void forget_records() { records_ = {}; }

  // Call this after loading a scene. The state then counts as saved, and there is nothing to undo.
  void adopt_scene(bool edited_midway);

  // Fills in the history's part of a snapshot.
  void describe(Snapshot& snapshot) const;

  // An empty history for a new problem in the same panes. Its edit numbers continue from this history's.
  [[nodiscard]] EditHistory for_new_problem() const;

 private:
  [[nodiscard]] PaneSet& panes() const { return panes_; }
  [[nodiscard]] bool at_first_step() const { return panes().baseline().step() == panes().problem()->first_step; }
  [[nodiscard]] bool offers_undo() const;
  [[nodiscard]] std::optional<UndoRecord> record_of(const std::vector<Region>* reach) const;
  void record(const std::vector<Region>* reach);
  void return_to(const UndoRecord& record, bool lockstep);
  bool replay_action(std::deque<UndoRecord>& from, std::deque<UndoRecord>& to, bool lockstep);

  std::reference_wrapper<PaneSet> panes_;
  std::vector<Edit> starting_edits_;
  bool edited_midway_ = false;

  UndoStack records_;
  std::int64_t action_ = 0;  // counts the user's actions; each may have several records
  std::int64_t last_edit_action_ = 0;
  bool steps_recorded_ = false;  // the present stretch of steps already has its record

  EditNumbers edits_;
  std::int64_t edits_made_ = 0;
  std::int64_t saved_edit_ = 0;
};

}  // namespace warpscope
