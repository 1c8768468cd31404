#pragma once

#include <map>
#include <string>
#include <vector>

#include "simulator/model/kernel_facts.hpp"
#include "simulator/program/linked_module.hpp"
#include "simulator/program/operation.hpp"

namespace warpscope::simulator {

struct SharedVariable {
  std::string name;
  std::uint32_t offset = 0;  // in the block's shared memory. Each starts in bank 0
  std::uint32_t bytes = 0;
  bool is_dynamic = false;  // its size comes with the launch, and it lies last
};

// A kernel and all the functions that it may call, ready to run.
struct Kernel {
  KernelFacts facts;
  int entry = 0;
  std::map<int, Routine> routines;  // by their functions' indices in the module
  std::vector<Row> constants;
  // The lines of the user's files. The first entry has none: it stands for code that is a library's throughout.
  std::vector<Place> lines;
  std::vector<SharedVariable> shared;  // by slot
  std::uint32_t static_shared_end = 0;
  bool may_signal_host = false;  // it has what it takes to set a flag that the host polls
};

Kernel build_kernel(const LinkedModule& linked, int function);

}  // namespace warpscope::simulator
