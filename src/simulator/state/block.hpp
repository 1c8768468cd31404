#pragma once

#include <array>
#include <string>
#include <vector>

#include "simulator/memory/race_cells.hpp"
#include "simulator/state/pending_accesses.hpp"
#include "simulator/state/warp.hpp"

namespace warpscope::simulator {

struct SharedMemory {
  // A read cannot race until something is written before the next barrier, which in most kernels is never. So reads
  // wait in a list, and enter the cells only then.
  struct DeferredRead {
    Row offsets;
    LaneMask lanes;
    std::uint32_t bytes;
    Record record;
  };

  Scratchpad bytes;
  RaceCells cells;
  std::vector<DeferredRead> deferred_reads;
};

struct Barrier {
  int arrived_warps = 0;
  int expected_warps = 0;  // 0 for all that are alive
};

// A place in a loop that does not end.
struct LoopPlace {
  int depth = 0;
  int span = -1;  // how many operations the jump goes back
  int line = 0;
  int thread = 0;
};

// A block of threads in flight. The object is used again for later blocks.
struct Block {
  static constexpr std::size_t barrier_count = 16;

  std::int64_t number = 0;  // among those that are simulated
  std::int64_t index = 0;   // in the grid
  std::array<std::uint32_t, 3> coordinates{};

  bool started = false;
  std::vector<Warp> warps;
  int live_warps = 0;
  int next_warp = 0;
  std::array<Barrier, barrier_count> barriers;
  SharedMemory shared;
  PendingAccesses pending;
  Origins origins;

  std::int64_t operations = 0;  // that its warps have run
  std::int64_t clock_reads = 0;
  Time time = 0;
  bool has_fenced = false;

  // The outcome of its latest turn.
  bool wants_turn_alone = false;
  bool is_spinning = false;
  bool changed_a_flag = false;
  Ending ending = Ending::finished;
  std::optional<Refusal> refusal;
  std::string output;
  std::string errors;
  LoopPlace widest_loop;

  Recording* recording = nullptr;
};

}  // namespace warpscope::simulator
