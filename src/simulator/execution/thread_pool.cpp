#include "simulator/execution/thread_pool.hpp"

#include <immintrin.h>
#include <sched.h>

#include <cfenv>
#include <csignal>
#include <utility>

namespace warpscope::simulator {
namespace {

// Waking a sleeping thread takes longer than most waits here, so this spins for a moment first.
void await_change(const std::atomic<std::int64_t>& counter, std::int64_t old) {
  constexpr int spins = 2000;
  for (int spin = 0; spin < spins && counter == old; ++spin) _mm_pause();
  counter.wait(old);
}

}  // namespace

int usable_processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

ThreadPool::~ThreadPool() {
  stopping_ = true;
  ++end_;
  end_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::start_threads() {
  // The program's signals are for its own threads. New threads inherit the mask.
  sigset_t all;
  sigset_t earlier;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &earlier);
  for (int thread = 1; thread < size_; ++thread) threads_.emplace_back([this, thread] { serve(thread); });
  pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
}

void ThreadPool::serve(int thread) {
  std::fesetenv(FE_DFL_ENV);
  for (std::int64_t seen = 0;; await_change(end_, seen)) {
    seen = end_;
    if (stopping_) return;
    do_tasks(thread);
  }
}

void ThreadPool::do_tasks(int thread) {
  for (std::int64_t task = taken_; task < end_ && !stopping_;) {
    if (!taken_.compare_exchange_weak(task, task + 1)) continue;
    try {
      (*task_)(static_cast<int>(task - first_), thread);
    } catch (...) {
      const std::scoped_lock lock(failure_mutex_);
      failure_ = std::current_exception();
    }
    if (++done_ == end_) done_.notify_one();
    task = taken_;
  }
}

void ThreadPool::run(int count, const Task& task) {
  if (count == 1 || size_ == 1) {
    for (int index = 0; index < count; ++index) task(index, 0);
    return;
  }
  if (threads_.empty()) start_threads();
  task_ = &task;
  first_ = end_;
  end_ += count;
  end_.notify_all();
  do_tasks(0);
  for (std::int64_t done = done_; done != end_; done = done_) await_change(done_, done);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

}  // namespace warpscope::simulator
