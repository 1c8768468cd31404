#pragma once

#include "simulator/execution/thread_pool.hpp"
#include "simulator/state/turn.hpp"

namespace warpscope::simulator {

// The host's threads, and what they keep from one launch to the next.
struct Workers {
  explicit Workers(int threads) : pool(threads), each(threads) {}

  ThreadPool pool;
  std::vector<Worker> each;
};

// Runs a launch in rounds, each of three phases:
//
// 1. The blocks in flight take a turn side by side. Global memory does not change meanwhile: their stores wait.
// 2. The stores are made and the accesses checked, in the order of the blocks. Threads share this by pages.
// 3. The blocks that stopped at an atomic or a flag take a turn alone, in order.
//
// How many blocks are in flight depends only on the launch, so the number of threads changes no result.
LaunchResult run_grid(const Kernel& kernel, const Launch& launch, AddressSpace& memory, WorkLog& works,
                      Workers& workers);

}  // namespace warpscope::simulator
