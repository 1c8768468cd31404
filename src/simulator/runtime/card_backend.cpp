#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <map>
#include <memory>
#include <utility>

#include "core/integers.hpp"
#include "simulator/card/failure.hpp"
#include "simulator/runtime/backend.hpp"
#include "simulator/runtime/pointers.hpp"

namespace warpscope::simulator::runtime {
namespace {

// Warp instructions for a replay. A kernel's nth launch from one place gets 1/n² of the first's, so that a long loop
// stays quick.
constexpr std::int64_t first_budget = 10'000'000;
constexpr std::int64_t least_budget = 20'000;

// The room on each side of an allocation, so that an overrun lands in no other.
std::size_t padding_for(std::size_t bytes) {
  constexpr std::int64_t page = 4096;
  return std::min<std::int64_t>(round_up(static_cast<std::int64_t>(bytes), page), 2 << 20);
}

// The error that the program gets in place of an unsafe launch.
cudaError_t fault_in(const LaunchResult& replay) {
  if (replay.ending != Ending::finished) return error_of(replay.ending);
  return replay.has_wild_access() ? cudaErrorIllegalAddress : cudaErrorLaunchFailure;
}

// Holds a stream back until its end, so that what is queued meanwhile runs with no gaps. Events round a launch then
// time the kernel alone, and not the host's making of the launch.
class StreamGate {
 public:
  StreamGate(const Cudart& cudart, cudaStream_t stream) {
    auto waiter = std::make_unique<std::future<void>>(opened_.get_future());
    cudart.check(NVIDIAS(cudart, cudaLaunchHostFunc)(stream, wait, waiter.get()));
    static_cast<void>(waiter.release());  // NOLINT(bugprone-unused-return-value): wait() now owns it
  }

 private:
  // A launch may itself wait for the card, as when it needs more local memory, so this gives up soon.
  static void wait(void* waiter) {
    std::unique_ptr<std::future<void>>(static_cast<std::future<void>*>(waiter))->wait_for(std::chrono::milliseconds(5));
  }

  std::promise<void> opened_;  // its end wakes the waiter
};

class CardBackend : public Backend {
 public:
  CardBackend(const Cudart& cudart, Reporter& reporter) : cudart_(cudart), reporter_(reporter) {}

  [[nodiscard]] const Cudart* card() const override { return &cudart_; }

  const cudaDeviceProp& properties() override {
    if (properties_.warpSize == 0) PASS_ON(*this, cudaGetDeviceProperties, &properties_, 0);
    properties_.pageableMemoryAccess = 0;  // a replay takes a kernel's use of pageable memory for a fault
    return properties_;
  }

  Address allocate(const Allocation& allocation, std::optional<cudaStream_t> stream) override {
    const std::size_t padding = padding_for(allocation.bytes);
    const std::size_t bytes = allocation.bytes + 2 * padding;
    void* start = nullptr;
    if (allocation.memory == Memory::pinned) {
      PASS_ON(*this, cudaHostAlloc, &start, bytes, allocation.flags);
    } else if (allocation.memory == Memory::managed) {
      PASS_ON(*this, cudaMallocManaged, &start, bytes, allocation.flags);
    } else if (stream) {
      PASS_ON(*this, cudaMallocAsync, &start, bytes, *stream);
    } else {
      PASS_ON(*this, cudaMalloc, &start, bytes);
    }
    return address_of(start) + padding;
  }

  void release(const Allocation& allocation, std::optional<cudaStream_t> stream) override {
    void* const start = pointer_to(allocation.address - padding_for(allocation.bytes));
    if (allocation.memory == Memory::pinned) {
      PASS_ON(*this, cudaFreeHost, start);
    } else if (stream) {
      PASS_ON(*this, cudaFreeAsync, start, *stream);
    } else {
      PASS_ON(*this, cudaFree, start);
    }
  }

  std::optional<Address> place(const Symbol& symbol) override {
    if (symbol.managed_pointer != nullptr) return address_of(*symbol.managed_pointer);
    void* address = nullptr;
    PASS_ON(*this, cudaGetSymbolAddress, &address, symbol.shadow);
    return address_of(address);
  }

  // Managed memory is read by a copy too. The host's own reading would take its pages from the card.
  decltype(Region::fetch) fetcher() override {
    return [copy = NVIDIAS(cudart_, cudaMemcpy)](Address from, std::span<std::byte> bytes) {
      copy(bytes.data(), pointer_to(from), bytes.size(), cudaMemcpyDefault);
    };
  }

  void pause() override {
    wait_for_card();
    pause_start_ = std::chrono::steady_clock::now();
  }

  void resume() override { paused_ += std::chrono::steady_clock::now() - pause_start_; }

  [[nodiscard]] double paused_milliseconds() const override { return paused_.count(); }

  void transfer(const Transfer& transfer, cudaStream_t stream) override {
    resume();
    const auto& [to, from, value, extent] = transfer;
    const bool is_one_row = extent.height == 1 && extent.depth == 1;
    if (from && is_one_row) {
      PASS_ON(*this, cudaMemcpyAsync, to.ptr, from->ptr, extent.width, cudaMemcpyDefault, stream);
    } else if (from) {
      const cudaMemcpy3DParms copy{.srcPtr = *from, .dstPtr = to, .extent = extent, .kind = cudaMemcpyDefault};
      PASS_ON(*this, cudaMemcpy3DAsync, &copy, stream);
    } else if (is_one_row) {
      PASS_ON(*this, cudaMemsetAsync, to.ptr, value, extent.width, stream);
    } else {
      PASS_ON(*this, cudaMemset3DAsync, to, value, extent, stream);
    }
  }

  void prepare(const LaunchRequest& request, const KernelFacts& facts, Launch& launch) override {
    if (facts.makes_own_pointers) {
      reporter_.refuse({fmt::format("malloc, free or a call through a pointer in {}, on a card. A replay cannot follow "
                                    "the pointers that the card makes, but --on simulator runs it",
                                    facts.name),
                        {.call = launch.work.call}});
    }
    const std::int64_t nth = ++launches_of_[{request.stub, launch.work.call}];
    launch.budget = std::max(first_budget / nth / nth, least_budget);
  }

  cudaError_t complete(const LaunchRequest& request, const LaunchResult& result) override {
    const std::int64_t number = launches_++;
    if (result.is_unsafe()) {
      reporter_.hold_output(result);
      reporter_.remark(
          "A launch whose replay found a fault was kept from the card. The program got the error that a "
          "card gives for such a fault.");
      return fault_in(result);
    }
    for (cudaEvent_t* event : {&start_, &stop_}) {
      if (*event == nullptr) PASS_ON(*this, cudaEventCreate, event);
    }
    const StreamGate gate(cudart_, request.stream);
    // The kernel is on the card already, since the checks of the launch asked for its attributes.
    const auto launch = NVIDIAS(cudart_, cudaLaunchKernel);
    const auto record = NVIDIAS(cudart_, cudaEventRecord);
    cudart_.check(record(start_, request.stream));
    cudart_.check(
        launch(request.stub, request.grid, request.block, request.arguments, request.shared_bytes, request.stream));
    cudart_.check(record(stop_, request.stream));
    resume();
    running_ = number;
    return cudaSuccess;
  }

  void finish() override {
    if (running_) wait_for_card();
    for (cudaEvent_t* event : {&start_, &stop_}) {
      if (*event != nullptr) PASS_ON(*this, cudaEventDestroy, std::exchange(*event, nullptr));
    }
  }

 private:
  void wait_for_card() {
    const std::optional<std::int64_t> launch = std::exchange(running_, std::nullopt);
    PASS_ON(*this, cudaDeviceSynchronize);
    if (!launch) return;
    float milliseconds = 0;
    PASS_ON(*this, cudaEventElapsedTime, &milliseconds, start_, stop_);
    reporter_.send(LaunchTime{*launch, milliseconds});
  }

  const Cudart& cudart_;
  Reporter& reporter_;
  cudaDeviceProp properties_{};
  std::int64_t launches_ = 0;
  std::map<std::pair<const void*, HostCall>, std::int64_t> launches_of_;
  std::optional<std::int64_t> running_;  // the launch between the two events, until its time is sent
  cudaEvent_t start_ = nullptr;
  cudaEvent_t stop_ = nullptr;
  std::chrono::steady_clock::time_point pause_start_;
  std::chrono::duration<double, std::milli> paused_{};
};

}  // namespace

std::unique_ptr<Backend> make_card_backend(const Cudart& cudart, Reporter& reporter) {
  return std::make_unique<CardBackend>(cudart, reporter);
}

}  // namespace warpscope::simulator::runtime
