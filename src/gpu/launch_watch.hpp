#pragma once

#include <array>
#include <cstdint>
#include <functional>

struct CUstream_st;

namespace warpscope::gpu {

// The grid, the block and the dynamic shared memory of a kernel launch.
struct LaunchShape {
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  std::int64_t shared_bytes = 0;  // dynamic

  [[nodiscard]] std::int64_t blocks() const { return std::int64_t{grid[0]} * grid[1] * grid[2]; }
  [[nodiscard]] std::int64_t threads() const { return std::int64_t{block[0]} * block[1] * block[2]; }
};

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
};

// While a LaunchWatch exists, it is told of each operation that its thread enqueues, including those of Thrust. The
// linker routes the CUDA runtime's calls through launch_watch.cpp, so an implementation needs no code for this. Watches
// may be nested, and then all of them are told.
class LaunchWatch {
 public:
  using Callback = std::function<void(const Operation&)>;

  // `before` is called just before an operation is enqueued, and `after` once that has succeeded. Neither may enqueue
  // operations.
  explicit LaunchWatch(Callback before, Callback after = {});
  // Stores the shape of each kernel launch in `latest`.
  explicit LaunchWatch(LaunchShape& latest);
  LaunchWatch(const LaunchWatch&) = delete;
  LaunchWatch& operator=(const LaunchWatch&) = delete;
  ~LaunchWatch();

  // The wrappers of the runtime's calls use these two to notify this thread's watches.
  static void tell_before(const Operation& operation);
  static void tell_after(const Operation& operation);

 private:
  Callback before_;
  Callback after_;
  const LaunchWatch* outer_;
};

}  // namespace warpscope::gpu
