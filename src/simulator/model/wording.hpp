#pragma once

#include <cstdint>
#include <string>

#include "simulator/model/launch.hpp"

// Phrases that findings share.
namespace warpscope::simulator {

// "thread 3 of block 0", or "thread (3, 1) of block (0, 2)".
std::string thread_name(Extent grid, Extent block, std::int64_t block_index, int thread);

// "1 byte", "4,000 bytes".
std::string counted(std::int64_t count, const std::string& noun);

std::string capitalised(std::string text);

}  // namespace warpscope::simulator
