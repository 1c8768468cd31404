#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ptx/type.hpp"
#include "simulator/model/counters.hpp"
#include "simulator/model/finding.hpp"
#include "simulator/model/lanes.hpp"

namespace warpscope::simulator {

using Address = std::uint64_t;

struct Extent {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  [[nodiscard]] std::int64_t count() const { return std::int64_t{x} * y * z; }
  // The coordinates of an element. x varies fastest.
  [[nodiscard]] std::array<std::uint32_t, 3> coordinates(std::int64_t index) const {
    return {static_cast<std::uint32_t>(index % x), static_cast<std::uint32_t>(index / x % y),
            static_cast<std::uint32_t>(index / x / y)};
  }
  bool operator==(const Extent&) const = default;
};

// A launch, a copy or a fill, and its place in the order of the streams.
struct Work {
  std::string name;  // "cudaMemcpyAsync", or a kernel's
  HostCall call = no_call;
  int stream = 0;  // small numbers from 0 up, which are never used again
  // A vector clock: for each stream, how many of its works are ordered before this one. Missing entries are 0. Its own
  // stream's entry is thus its position there.
  std::vector<std::int64_t> after;
};

struct BlockRange {
  std::int64_t first = 0;
  std::int64_t count = 1;
};

// One lane's access of global or constant memory. An atomic both reads and writes.
struct LaneAccess {
  Address address = 0;
  int bytes = 0;
  std::int64_t block = 0;
  int thread = 0;
  bool reads = false;
  bool writes = false;
};

struct Launch {
  Work work;
  Extent grid;
  Extent block;
  std::int64_t dynamic_shared_bytes = 0;
  std::vector<std::byte> arguments;  // laid out as KernelFacts::parameters says

  // If it is set, and the first block shows that the whole grid would take more warp instructions than this, only a
  // spread of blocks runs. The last is among them.
  std::optional<std::int64_t> budget;
  // If it is set, only these blocks run. It does not go with a budget.
  std::optional<BlockRange> only_blocks;
  // The launch ends with a time-limit finding if it is still running then.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  // Called many times a second, on the launching thread.
  std::function<void(std::int64_t blocks_done, std::int64_t blocks)> on_progress;
  std::optional<std::int64_t> recorded_block;
  // If it is set, the block's other warps leave only their barriers and their stores to shared memory in the recording.
  std::optional<int> recorded_warp;
  bool measures_footprints = false;
  // If it is set, it gets each access in the order in which they act, and global memory is not checked for races.
  // Several threads may call it at once, but never for the same page of 4,096 bytes.
  std::function<void(const LaneAccess&)> on_access;
  // For sampling a kernel whose warps draw their work from a queue: what an atomic adds to the counter at `queue_head`
  // is multiplied by `queue_stride`, so that they draw only one part in so many. One block could draw it all, so a
  // recording is cut at the recorded warp's second draw, and the launch ends there as at a time limit.
  Address queue_head = 0;
  std::uint64_t queue_stride = 1;
};

// One load, store, atomic or barrier of one warp.
struct Step {
  enum class Kind : std::uint8_t { load, store, atomic, barrier };

  Kind kind = Kind::load;
  ptx::Space space = ptx::Space::global;
  int warp = 0;
  int line = 0;  // in LaunchResult::lines
  LaneMask lanes = 0;
  int bytes = 0;                                  // for each lane
  int cost = 0;                                   // sectors in global memory, and wavefronts in shared
  std::array<Address, warp_size> addresses{};     // in shared memory, offsets within the block's
  std::array<std::uint64_t, warp_size> values{};  // the first eight bytes that each lane read or wrote
  std::int64_t operation = 0;                     // how many the block had run
  std::int64_t time = 0;                          // the block's logical clock, which ticks at each barrier
};

struct Recording {
  static constexpr std::size_t most_steps = 100'000;

  std::vector<Step> steps;  // in the order in which they ran
  bool cut = false;         // the block took more
};

// The distinct sectors of one region that a launch touched, in bytes.
struct RegionFootprint {
  std::int64_t region_bytes = 0;
  std::int64_t loaded = 0;
  std::int64_t stored = 0;
};

// How a launch ended. A card would leave a sticky error for the three faults.
enum class Ending { finished, illegal_address, misaligned_address, failed_assert, trap, time_limit, refused };

struct LaunchResult {
  Ending ending = Ending::finished;
  std::vector<Finding> findings;
  std::optional<Refusal> refusal;
  std::string output;  // what printf wrote
  std::string errors;  // what a failed assert writes on stderr
  std::int64_t simulated_blocks = 0;
  std::int64_t abandoned_blocks = 0;  // they waited for blocks that were not simulated
  Counters counters;
  std::vector<LineCounters> lines;  // those that ran, in the order of the source
  Recording recording;
  std::vector<RegionFootprint> footprints;

  // Whether a thread used an address that it should not have. A small overrun does not end the launch, as on a card.
  [[nodiscard]] bool has_wild_access() const;
  // Whether the same launch could make a card fault or hang.
  [[nodiscard]] bool is_unsafe() const;
};

}  // namespace warpscope::simulator
