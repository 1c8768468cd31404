#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warpscope::simulator {

// The card that the simulator stands for has compute capability 7.5 and this many multiprocessors.
constexpr int multiprocessors = 40;

struct KernelFacts {
  struct Parameter {
    std::int64_t offset = 0;
    std::int64_t bytes = 0;
  };

  std::string name;  // readable
  std::vector<Parameter> parameters;
  std::int64_t argument_bytes = 0;
  std::int64_t static_shared_bytes = 0;
  std::int64_t local_bytes = 0;
  std::optional<std::int64_t> max_threads;  // from __launch_bounds__
  std::optional<std::array<int, 3>> required_threads;
  // It calls malloc, free or through a pointer. Such pointers differ between a card and the simulator.
  bool makes_own_pointers = false;
};

}  // namespace warpscope::simulator
