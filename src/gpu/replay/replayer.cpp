#include "gpu/replay/replayer.hpp"

#include <bit>
#include <chrono>
#include <cstring>
#include <map>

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

// This runs on the simulator's threads, so a failure is kept for later. Only a simulated GPU whose memory is the host's
// is ever replayed.
void fetch_piece(simulator::Address from, std::span<std::byte> to, cudaError_t& failure) {
  if (SimulatedGpu::in_use() != nullptr) {
    std::memcpy(to.data(), simulator::pointer_to(from), to.size());
  } else if (const cudaError_t status =
                 cudaMemcpy(to.data(), simulator::pointer_to(from), to.size(), cudaMemcpyDeviceToHost);
             status != cudaSuccess) {
    failure = status;
  }
}

}  // namespace

Replayer::Replayer(int compute_capability) : kernels_(std::make_unique<LoadedKernels>(compute_capability)) {}

Replayer::~Replayer() = default;

simulator::LaunchResult Replayer::replay(const void* kernel, const simulator::Launch& launch,
                                         std::uint32_t queue_start) {
  check(cudaDeviceSynchronize(), "running kernels");
  cudaError_t failure = cudaSuccess;
  const auto buffers = live_buffers();
  const auto fetch = [&](simulator::Address from, std::span<std::byte> to) {
    fetch_piece(from, to, failure);
    if (queue_start != 0 && launch.queue_head - from < to.size())
      std::memcpy(&to[launch.queue_head - from], &queue_start, sizeof queue_start);
  };
  // A region replaces any earlier ones that it overlaps. As a variable, all of it counts as written.
  for (const auto& [start, bytes] : buffers) {
    kernels_->device().add({.kind = simulator::Region::Kind::variable,
                            .address = simulator::address_of(start),
                            .bytes = bytes,
                            .fetch = fetch});
  }
  const auto forget = [&](const void* /*self*/) {
    for (const auto& [start, bytes] : buffers) kernels_->device().free(simulator::address_of(start));
  };
  const std::unique_ptr<const void, decltype(forget)> at_exit(this, forget);
  simulator::LaunchResult result = kernels_->run(kernel, launch);
  check(failure, "reading memory for a replay");
  return result;
}

Replayer::Sample Replayer::sample_blocks(const void* kernel, simulator::Launch launch, std::int64_t budget) {
  launch.budget = budget;
  simulator::LaunchResult result = replay(kernel, launch);
  auto blocks = static_cast<double>(result.simulated_blocks);
  launch.budget.reset();
  if (result.abandoned_blocks > 0) {
    // A block of a scan waits for those before it, so the sample must be the first blocks.
    launch.only_blocks = {0, result.simulated_blocks + result.abandoned_blocks};
    result = replay(kernel, launch);
    blocks = static_cast<double>(result.simulated_blocks);
  } else if (result.simulated_blocks > 1 && result.simulated_blocks < launch.grid.count()) {
    // The last block is always in the sample, and often short, so it stands for itself alone.
    launch.only_blocks = {launch.grid.count() - 1, 1};
    const auto of_last = static_cast<double>(replay(kernel, launch).counters.warp_instructions);
    const auto of_sample = static_cast<double>(result.counters.warp_instructions);
    const auto all = static_cast<double>(launch.grid.count());
    blocks = all * of_sample / (of_last + (of_sample - of_last) * (all - 1) / (blocks - 1));
  }
  return {std::move(result), blocks};
}

// The queue's length is not known, so the stride starts long, and is shortened until the sample is large enough.
Replayer::Sample Replayer::sample_queue(const void* kernel, simulator::Launch launch, std::int64_t budget) {
  launch.only_blocks = {0, 1};
  for (launch.queue_stride = 1 << 20;; launch.queue_stride /= 4) {
    simulator::LaunchResult result = replay(kernel, launch);
    if (launch.queue_stride > 1 && result.ending == simulator::Ending::finished &&
        result.counters.warp_instructions < 2 * budget)
      continue;
    return {std::move(result), static_cast<double>(launch.grid.count()) / static_cast<double>(launch.queue_stride)};
  }
}

simulator::Launch Replayer::describe(const Operation& operation) {
  simulator::Launch launch = kernels_->describe(operation.kernel, operation.shape, operation.arguments);
  launch.queue_head = simulator::address_of(operation.queue_head);
  return launch;
}

Counts Replayer::count(const std::function<void()>& work, double seconds) {
  struct Latest {
    std::int64_t launches = 0;
    Sample sample;
  };
  // A sample stands only for launches of about its own size, since a small launch's blocks may be nearly empty.
  std::map<std::pair<const void*, int>, Latest> seen;
  Counts counts;
  const LaunchWatch watch([&](const Operation& operation) {
    if (operation.kind != Operation::Kind::kernel) return;
    auto& [launches, sample] =
        seen[{operation.kernel, std::bit_width(static_cast<std::uint64_t>(operation.shape.blocks()))}];
    if (is_sampled(launches++)) {
      simulator::Launch launch = describe(operation);
      launch.measures_footprints = true;
      launch.deadline = after(seconds);
      const bool is_first = std::ranges::count(counts.kernels, operation.kernel, &KernelCounts::kernel) == 0;
      const auto take = operation.queue_head != nullptr ? &Replayer::sample_queue : &Replayer::sample_blocks;
      sample = (this->*take)(operation.kernel, std::move(launch), is_first ? first_budget : later_budget);
      if (sample.result.ending != simulator::Ending::finished || sample.blocks == 0)
        throw CannotSimulate("its blocks run too long for the simulator to count them; try a smaller size");
    } else {
      counts.sampled = true;
    }
    counts.add(operation.kernel, sample.result, static_cast<double>(operation.shape.blocks()) / sample.blocks);
  });
  work();
  return counts;
}

std::optional<HeldLaunch> Replayer::hold(const std::function<void()>& work, const void* kernel, int nth,
                                         double seconds) {
  struct Reached : std::exception {};
  std::optional<HeldLaunch> held;
  const Stopwatch stopwatch;
  const LaunchWatch watch([&](const Operation& operation) {
    if (operation.kernel == kernel && nth-- == 0) {
      held = {kernel, describe(operation)};
      throw Reached();
    }
    if (stopwatch.seconds() > seconds)
      throw CannotSimulate("the launches before this one take too long; try a smaller size");
  });
  try {
    work();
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
  simulator::LaunchResult result = replay(held.kernel, launch, queue_start);
  result.recording.cut = result.recording.cut || result.simulated_blocks == 0;
  return result;
}

}  // namespace warpscope::gpu
