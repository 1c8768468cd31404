#include "core/host.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <fstream>

#include "core/text.hpp"

namespace warpscope {
namespace {

// What follows the colon on the first line of a /proc file that starts with `key`.
std::string proc_entry(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
  }
  return {};
}

}  // namespace

std::string processor_name() { return proc_entry("/proc/cpuinfo", "model name"); }

int host_threads() { return tbb::this_task_arena::max_concurrency(); }

void parallel_ranges(std::int64_t count, std::int64_t grain,
                     const std::function<void(std::int64_t, std::int64_t)>& body) {
  if (count <= grain) {
    body(0, count);
    return;
  }
  using Range = tbb::blocked_range<std::int64_t>;
  tbb::parallel_for(Range(0, count, std::max<std::int64_t>(grain, 1)),
                    [&](const Range& range) { body(range.begin(), range.end()); });
}

void parallel_in_order(std::int64_t count, const std::function<std::function<void()>(std::int64_t)>& make) {
  using Finish = std::function<void()>;
  if (count == 1) {
    make(0)();
    return;
  }
  std::int64_t next = 0;
  const auto deal = [&](tbb::flow_control& flow) {
    if (next == count) flow.stop();
    return next++;
  };
  tbb::parallel_pipeline(
      2 * static_cast<std::size_t>(host_threads()),
      tbb::make_filter<void, std::int64_t>(tbb::filter_mode::serial_in_order, deal) &
          tbb::make_filter<std::int64_t, Finish>(tbb::filter_mode::parallel, make) &
          tbb::make_filter<Finish, void>(tbb::filter_mode::serial_in_order, [](const Finish& finish) { finish(); }));
}

void in_parallel(const std::function<void()>& first, const std::function<void()>& second) {
  tbb::parallel_invoke(first, second);
}

}  // namespace warpscope
