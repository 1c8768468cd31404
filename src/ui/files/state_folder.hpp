#pragma once

#include <filesystem>
#include <string>

// What the program keeps for the user between runs.
namespace warpscope::ui {

// $XDG_STATE_HOME, or else ~/.local/state. It is empty if the user has no home.
std::filesystem::path state_folder();

// The folder for work that the user has not saved. If the user has no home, it is under the temporary folder.
std::filesystem::path drafts_folder();

// A path for a new draft in drafts_folder(): "WORKLOAD-DATE-PID" followed by `ending`. The folder may not exist yet.
std::filesystem::path new_draft(const std::string& workload, const std::string& ending);

}  // namespace warpscope::ui
