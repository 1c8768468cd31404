#pragma once

#include <filesystem>
#include <string>

// What the program keeps for the user between runs.
namespace warpscope::ui {

// The user's, by the XDG rules. Empty if the user has no home.
std::filesystem::path state_folder();

// For work that the user has not saved. With no home, it is in the temporary folder.
std::filesystem::path drafts_folder();

// There, "WORKLOAD-DATE-PROCESS" and the ending. The folder may not exist yet.
std::filesystem::path new_draft(const std::string& workload, const std::string& ending);

}  // namespace warpscope::ui
