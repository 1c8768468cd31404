#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "simulator/memory/ordering.hpp"
#include "simulator/state/undefined_bits.hpp"

namespace warpscope::simulator {

// The registers and local memory of the lanes that made one call together.
struct Frame {
  const Routine* routine = nullptr;
  Frame* caller = nullptr;
  int return_to = 0;    // in the caller's routine
  int depth = 0;        // 0 for the kernel
  int caller_line = 0;  // stands for the lines of a library's function
  LaneMask lanes = 0;   // that have not yet left it
  std::vector<Row> rows;
  UndefinedBits undefined;
  Scratchpad local;  // lane after lane

  [[nodiscard]] int line_of(const Operation& operation) const {
    return operation.line != 0 ? operation.line : caller_line;
  }
};

// Frames that are free. The one last used is taken first, since it is still in the cache.
class FramePool {
 public:
  std::unique_ptr<Frame> take(const Routine& routine, LaneMask lanes, Origins& origins);
  void give_back(std::unique_ptr<Frame> frame) {
    if (free_.size() < most_frames) free_.push_back(std::move(frame));
  }

 private:
  // A block may start on one thread and end on another, whose pool would otherwise grow with every launch.
  static constexpr std::size_t most_frames = 256;

  std::vector<std::unique_ptr<Frame>> free_;
};

// Lanes that are at the same place, and run together.
struct Path {
  enum class State : std::uint8_t { ready, yielded, at_warp_sync, at_barrier };

  Frame* frame = nullptr;
  int counter = 0;  // the program counter
  LaneMask lanes = 0;
  State state = State::ready;

  [[nodiscard]] const Operation& operation() const { return frame->routine->operations[counter]; }
};

// Notices a loop that waits for another thread, so that it can give way.
struct SpinDetector {
  void saw(std::uint64_t address, std::uint64_t value);  // in a poll
  void paused() { polled_ = true; }                      // a fence, a sleep or a look at the clock
  // Called at each jump backwards.
  [[nodiscard]] bool should_yield() { return polled_ && end_iteration(); }

 private:
  bool end_iteration();

  bool polled_ = false;
  std::uint64_t seen_ = 0;  // a hash of this iteration's polls
  std::uint64_t seen_before_ = 0;
  std::uint32_t iterations_ = 0;
};

struct Warp {
  int index = 0;
  bool started = false;
  LaneMask alive = 0;
  std::vector<Path> paths;  // apart from the one that is running
  std::vector<std::unique_ptr<Frame>> frames;
  std::optional<std::uint32_t> arrived_at;  // the barrier at which all its lanes wait
  SpinDetector spin;

  Viewpoint viewpoint;
  Releases::Release fenced;  // what its latest fence covers
  bool has_unpublished_fence = false;

  void add(Path path) {
    if (path.lanes != 0) paths.push_back(path);
  }
  [[nodiscard]] bool has(Path::State state) const {
    return std::ranges::find(paths, state, &Path::state) != paths.end();
  }
  // Removes the ready lanes that are furthest behind.
  std::optional<Path> take_next();
  // The program counter at which the running path must let others catch up or join it.
  [[nodiscard]] int meeting_point(const Path& running) const;
  // Returns whether any had yielded.
  bool wake_yielded();
  // The lanes return from a frame, which is freed if they were its last.
  void leave(Frame& frame, LaneMask lanes, FramePool& pool);
};

}  // namespace warpscope::simulator
