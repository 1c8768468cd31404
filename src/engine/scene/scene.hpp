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

// What is on the screen. What is absent from its values takes its default.
struct Scene {
  const Workload* workload = nullptr;
  Values settings;
  std::vector<Candidate> panes;  // empty for the usual ones
  Values window;                 // of window_parameters()
  Values look;                   // of the workload's look
  SavedState start;              // empty unless the first step was edited
  SavedState state;              // empty if running from the start gives it
};

// The camera, the pace, the step and the way that panes are compared.
const std::vector<Parameter>& window_parameters();

// The two parts of "NAME=VALUE". `kind` names the list in an error.
std::pair<std::string_view, std::string_view> split_setting(std::string_view setting, std::string_view kind);
// Reads one into `values`.
void parse_setting(std::string_view setting, std::span<const Parameter> parameters, std::string_view kind,
                   Values& values);
// The same, from its two parts.
void parse_setting(std::string_view name, std::string_view text, std::span<const Parameter> parameters,
                   std::string_view kind, Values& values);

// The files that a parameter's text names: one, unless the parameter takes several.
std::vector<std::string> paths_in(const Parameter& parameter, std::string_view text);

// Changes the name of each file that the settings read.
Values rename_files(const Workload& workload, Values settings,
                    const std::function<std::filesystem::path(const std::filesystem::path&)>& rename);

}  // namespace warpscope
