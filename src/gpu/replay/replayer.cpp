#include "gpu/replay/replayer.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstring>
#include <exception>
#include <map>
#include <mutex>

#include "core/stopwatch.hpp"
#include "gpu/buffer.hpp"
#include "gpu/check.hpp"
#include "gpu/simulated/errors.hpp"
#include "gpu/simulated/simulated_gpu.hpp"
#include "simulator/model/host_pointers.hpp"

namespace warpscope::gpu {
namespace {

// In warp instructions. The first launch of a kernel is often its only one, so it gets the larger sample.
constexpr std::int64_t first_budget = 300'000;
constexpr std::int64_t later_budget = 30'000;

// The first few launches of a kernel, and then ever fewer. Prime strides keep out of step with a loop of launches.
bool is_sampled(std::int64_t nth) { return nth < 12 || nth % (nth < 200 ? 23 : 401) == 0; }

std::chrono::steady_clock::time_point after(double seconds) {
  return std::chrono::steady_clock::now() +
         std::chrono::duration_cast<std::chrono::steady_clock::duration>(std::chrono::duration<double>(seconds));
}

// Only a simulated GPU whose memory is the host's is ever replayed.
LaunchMemory own_memory() {
  check(cudaDeviceSynchronize(), "running kernels");
  LaunchMemory memory{.fetch = [](simulator::Address from, std::span<std::byte> to) {
    if (SimulatedGpu::in_use() != nullptr) {
      std::memcpy(to.data(), simulator::pointer_to(from), to.size());
    } else {
      check(cudaMemcpy(to.data(), simulator::pointer_to(from), to.size(), cudaMemcpyDeviceToHost),
            "reading memory for a replay");
    }
  }};
  for (const auto& [start, bytes] : live_buffers()) memory.buffers[simulator::address_of(start)] = bytes;
  return memory;
}

LaunchMemory copy_of(const LaunchMemory& memory) {
  constexpr std::int64_t most_bytes = std::int64_t{1} << 30;
  std::int64_t total = 0;
  for (const auto& [start, bytes] : memory.buffers) total += bytes;
  if (total > most_bytes) throw CannotSimulate("its arrays take over 1 GiB; try a smaller size");
  const auto copies = std::make_shared<std::map<simulator::Address, std::vector<std::byte>>>();
  for (const auto& [start, bytes] : memory.buffers)
    memory.fetch(start, copies->try_emplace(start, bytes).first->second);
  return {memory.buffers, [copies](simulator::Address from, std::span<std::byte> to) {
            const auto& [start, bytes] = *std::prev(copies->upper_bound(from));
            std::memcpy(to.data(), &bytes[from - start], to.size());
          }};
}

simulator::LaunchResult replay(const HeldLaunch& held, const simulator::Launch& launch, std::uint32_t queue_start = 0) {
  const LaunchMemory memory = held.remote_memory ? *held.remote_memory : own_memory();
  // This runs on the simulator's threads, so a failure is kept for later.
  std::exception_ptr failure;
  const auto fetch = [&](simulator::Address from, std::span<std::byte> to) {
    try {
      if (!failure) memory.fetch(from, to);
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    if (queue_start != 0 && launch.queue_head - from < to.size())
      std::memcpy(&to[launch.queue_head - from], &queue_start, sizeof queue_start);
  };
  // A region replaces any earlier ones that it overlaps. As a variable, all of it counts as written.
  simulator::Device& device = held.kernels->device();
  for (const auto& [start, bytes] : memory.buffers)
    device.add({.kind = simulator::Region::Kind::variable, .address = start, .bytes = bytes, .fetch = fetch});
  const auto forget = [&](simulator::Device* from) {
    for (const auto& [start, bytes] : memory.buffers) from->free(start);
  };
  const std::unique_ptr<simulator::Device, decltype(forget)> at_exit(&device, forget);
  simulator::LaunchResult result = held.kernels->run(held.kernel, launch);
  if (failure) std::rethrow_exception(failure);
  return result;
}

struct Sample {
  simulator::LaunchResult result;
  double blocks = 0;  // whose work it did
};

Sample sample_blocks(const HeldLaunch& held, std::int64_t budget) {
  simulator::Launch launch = held.launch;
  launch.budget = budget;
  simulator::LaunchResult result = replay(held, launch);
  auto blocks = static_cast<double>(result.simulated_blocks);
  launch.budget.reset();
  if (result.abandoned_blocks > 0) {
    // A block of a scan waits for those before it, so the sample must be the first blocks.
    launch.only_blocks = {0, result.simulated_blocks + result.abandoned_blocks};
    result = replay(held, launch);
    blocks = static_cast<double>(result.simulated_blocks);
  } else if (result.simulated_blocks > 1 && result.simulated_blocks < launch.grid.count()) {
    // The last block is always in the sample, and often short, so it stands for itself alone.
    launch.only_blocks = {launch.grid.count() - 1, 1};
    const auto of_last = static_cast<double>(replay(held, launch).counters.warp_instructions);
    const auto of_sample = static_cast<double>(result.counters.warp_instructions);
    const auto all = static_cast<double>(launch.grid.count());
    blocks = all * of_sample / (of_last + (of_sample - of_last) * (all - 1) / (blocks - 1));
  }
  return {std::move(result), blocks};
}

// The queue's length is not known, so the stride starts long, and is shortened until the sample is large enough.
Sample sample_queue(const HeldLaunch& held, std::int64_t budget) {
  simulator::Launch launch = held.launch;
  launch.only_blocks = {0, 1};
  for (launch.queue_stride = 1 << 20;; launch.queue_stride /= 4) {
    simulator::LaunchResult result = replay(held, launch);
    if (launch.queue_stride > 1 && result.ending == simulator::Ending::finished &&
        result.counters.warp_instructions < 2 * budget)
      continue;
    return {std::move(result), static_cast<double>(launch.grid.count()) / static_cast<double>(launch.queue_stride)};
  }
}

Sample sample_of(HeldLaunch held, std::int64_t budget, double seconds) {
  held.launch.measures_footprints = true;
  held.launch.deadline = after(seconds);
  Sample sample = held.launch.queue_head != 0 ? sample_queue(held, budget) : sample_blocks(held, budget);
  const simulator::Ending ending = sample.result.ending;
  if (ending != simulator::Ending::finished && ending != simulator::Ending::time_limit)
    throw CannotSimulate("its replay faults, or uses memory that no argument points into");
  if (ending != simulator::Ending::finished || sample.blocks == 0)
    throw CannotSimulate("its blocks run too long for the simulator to count them; try a smaller size");
  return sample;
}

// Calls `work` under a watch. An exception must not cross another process's launch, so it waits for the work's end.
void watch_kernels(const std::function<void()>& work, const LaunchWatch::Callback& before) {
  std::exception_ptr failure;
  const LaunchWatch watch([&](const Operation& operation) {
    if (operation.kind != Operation::Kind::kernel || failure) return;
    try {
      before(operation);
    } catch (const std::exception&) {
      if (operation.remote == nullptr) throw;
      failure = std::current_exception();
    }
  });
  work();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

Replayer::Replayer(int compute_capability) : kernels_(std::make_shared<LoadedKernels>(compute_capability)) {}

HeldLaunch Replayer::describe(const Operation& operation) const {
  HeldLaunch held{.kernel = operation.kernel,
                  .kernels = operation.remote != nullptr ? operation.remote->kernels() : kernels_};
  try {
    held.launch = held.kernels->describe(held.kernel, operation.shape, operation.arguments);
  } catch (const BadInput& unreadable) {
    throw CannotSimulate(std::string("the simulator cannot read its PTX: ") + unreadable.what());
  }
  held.launch.queue_head = simulator::address_of(operation.queue_head);
  if (operation.remote != nullptr)
    held.remote_memory = operation.remote->read(held.kernels->facts(held.kernel), held.launch.arguments);
  return held;
}

Counts Replayer::count(const std::function<void()>& work, double seconds) {
  struct Latest {
    std::int64_t launches = 0;
    Sample sample;
  };
  // A sample stands only for launches of about its own size, since a small launch's blocks may be nearly empty.
  std::map<std::pair<const void*, int>, Latest> seen;
  Counts counts;
  watch_kernels(work, [&](const Operation& operation) {
    auto& [launches, sample] =
        seen[{operation.kernel, std::bit_width(static_cast<std::uint64_t>(operation.shape.blocks()))}];
    if (is_sampled(launches++)) {
      const bool is_first = std::ranges::count(counts.kernels, operation.kernel, &KernelCounts::kernel) == 0;
      sample = sample_of(describe(operation), is_first ? first_budget : later_budget, seconds);
    } else {
      counts.sampled = true;
    }
    counts.add(operation.kernel, sample.result, static_cast<double>(operation.shape.blocks()) / sample.blocks);
  });
  return counts;
}

std::optional<HeldLaunch> Replayer::hold(const std::function<void()>& work, const void* kernel, int nth,
                                         double seconds) {
  struct Reached : std::exception {};
  std::optional<HeldLaunch> held;
  const Stopwatch stopwatch;
  const auto before = [&](const Operation& operation) {
    if (operation.kernel == kernel && nth-- == 0) {
      held = describe(operation);
      if (held->remote_memory) held->remote_memory = copy_of(*held->remote_memory);
      throw Reached();
    }
    if (stopwatch.seconds() > seconds)
      throw CannotSimulate("the launches before this one take too long; try a smaller size");
  };
  try {
    watch_kernels(work, before);
  } catch (const Reached&) {
    return held;
  }
  return std::nullopt;
}

simulator::LaunchResult Replayer::record(const HeldLaunch& held, std::int64_t block, int warp,
                                         std::uint32_t queue_start, double seconds) {
  simulator::Launch launch = held.launch;
  launch.only_blocks = {block, 1};
  launch.recorded_block = block;
  launch.recorded_warp = warp;
  launch.deadline = after(seconds);
  simulator::LaunchResult result = replay(held, launch, queue_start);
  result.recording.cut = result.recording.cut || result.simulated_blocks == 0;
  return result;
}

std::vector<simulator::LaneAccess> Replayer::stores_of(const HeldLaunch& held, std::int64_t block, double seconds) {
  constexpr std::size_t most_stores = 1 << 18;
  std::vector<simulator::LaneAccess> stores;
  std::mutex mutex;
  simulator::Launch launch = held.launch;
  launch.only_blocks = {block, 1};
  launch.deadline = after(seconds);
  launch.on_access = [&](const simulator::LaneAccess& access) {
    if (!access.writes) return;
    const std::scoped_lock lock(mutex);
    if (stores.size() < most_stores) stores.push_back(access);
  };
  replay(held, launch);
  // The simulator's threads may bring different pages in any order.
  std::ranges::stable_sort(stores, {}, &simulator::LaneAccess::address);
  return stores;
}

}  // namespace warpscope::gpu
