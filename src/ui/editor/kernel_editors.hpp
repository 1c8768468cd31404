#pragma once

#include <functional>
#include <list>

#include "ui/editor/editor_state.hpp"

namespace warpscope::ui {

// The editors of one tab, each with one of the user's kernels. A tab starts with one, and a scene that holds several
// kernels adds more. None is ever removed, since a pane may still refer to its implementation.
class KernelEditors {
 public:
  KernelEditors(Workspace& workspace, const user_code::Contract& contract);

  // The editor that the Source tab shows: that of the last chosen pane that had a user's kernel.
  [[nodiscard]] EditorState& current() const { return *current_; }

  // Call it once a frame, after Workspace::refresh().
  void update();

  // Whether frames must keep coming though there is no input.
  [[nodiscard]] bool busy() const;

  // Keeps any unsaved text as drafts, as the program ends.
  void keep_drafts_at_exit();

  // Moves each of a scene's kernels into an editor, without running it, and makes the scene's panes for that kernel use
  // the editor's implementation.
  void take_from(Scene& scene);

  // The reverse: a function that puts the editors' present texts into a scene's panes. Any thread may call it.
  [[nodiscard]] std::function<void(Scene&)> scene_writer() const;

 private:
  Workspace& workspace_;
  std::list<EditorState> editors_;
  EditorState* current_;
};

}  // namespace warpscope::ui
