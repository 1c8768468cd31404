// The part of Worker that reads a launch before which the process has paused, so that the simulator can replay it.

#include <algorithm>

#include "gpu/launch_watch.hpp"
#include "gpu/replay/remote_launch.hpp"
#include "gpu/simulated/errors.hpp"
#include "user_code/worker/worker.hpp"

namespace warpscope::user_code {

class Worker::PausedLaunch final : public gpu::RemoteLaunch {
 public:
  explicit PausedLaunch(Worker& worker) : worker_(worker) {}

  [[nodiscard]] std::shared_ptr<gpu::LoadedKernels> kernels() const override { return worker_.replayed_->kernels(); }

  gpu::LaunchMemory read(const simulator::KernelFacts& facts, std::vector<std::byte>& arguments) override {
    gpu::LaunchMemory memory{.fetch = [&worker = worker_](Address from, std::span<std::byte> to) {
      or_cannot_simulate([&] { worker.get(from, to); });
    }};
    for (std::size_t index = 0; const auto& [offset, bytes] : facts.parameters) {
      const Request request{.kind = Request::Kind::get_argument, .bytes = bytes, .argument = index++};
      Reply reply;
      or_cannot_simulate([&] { reply = worker_.ask(request); });
      const std::byte* const answer = worker_.transfer_.data();
      std::memcpy(&arguments[offset], answer, bytes);
      for (std::size_t nth = 0; nth < std::min(reply.allocations, bytes / sizeof(Address)); ++nth) {
        Allocation allocation;
        std::memcpy(&allocation, answer + bytes + nth * sizeof allocation, sizeof allocation);
        memory.buffers[allocation.start] = allocation.bytes;
      }
    }
    return memory;
  }

 private:
  // The launch itself reports such a fault, once it has been resumed.
  static void or_cannot_simulate(const std::function<void()>& work) {
    try {
      work();
    } catch (const Fault& fault) {
      throw gpu::CannotSimulate(fault.what());
    }
  }

  Worker& worker_;
};

void Worker::tell_watches(const gpu::LaunchShape& shape) {
  const auto* const symbol = reinterpret_cast<const char*>(transfer_.data());
  PausedLaunch launch(*this);
  try {
    gpu::LaunchWatch::tell_before({.kernel = replayed_->kernel({symbol, strnlen(symbol, TransferBuffer::bytes)}),
                                   .shape = shape,
                                   .remote = &launch});
  } catch (const std::exception&) {
    end_process();  // it would wait for ever
    throw;
  }
}

}  // namespace warpscope::user_code
