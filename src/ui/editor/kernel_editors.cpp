#include "ui/editor/kernel_editors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "ui/workspace/workspace.hpp"
#include "user_code/contract/saved_kernel.hpp"

namespace warpscope::ui {

KernelEditors::KernelEditors(Workspace& workspace, const user_code::Contract& contract)
    : workspace_(workspace), current_(&editors_.emplace_back(workspace, contract, user_code::implementation_name)) {}

void KernelEditors::update() {
  workspace_.added_implementations.clear();
  for (EditorState& editor : editors_) {
    editor.update();
    if (editor.has_text()) workspace_.added_implementations.push_back(&editor.implementation());
  }
  if (!workspace_.loaded()) return;
  const Implementation* chosen = workspace_.snapshot().panes[workspace_.chosen_pane].candidate.implementation;
  for (EditorState& editor : editors_) {
    if (&editor.implementation() == chosen) current_ = &editor;
  }
}

bool KernelEditors::busy() const { return std::ranges::any_of(editors_, &EditorState::busy); }

void KernelEditors::keep_drafts_at_exit() {
  for (EditorState& editor : editors_) editor.keep_draft_at_exit();
}

void KernelEditors::take_from(Scene& scene) {
  auto next = editors_.begin();
  for (const Candidate& pane : scene.panes) {
    if (pane.implementation != &user_code::saved_kernel()) continue;
    if (next == editors_.end()) {
      next = editors_.emplace(next, workspace_, current_->contract(),
                              fmt::format("{}-{}", user_code::implementation_name, editors_.size() + 1));
    }
    const Values kernel = pane.knobs;
    if (!next->take_from(kernel.with_defaults(user_code::saved_kernel().knobs))) return;
    if (next == editors_.begin()) current_ = &*next;
    for (Candidate& each : scene.panes) {
      if (each.implementation == &user_code::saved_kernel() && each.knobs == kernel) each = {&next->implementation()};
    }
    ++next;
  }
}

std::function<void(Scene&)> KernelEditors::scene_writer() const {
  std::map<const Implementation*, Values> kernels;
  for (const EditorState& editor : editors_) kernels[&editor.implementation()] = editor.as_knobs();
  return [kernels](Scene& scene) {
    for (Candidate& pane : scene.panes) {
      if (const auto kernel = kernels.find(pane.implementation); kernel != kernels.end())
        pane = {&user_code::saved_kernel(), kernel->second};
    }
  };
}

}  // namespace warpscope::ui
