#pragma once

#include <memory>

#include "ui/editor/kernel_editors.hpp"
#include "ui/workspace/workspace.hpp"

namespace warpscope::ui {

// One workload's tab: its workspace, and the editors of the user's kernels. A scene covers both.
class Tab {
 public:
  Tab(const Workload& workload, WorkloadUiMaker make_ui, const gpu::Probe& probe, render::DisplayPath path);

  [[nodiscard]] Workspace& workspace() { return workspace_; }

  // Null if the workload takes no kernel of the user's.
  [[nodiscard]] EditorState* editor() const { return editors_ ? &editors_->current() : nullptr; }

  // Call it at the start of a frame.
  void refresh();

  // Whether frames must keep coming though there is no input.
  [[nodiscard]] bool busy() const { return workspace_.busy() || (editors_ && editors_->busy()); }

  // Keeps any unsaved kernel text as drafts.
  void keep_drafts();

  // Loads the tab's first scene. A null `problem` stands for the workload's first preset.
  void start(std::shared_ptr<const Problem> problem, Scene scene);

  // The present setup as a scene, with the user's kernels. Like Workspace::scene(), it lacks any edited state.
  [[nodiscard]] Scene scene() const;
  void save_scene(const std::string& path);
  void open_scene(Scene scene);

 private:
  [[nodiscard]] std::function<void(Scene&)> kernel_writer() const;

  std::unique_ptr<KernelEditors> editors_;  // first, since the workspace's engine uses their kernels until it stops
  Workspace workspace_;
};

}  // namespace warpscope::ui
