#pragma once

#include <string_view>
#include <vector>

namespace warpscope::simulator::runtime {

struct PtxEntry {
  int architecture = 0;        // 75 for compute_75
  bool is_compressed = false;  // by Zstandard, as nvcc does unless it is told not to
  std::string_view bytes;
};

// The PTX in a fat binary, given what nvcc's generated code passes to __cudaRegisterFatBinary.
std::vector<PtxEntry> ptx_entries(const void* wrapper);

}  // namespace warpscope::simulator::runtime
