#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/model/workload.hpp"
#include "engine/scene/saved_state.hpp"

namespace warpscope {

constexpr std::size_t most_panes = 4;

// A saved window: the problem, the panes, the camera and any edited state. A value that is absent takes its default.
struct Scene {
  const Workload* workload = nullptr;
  Values settings;
  std::vector<Candidate> panes;  // if empty, the workload opens in its usual panes
  Values window;                 // values for window_parameters()
  Values look;                   // values for Workload::Description::look
  SavedState start;              // the state at the first step; empty unless it was edited
  SavedState state;              // the present state; empty if running from the start reproduces it

  // These two come from the workload's SceneInput, and are empty if the scene does not need them.
  std::string input_digest;
  Values stand_in;

  std::string notice;      // what to tell the user once the scene is open; it is not saved
  bool simulates = false;  // its GPU panes run in the simulator at any size, since the user named them; it is not saved
};

// The window's settings that a scene saves: the camera, the pace, the step and the way that panes are compared.
const std::vector<Parameter>& window_parameters();

// Splits "NAME=VALUE" into its two parts. `kind`, such as "knob", is what an error message calls the setting.
std::pair<std::string_view, std::string_view> split_setting(std::string_view setting, std::string_view kind);
// Parses "NAME=VALUE" for one of `parameters`, and stores it in `values`. Throws BadInput.
void parse_setting(std::string_view setting, std::span<const Parameter> parameters, std::string_view kind,
                   Values& values);
// The same, with the name and the value's text already split.
void parse_setting(std::string_view name, std::string_view text, std::span<const Parameter> parameters,
                   std::string_view kind, Values& values);

// The files that a parameter's text names: one, unless the parameter takes several.
std::vector<std::string> paths_in(const Parameter& parameter, std::string_view text);

// Returns the settings with `rename` applied to the path of each input file that they name.
Values rename_files(const Workload& workload, Values settings,
                    const std::function<std::filesystem::path(const std::filesystem::path&)>& rename);

}  // namespace warpscope
