#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace warpscope {

std::string processor_name();

// The number of threads that parallel work uses. It follows the process's CPU affinity.
int host_threads();

// Calls `body(begin, end)` for pieces of 0..count, in parallel. Pieces are at least about half of `grain` long.
void parallel_ranges(std::int64_t count, std::int64_t grain,
                     const std::function<void(std::int64_t, std::int64_t)>& body);

// Calls `make(i)` for each i of 0..count, in parallel. The functions that it returns are called one at a time, in
// order. Only a few of them are waiting at any moment, so they may own large results.
void parallel_in_order(std::int64_t count, const std::function<std::function<void()>(std::int64_t)>& make);

// Calls both functions, at the same time if a second thread is free, and waits for both.
void in_parallel(const std::function<void()>& first, const std::function<void()>& second);

}  // namespace warpscope
