#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "engine/session/pane_set.hpp"
#include "engine/session/undo_stack.hpp"

namespace warpscope {

// What the user has done to the panes' state, and the way back. It applies edits, replays those of the first step after
// a reset, knows whether any are unsaved, and keeps a record before each action for undo.
//
// Undo is offered only where the picture is one evolving field. The panes must be between rounds for every call.
class EditHistory {
 public:
  explicit EditHistory(PaneSet& panes) : panes_(panes) {}

  // Applies an edit to each pane. It changes only `reach`, or anything if that is null. One that `continues` the last
  // is undone together with it.
  void apply(const Edit& edit, const std::vector<Region>* reach, bool continues);

  // Call these before a live change or a reset, and after the change.
  void record_change();
  void record_reset();
  void note_change();

  // Call it before each round. The rounds from one begin_steps() to the next are undone together.
  void record_steps();
  void begin_steps() { steps_recorded_ = false; }

  // Takes the panes to the first step, with the edits that were made there.
  void rewind();

  // Takes one run there.
  void rewind(Runner& runner) const;

  // Each returns false if there was nothing to go through. Without `lockstep`, the panes may be at different steps.
  bool undo(bool lockstep) { return travel(records_.behind, records_.ahead, lockstep); }
  bool redo(bool lockstep) { return travel(records_.ahead, records_.behind, lockstep); }

  // Takes the panes to the latest state that is remembered at or before `target`, from where they can step on to it.
  // One undo takes back both. Throws BadInput if edits since the start make that impossible.
  void go_back_towards(std::int64_t target, bool lockstep);

  [[nodiscard]] bool start_edited() const { return !starting_edits_.empty(); }

  // Whether running from the edited start would not give the present state.
  [[nodiscard]] bool edited_midway() const { return edited_midway_; }

  // A number for the latest edit that the state has in it. A later edit has a higher one.
  [[nodiscard]] std::int64_t latest_edit() const { return edits_.present; }
  [[nodiscard]] bool unsaved() const { return edits_.present != 0 && edits_.present != saved_edit_; }
  void mark_saved() { saved_edit_ = edits_.present; }

  // Nothing that was done so far can be undone.
  void forget_records() { records_ = {}; }

  // For a state that has just come from a scene: it is saved, and has no past.
  void adopt_scene(bool edited_midway);

  // Fills in its part of a snapshot.
  void describe(Snapshot& snapshot) const;

  // A history for a new problem in the same panes. Its edits' numbers go on from this one's.
  [[nodiscard]] EditHistory afresh() const;

 private:
  [[nodiscard]] PaneSet& panes() const { return panes_; }
  [[nodiscard]] bool at_first_step() const { return panes().baseline().step() == panes().problem()->first_step; }
  [[nodiscard]] bool offers_undo() const;
  [[nodiscard]] std::optional<UndoRecord> record_of(const std::vector<Region>* reach) const;
  void record(const std::vector<Region>* reach);
  void return_to(const UndoRecord& record, bool lockstep);
  bool travel(std::deque<UndoRecord>& from, std::deque<UndoRecord>& to, bool lockstep);

  std::reference_wrapper<PaneSet> panes_;
  std::vector<Edit> starting_edits_;
  bool edited_midway_ = false;

  UndoStack records_;
  std::int64_t action_ = 0;  // counts the user's actions; each may have several records
  std::int64_t last_edit_action_ = 0;
  bool steps_recorded_ = false;

  EditNumbers edits_;
  std::int64_t edits_made_ = 0;
  std::int64_t saved_edit_ = 0;
};

}  // namespace warpscope
