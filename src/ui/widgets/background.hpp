#pragma once

#include <chrono>
#include <future>
#include <thread>
#include <utility>

namespace warpscope::ui {

// Runs `work` on a detached thread, and returns the future of its result. Use it for work that touches files, which may
// never end on a mount that hangs: unlike the future of std::async, this one can be dropped without waiting. The work
// may outlive its caller, so it must capture everything by value.
//
//   listing_ = in_background([folder] { return list(folder); });  // once
//   if (has_arrived(listing_)) show(listing_.get());              // in each frame
template <class Work>
auto in_background(Work work) {
  std::packaged_task<decltype(work())()> task(std::move(work));
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  return result;
}

// Whether `result` is ready; false for an empty future. It waits up to 2 ms, so that quick work shows in the same
// frame.
template <class Result>
bool has_arrived(const std::future<Result>& result) {
  return result.valid() && result.wait_for(std::chrono::milliseconds(2)) == std::future_status::ready;
}

}  // namespace warpscope::ui
