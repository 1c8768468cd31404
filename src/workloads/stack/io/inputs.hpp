#pragma once

#include <stop_token>
#include <string_view>

#include "workloads/stack/io/frame_reader.hpp"

namespace warpscope::stack {

struct ReadOptions {
  Grouping grouping = Grouping::automatic;
  bool includes_masters = false;  // Stack's own results are frames, even among frames of an earlier generation
};

// Reads files and folders, and joins their frames into one array. `names` has one path on each line. Throws BadInput,
// naming the file at fault.
Cube read_inputs(std::string_view names, const std::stop_token& stop, const ReadOptions& options = {});

}  // namespace warpscope::stack
