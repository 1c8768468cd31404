#include <map>

#include "gpu/buffer.hpp"
#include "gpu/check.hpp"
#include "gpu/l2_flusher.hpp"
#include "user_code/worker/bits.hpp"
#include "user_code/worker/loaded_code.hpp"
#include "user_code/worker/pause.hpp"
#include "user_code/worker/server.hpp"

namespace warpscope::user_code {
namespace {

class CardServer final : public WorkerServer {
 public:
  CardServer() {
    gpu::check(cudaHostRegister(transfer_.data(), TransferBuffer::bytes, 0), "pinning the shared memory");
  }

  void serve(const Request& request, Reply& reply) override {
    using Kind = Request::Kind;
    auto* const memory = from_word<std::byte*>(request.address);
    auto* const bits = bits_.data<std::uint64_t>();
    switch (request.kind) {
      case Kind::greet:
      case Kind::get_argument:
      case Kind::resume: break;
      case Kind::load: code_ = load_code(transfer_.read_binary(request.bytes), stream_); break;
      case Kind::allocate: reply.address = allocate(request.bytes); break;
      case Kind::release: buffers_.erase(request.address - margin); break;
      case Kind::fill: gpu::fill(memory, static_cast<int>(request.value), request.bytes, stream_); break;
      case Kind::put: gpu::copy(memory, transfer_.data(), request.bytes, stream_); break;
      case Kind::get: gpu::copy(transfer_.data(), memory, request.bytes, stream_); break;
      case Kind::put_bits:
        gpu::copy(bits, transfer_.data(), 8 * words_in(request.rows), stream_);
        unpack_bits(request.rows, bits, stream_);
        break;
      case Kind::get_bits:
        pack_bits(request.rows, bits, stream_);
        gpu::copy(transfer_.data(), bits, 8 * words_in(request.rows), stream_);
        break;
      case Kind::dry_run: dry_run(request); break;
      case Kind::launch: launch(request, reply); break;
    }
    stream_.synchronize();
  }

 private:
  // Spare bytes before and after each allocation. A kernel that overruns by less than this runs to its end, so that its
  // result can show what the mistake is.
  static constexpr std::int64_t margin = 8 << 20;

  Address allocate(std::int64_t bytes) {
    gpu::Buffer buffer(bytes + 2 * margin);
    gpu::fill(buffer.data(), 0, buffer.bytes(), stream_);
    const auto first = reinterpret_cast<Address>(buffer.data());
    buffers_.emplace(first, std::move(buffer));
    return first + margin;
  }

  // The arrays come first among the arguments. The kernel may access the whole buffer of each, margins included.
  void dry_run(const Request& request) {
    const Words words = transfer_.read_sequence(request).front();
    AllowedRanges ranges{};
    for (std::size_t index = 0; index < words.size(); ++index) {
      const auto next = buffers_.upper_bound(words[index]);
      if (next == buffers_.begin()) break;
      const auto& [first, buffer] = *std::prev(next);
      const auto bytes = static_cast<std::uint64_t>(buffer.bytes());
      if (words[index] - first >= bytes) break;
      ranges.at(index) = {first, bytes};
    }
    code_->dry_run(words, ranges, request.seconds);
  }

  // The driver knows the allocations of the user's own runtime too. Ours are given without their margins.
  [[nodiscard]] Allocation allocation_at(Address address) const {
    static const auto range_at = [] {
      void* function = nullptr;
      gpu::check(cudaGetDriverEntryPointByVersion("cuMemGetAddressRange", &function, CUDART_VERSION, cudaEnableDefault),
                 "asking the driver for an allocation");
      return reinterpret_cast<int (*)(Address*, std::size_t*, Address)>(function);
    }();
    Address start = 0;
    std::size_t bytes = 0;
    if (range_at(&start, &bytes, address) != 0) return {};
    const auto ours = buffers_.find(start);
    if (ours == buffers_.end()) return {start, static_cast<std::int64_t>(bytes)};
    return {start + margin, ours->second.bytes() - 2 * margin};
  }

  // After an earlier kernel's crash there is nothing to replay, and the launch reports the error.
  void pause_before(const gpu::Operation& operation) {
    const char* symbol = nullptr;
    if (cudaDeviceSynchronize() != cudaSuccess || cudaFuncGetName(&symbol, operation.kernel) != cudaSuccess) return;
    const auto get = [](Address from, std::span<std::byte> to) {
      gpu::check(cudaMemcpy(to.data(), from_word<void*>(from), to.size(), cudaMemcpyDefault), "reading its memory");
    };
    pause_before_launch(symbol, operation.shape, operation.arguments, transfer_,
                        {get, [this](Address address) { return allocation_at(address); }});
  }

  void launch(const Request& request, Reply& reply) {
    std::vector<Words> sequence = transfer_.read_sequence(request);
    code_->prepare(sequence.front());
    if (request.options.cold) l2_flusher_.flush(stream_);
    // A kernel is enqueued while the flush is still running, as a built-in kernel is, so that its time includes no
    // launch latency. Host code uses other streams, where it would overlap with the flush, so it has to wait.
    if (!code_->keeps_to_stream()) stream_.synchronize();
    const auto launch_all = [&] {
      const gpu::LaunchWatch watch([&](const gpu::Operation& operation) {
        if (request.pauses) pause_before(operation);
        reply.shape = operation.shape;
        ++reply.launches;
      });
      for (Words& words : sequence) code_->launch(words);
    };
    if (request.options.traced) {
      const gpu::Trace trace = gpu::trace(stream_, launch_all);
      reply.seconds = trace.seconds;
      transfer_.write(trace);
    } else {
      reply.seconds = timer_.time(stream_, launch_all);
    }
    gpu::check(cudaDeviceSynchronize(), "running the kernel");  // this also flushes the kernel's printf output
  }

  TransferBuffer transfer_{transfer_descriptor};
  gpu::Stream stream_;
  gpu::Timer timer_;
  gpu::Buffer bits_{TransferBuffer::bytes};
  gpu::L2Flusher l2_flusher_;
  std::map<Address, gpu::Buffer> buffers_;
  std::unique_ptr<LoadedCode> code_;
};

// Describes a CUDA error that a kernel caused. Returns an empty string for any other error.
std::string crash_in_words(cudaError_t status) {
  switch (status) {
    case cudaErrorIllegalAddress: return "it used an address far outside its arrays, or outside its shared memory";
    case cudaErrorMisalignedAddress: return "it used an address that is not a multiple of its type's size";
    case cudaErrorAssert: return "an assert failed";
    case cudaErrorLaunchFailure:
    case cudaErrorIllegalInstruction: return "it trapped, or ran an illegal instruction";
    case cudaErrorLaunchTimeout: return "it ran for longer than the display driver allows";
    case cudaErrorHardwareStackError:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc: return cudaGetErrorString(status);
    default: return {};
  }
}

}  // namespace

std::unique_ptr<WorkerServer> make_card_server() { return std::make_unique<CardServer>(); }

std::string crash_on_card() {
  std::string crash = crash_in_words(cudaDeviceSynchronize());
  static_cast<void>(cudaGetLastError());
  return crash;
}

}  // namespace warpscope::user_code
