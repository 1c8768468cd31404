#include "simulator/state/warp.hpp"

#include <limits>
#include <utility>

#include "core/random.hpp"

namespace warpscope::simulator {
namespace {

// A path's place in one of its frames. Inside a call, it is between the call and the operation after.
struct Position {
  const Frame* frame;
  int halves;

  explicit Position(const Path& path) : frame(path.frame), halves(2 * path.counter) {}
  void move_to_caller() {
    halves = 2 * frame->return_to - 1;
    frame = frame->caller;
  }
};

bool is_behind(Position a, Position b) {
  while (a.frame != b.frame) (a.frame->depth >= b.frame->depth ? a : b).move_to_caller();
  return a.halves < b.halves;
}

}  // namespace

std::unique_ptr<Frame> FramePool::take(const Routine& routine, LaneMask lanes, Origins& origins) {
  if (free_.empty()) free_.push_back(std::make_unique<Frame>());
  std::unique_ptr<Frame> frame = std::move(free_.back());
  free_.pop_back();
  frame->routine = &routine;
  frame->caller = nullptr;
  frame->depth = frame->caller_line = 0;
  frame->lanes = lanes;
  if (std::ssize(frame->rows) < routine.rows) frame->rows.resize(routine.rows);
  frame->undefined.reset(routine.rows);
  for (const auto [row, line] : routine.unset_rows) {
    frame->rows[row] = {};
    // The compiler leaves a structure's padding unset in the same way.
    if (line != 0)
      frame->undefined.set(row, lanes, broadcast(all_lanes), broadcast(origins.id_of({line}) | partly_written));
  }
  frame->local.reset(std::size_t{routine.frame_bytes} * warp_size);
  return frame;
}

void SpinDetector::saw(std::uint64_t address, std::uint64_t value) {
  polled_ = true;
  seen_ += scramble(address ^ scramble(value));
}

// A loop that sees nothing new is waiting. One whose polls keep changing may be too, so it gives way now and then.
bool SpinDetector::end_iteration() {
  constexpr std::uint32_t patience = 1024;
  const bool repeated = seen_ != 0 && seen_ == seen_before_;
  polled_ = false;
  if (seen_ != 0) seen_before_ = std::exchange(seen_, 0);
  return repeated || ++iterations_ % patience == 0;
}

std::optional<Path> Warp::take_next() {
  const Path* next = nullptr;
  for (const Path& path : paths) {
    if (path.state == Path::State::ready && (next == nullptr || is_behind(Position(path), Position(*next))))
      next = &path;
  }
  if (next == nullptr) return std::nullopt;
  Path taken = *next;
  std::erase_if(paths, [&taken](const Path& path) {
    const bool joins = path.frame == taken.frame && path.counter == taken.counter && path.state <= Path::State::yielded;
    if (joins) taken.lanes |= path.lanes;
    return joins;
  });
  return taken;
}

int Warp::meeting_point(const Path& running) const {
  int nearest = std::numeric_limits<int>::max();
  for (const Path& path : paths) {
    if (path.state != Path::State::ready) continue;
    Position position(path);
    while (position.frame->depth > running.frame->depth) position.move_to_caller();
    if (position.frame == running.frame) nearest = std::min(nearest, (position.halves + 1) / 2);
  }
  return nearest;
}

bool Warp::wake_yielded() {
  const bool any = has(Path::State::yielded);
  for (Path& path : paths) {
    if (path.state == Path::State::yielded) path.state = Path::State::ready;
  }
  return any;
}

void Warp::leave(Frame& frame, LaneMask lanes, FramePool& pool) {
  frame.lanes &= ~lanes;
  if (frame.lanes != 0) return;
  const auto owner = std::ranges::find(frames, &frame, &std::unique_ptr<Frame>::get);
  pool.give_back(std::move(*owner));
  frames.erase(owner);
}

}  // namespace warpscope::simulator
