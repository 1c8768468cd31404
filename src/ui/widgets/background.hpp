#pragma once

#include <chrono>
#include <future>
#include <thread>
#include <utility>

namespace warpscope::ui {

// For work that touches files, and so may never end on a mount that hangs. Unlike std::async's, this future can be
// dropped without waiting. The work must own all that it uses.
template <class Work>
auto in_background(Work work) {
  std::packaged_task<decltype(work())()> task(std::move(work));
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  return result;
}

// It waits a moment, so that quick work shows in the same frame.
template <class Result>
bool has_arrived(const std::future<Result>& result) {
  return result.valid() && result.wait_for(std::chrono::milliseconds(2)) == std::future_status::ready;
}

}  // namespace warpscope::ui
