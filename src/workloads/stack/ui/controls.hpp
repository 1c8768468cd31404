#pragma once

#include <string>

#include "ui/workspace/workspace.hpp"
#include "workloads/stack/paint/look.hpp"

namespace warpscope::stack {

inline const StackProblem& problem_of(const ui::Workspace& workspace) {
  return as_stack(*workspace.snapshot().problem);
}
inline Look look_of(const ui::Workspace& workspace) { return make_look(workspace.view, problem_of(workspace)); }

inline std::string look_text(const ui::Workspace& workspace, const char* name) {
  return workspace.view.look.with_defaults(look_parameters()).text(name);
}

// Formats a value of the stack in a few digits. It has no unit, since the files do not give one.
std::string format_value(double value);

// Draws the controls for what the pictures show, and the slider for the operation's number.
void draw_controls(ui::Workspace& workspace);

}  // namespace warpscope::stack
