#include "ui/editor/kernel_editors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "ui/workspace/workspace.hpp"

namespace warpscope::ui {

KernelEditors::KernelEditors(Workspace& workspace, const user_code::Contract& contract)
    : workspace_(workspace), current_(&editors_.emplace_back(workspace, contract)) {}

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

void KernelEditors::leave() {
  for (EditorState& editor : editors_) editor.leave();
}

void KernelEditors::take_from(Scene& scene) {
  auto next = editors_.begin();
  for (const Candidate& pane : scene.panes) {
    if (pane.implementation != &absent_guest()) continue;
    if (next == editors_.end()) next = editors_.emplace(next, workspace_, current_->contract());
    const Values kernel = pane.knobs;
    if (!next->take_from(kernel.with_defaults(absent_guest().knobs))) return;
    if (next == editors_.begin()) current_ = &*next;
    for (Candidate& each : scene.panes) {
      if (each.implementation == &absent_guest() && each.knobs == kernel) each = {&next->implementation()};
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
        pane = {&absent_guest(), kernel->second};
    }
  };
}

}  // namespace warpscope::ui
