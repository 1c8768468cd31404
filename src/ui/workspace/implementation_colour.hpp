#pragma once

#include <string_view>

#include "core/colour.hpp"
#include "engine/model/workload.hpp"

namespace warpscope::ui {

// An implementation has one colour in its pane and in every chart, whichever panes are on show. `global`, `shared` and
// the others that all the workloads have keep theirs from tab to tab.
Pixel implementation_colour(const Workload& workload, std::string_view name);

}  // namespace warpscope::ui
