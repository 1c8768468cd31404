#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace warpscope::simulator {

// Runs short loops in parallel, thousands of times a second. TBB would do, but the simulator goes into users' programs,
// which may bring their own.
class ThreadPool {
 public:
  using Task = std::function<void(int index, int thread)>;

  // The count includes the calling thread, which is number 0. The others start when they are first needed.
  explicit ThreadPool(int threads) : size_(threads) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] int size() const { return size_; }

  // Calls `task` for each index below `count`, and waits. It rethrows one of their exceptions.
  void run(int count, const Task& task);

 private:
  void start_threads();
  void serve(int thread);
  void do_tasks(int thread);

  int size_;
  std::vector<std::thread> threads_;
  std::atomic<bool> stopping_ = false;

  // Tasks are numbered on from one run to the next, so a thread that wakes late cannot take one twice.
  const Task* task_ = nullptr;
  std::int64_t first_ = 0;
  alignas(128) std::atomic<std::int64_t> end_ = 0;
  alignas(128) std::atomic<std::int64_t> taken_ = 0;
  alignas(128) std::atomic<std::int64_t> done_ = 0;

  std::mutex failure_mutex_;
  std::exception_ptr failure_;
};

// The number of processors that this process may use.
int usable_processors();

}  // namespace warpscope::simulator
