#include "simulator/runtime/launch_race.hpp"

namespace warpscope::simulator::runtime {
namespace {

using CardMemory = std::unique_ptr<void, decltype(cudaFree)*>;
using CardEvent = std::unique_ptr<CUevent_st, decltype(cudaEventDestroy)*>;

CardMemory card_memory(const Runtime& runtime, std::size_t bytes) {
  void* memory = nullptr;
  PASS_ON(*runtime.backend, cudaMalloc, &memory, bytes);
  return {memory, NVIDIAS(runtime.cudart, cudaFree)};
}

CardEvent card_event(const Runtime& runtime) {
  cudaEvent_t event = nullptr;
  PASS_ON(*runtime.backend, cudaEventCreate, &event);
  return {event, NVIDIAS(runtime.cudart, cudaEventDestroy)};
}

}  // namespace

SampledTime race_launch(Runtime& runtime, const LaunchRequest& request) {
  const Backend& card = *runtime.backend;
  cudaStream_t stream = request.stream;
  std::vector<const Region*> regions = runtime.allocations.regions();
  for (const Modules::Variable& variable : runtime.modules.loaded_variables()) {
    if (variable.region->kind != Region::Kind::constant) regions.push_back(variable.region);
  }
  const auto copy = [&](void* to, const void* from, std::size_t bytes) {
    PASS_ON(card, cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, stream);
  };
  std::vector<std::pair<const Region*, CardMemory>> saved;
  for (const Region* region : regions) {
    saved.emplace_back(region, card_memory(runtime, region->bytes));
    copy(saved.back().second.get(), pointer_to(region->address), region->bytes);
  }
  const auto restore = [&] {
    for (const auto& [region, memory] : saved) copy(pointer_to(region->address), memory.get(), region->bytes);
  };

  const std::size_t filler_bytes = 2 * static_cast<std::size_t>(runtime.backend->properties().l2CacheSize);
  const CardMemory filler = card_memory(runtime, filler_bytes);
  const CardEvent start = card_event(runtime);
  const CardEvent stop = card_event(runtime);
  const auto launch = NVIDIAS(runtime.cudart, cudaLaunchKernel);
  const auto record = NVIDIAS(runtime.cudart, cudaEventRecord);
  const auto sample = [&] {
    PASS_ON(card, cudaMemsetAsync, filler.get(), 0, filler_bytes, stream);
    runtime.cudart.check(record(start.get(), stream));
    runtime.cudart.check(
        launch(request.stub, request.grid, request.block, request.arguments, request.shared_bytes, stream));
    runtime.cudart.check(record(stop.get(), stream));
    restore();
    PASS_ON(card, cudaStreamSynchronize, stream);
    float milliseconds = 0;
    PASS_ON(card, cudaEventElapsedTime, &milliseconds, start.get(), stop.get());
    return milliseconds / 1e3;
  };
  return time_by_samples(sample, 0);
}

}  // namespace warpscope::simulator::runtime
