#pragma once

#include <cstdint>
#include <functional>

#include "gpu/simulated/launch_shape.hpp"

struct CUstream_st;

namespace warpscope::simulator {
struct LaunchResult;
}

namespace warpscope::gpu {

class RemoteLaunch;

// A kernel launch, a copy or a fill that is enqueued in a stream. `kernel` and `shape` describe a launch. `to`, `from`
// and `bytes` describe a copy, or a fill, whose `from` is null.
struct Operation {
  enum class Kind { kernel, copy, fill };

  Kind kind = Kind::kernel;
  CUstream_st* stream = nullptr;
  const void* kernel = nullptr;
  LaunchShape shape;
  const void* to = nullptr;
  const void* from = nullptr;
  std::int64_t bytes = 0;
  void** arguments = nullptr;                          // of a launch, as for cudaLaunchKernel
  const void* queue_head = nullptr;                    // see DrawsFromQueue
  const simulator::LaunchResult* simulated = nullptr;  // of a launch on the simulated GPU, once it has run
  RemoteLaunch* remote = nullptr;                      // of a launch in another process, which has no `arguments` here
};

// While a LaunchWatch exists, it is told of each operation that its thread enqueues, including those of Thrust. The
// linker routes the CUDA runtime's calls through launch_watch.cpp, so an implementation needs no code for this. Watches
// may be nested, and then all of them are told.
class LaunchWatch {
 public:
  using Callback = std::function<void(const Operation&)>;

  // `before` is called just before an operation is enqueued, and `after` once that has succeeded. Neither may enqueue
  // operations. If `before` throws, the operation is not made.
  explicit LaunchWatch(Callback before, Callback after = {});
  // Stores the shape of each kernel launch in `latest`.
  explicit LaunchWatch(LaunchShape& latest);
  LaunchWatch(const LaunchWatch&) = delete;
  LaunchWatch& operator=(const LaunchWatch&) = delete;
  ~LaunchWatch();

  // Whether this thread has a watch. Another process's launches are slow to tell of, so that is done only then.
  static bool is_watching();
  // The wrappers of the runtime's calls use these two to notify this thread's watches.
  static void tell_before(const Operation& operation);
  static void tell_after(const Operation& operation);

 private:
  Callback before_;
  Callback after_;
  const LaunchWatch* outer_;
};

// While one of these exists, its thread's launches are of a kernel whose warps draw their work from a queue, by adding
// to the counter at `head`. The first block that was replayed would do all the work, so a replay must know.
class DrawsFromQueue {
 public:
  explicit DrawsFromQueue(const void* head);
  DrawsFromQueue(const DrawsFromQueue&) = delete;
  DrawsFromQueue& operator=(const DrawsFromQueue&) = delete;
  ~DrawsFromQueue();
};

}  // namespace warpscope::gpu
