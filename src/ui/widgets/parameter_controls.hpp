#pragma once

#include <imgui.h>

#include <map>
#include <optional>
#include <string>

#include "core/parameter.hpp"

namespace warpscope::ui {

// Draws the control that suits a parameter, and remembers what is being typed or dragged in it. A parameter with
// choices gets a drop-down list. A real number gets a slider, and so does a whole number that is live or has a short
// range. Anything else gets a text field.
//
//   if (const auto text = workspace.controls.draw(gain, look.at("gain"), true)) look.set("gain", gain.parse(*text));
class ParameterControls {
 public:
  // Draws one labelled row that shows `value`. When the user has chosen a new value, it returns that as unchecked text,
  // for Parameter::parse. If `eager` is true, a slider returns each value that it passes while it is dragged. Otherwise
  // it returns only the value at which it is released.
  std::optional<std::string> draw(const Parameter& parameter, const Value& value, bool eager);

 private:
  std::optional<std::string> slider(const Parameter& parameter, const Value& value, bool eager);
  std::optional<std::string> text_field(const Parameter& parameter, const Value& value);

  std::map<ImGuiID, Value> drafts_;  // the unfinished value of each control that is in use
};

}  // namespace warpscope::ui
