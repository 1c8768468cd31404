#pragma once

#include "workloads/stack/io/arrangement.hpp"

namespace warpscope::stack {

struct SharedMetadata {
  Metadata metadata;
  std::vector<bool> flipped;  // for each file, whether its rows must be reversed to match the others'
};

// Finds what holds for all the frames, and adds notes and warnings to `origin` about what does not. Throws BadInput if
// their Bayer patterns differ.
SharedMetadata share_metadata(const std::vector<SurveyedFile>& files, const Arrangement& arrangement, Origin& origin);

}  // namespace warpscope::stack
