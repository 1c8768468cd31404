#pragma once

#include <string_view>

#include "workloads/stack/model/metadata.hpp"

namespace warpscope::stack {

// Finds the files to read, in order, and notes those that it leaves out. `names` has the path of a file or a folder on
// each line. Throws BadInput if there are none, or if some that look like frames cannot be read.
Origin list_inputs(std::string_view names);

std::vector<std::filesystem::path> paths_in(std::string_view names);

// The first few names, for a message: "a.fits, b.fits, c.fits and 7 more".
std::string name_some(const std::vector<std::filesystem::path>& files);

}  // namespace warpscope::stack
