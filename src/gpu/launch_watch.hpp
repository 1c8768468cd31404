#pragma once

#include <array>
#include <cstdint>
#include <functional>

struct CUstream_st;

namespace warpscope::gpu {

struct LaunchShape {
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  std::int64_t shared_bytes = 0;  // dynamic

  [[nodiscard]] std::int64_t blocks() const { return std::int64_t{grid[0]} * grid[1] * grid[2]; }
  [[nodiscard]] std::int64_t threads() const { return std::int64_t{block[0]} * block[1] * block[2]; }
};

// A launch, a copy or a fill that goes into a stream.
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

// While it lives, it sees each operation that this thread enqueues, Thrust's own included. The linker routes the CUDA
// runtime's calls through launch_watch.cpp, so an implementation needs no code for this.
class LaunchWatch {
 public:
  using Callback = std::function<void(const Operation&)>;

  // The callbacks must not enqueue operations.
  explicit LaunchWatch(Callback before, Callback after = {});
  // Keeps the shape of the latest kernel launch there.
  explicit LaunchWatch(LaunchShape& latest);
  LaunchWatch(const LaunchWatch&) = delete;
  LaunchWatch& operator=(const LaunchWatch&) = delete;
  ~LaunchWatch();

  static void tell_before(const Operation& operation);
  static void tell_after(const Operation& operation);

 private:
  Callback before_;
  Callback after_;
  const LaunchWatch* outer_;
};

}  // namespace warpscope::gpu
