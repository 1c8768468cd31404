#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "workloads/nearest/model/samples.hpp"

namespace warpscope::nearest {

// The samples as they were read or generated.
struct Trajectory {
  Samples samples;
  // Of the array that they came in, without its axis of coordinates: such as shots by readout. The last index runs
  // fastest.
  std::vector<std::int64_t> shape;
  std::vector<std::string> notes;  // tell the user how a file was understood
};

}  // namespace warpscope::nearest
