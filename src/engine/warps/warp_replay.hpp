#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/decomposition.hpp"
#include "gpu/counts.hpp"
#include "simulator/model/launch.hpp"

namespace warpscope {

// Which warp of a pane to replay.
struct WarpChoice {
  Point item;                        // the warp is the one that computes it,
  int warps_on = 0;                  // or so many after that one in its block
  std::string kernel;                // the kernel's label; empty for the one with the most instructions
  std::optional<std::int64_t> step;  // for a one-shot workload, which of the steps; empty for the latest

  friend bool operator==(const WarpChoice&, const WarpChoice&) = default;
};

// What one warp did in one launch.
struct WarpReplay {
  std::vector<std::string> kernels;  // a label for each kernel of the step
  std::size_t kernel = 0;            // the one that was replayed
  std::int64_t step = 0;             // the step that the launch starts from
  simulator::Extent grid;
  simulator::Extent block;
  std::int64_t block_index = 0;
  int warp = 0;

  // The warp's loads, stores, atomics and barriers, in order. A step's `line` is an index into `lines`.
  std::vector<simulator::Step> steps;
  bool cut = false;                            // the warp did more
  std::vector<simulator::Step> others;         // the other warps' barriers, and their stores to shared memory
  std::vector<simulator::LineCounters> lines;  // of the whole block

  std::vector<KernelArray> arrays;
  std::string users_source;           // the text of a user's kernel, whose file is in no workload
  std::string caveat;                 // see Decomposition
  std::int64_t shared_row_bytes = 0;  // 0 if the run does not say
  // These two are known only if the launch is the one that the run's decomposition describes.
  std::optional<Owner> owner;                                         // of the block
  std::array<std::optional<Point>, simulator::warp_size> lane_items;  // an item of each lane

  [[nodiscard]] int warps() const { return static_cast<int>(divide_up(block.count(), simulator::warp_size)); }
  // Any number will do, counting round the block.
  void choose_warp(std::int64_t number) { warp = static_cast<int>((number % warps() + warps()) % warps()); }
  // Takes `steps`, `others`, `cut` and `lines` from a launch that recorded the block.
  void take_steps(simulator::LaunchResult recorded);
  // Null for an address in none of the arrays.
  [[nodiscard]] const KernelArray* array_at(simulator::Address address) const;
  // The array that an access's first active lane touches. Null for a barrier, and for memory outside `arrays`.
  [[nodiscard]] const KernelArray* array_of(const simulator::Step& access) const;
};

// What the Warps view shows of one pane. It may have counts and no replay.
struct WarpStatus {
  std::shared_ptr<const gpu::Counts> counts;
  std::shared_ptr<const WarpReplay> replay;
  std::string lack;  // why something is missing, as the end of a sentence
};

}  // namespace warpscope
