#pragma once

#include <imgui.h>

#include <map>
#include <optional>
#include <string>

#include "core/parameter.hpp"

namespace warpscope::ui {

// Draws the control that suits a parameter, and remembers what is being typed or dragged in it.
class ParameterControls {
 public:
  // Returns the text of a new value, for Parameter::parse, once the user has settled on one. With `eager`, a slider
  // gives each value that it passes.
  std::optional<std::string> draw(const Parameter& parameter, const Value& value, bool eager);

 private:
  std::optional<std::string> slider(const Parameter& parameter, const Value& value, bool eager);
  std::optional<std::string> text_field(const Parameter& parameter, const Value& value);

  std::map<ImGuiID, Value> drafts_;
};

}  // namespace warpscope::ui
