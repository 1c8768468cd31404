// The code that runs in the worker process: it serves the requests of protocol.hpp.

#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <thread>

#include "core/error.hpp"
#include "gpu/buffer.hpp"
#include "gpu/check.hpp"
#include "gpu/l2_flusher.hpp"
#include "user_code/worker/bits.hpp"
#include "user_code/worker/loaded_code.hpp"
#include "user_code/worker/worker.hpp"

namespace warpscope::user_code {
namespace {

class WorkerServer {
 public:
  WorkerServer() {
    gpu::check(cudaHostRegister(transfer_.data(), TransferBuffer::bytes, 0), "pinning the shared memory");
  }

  void serve(const Request& request, Reply& reply) {
    using Kind = Request::Kind;
    auto* const memory = from_word<std::byte*>(request.address);
    auto* const bits = bits_.data<std::uint64_t>();
    switch (request.kind) {
      case Kind::greet: break;
      case Kind::load: load(request.bytes); break;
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

  void load(std::int64_t bytes) {
    const auto* const text = reinterpret_cast<const char*>(transfer_.data());
    const std::string symbol = text + bytes;
    code_ = load_code({{text, text + bytes}, symbol, text + bytes + symbol.size() + 1}, stream_);
  }

  Address allocate(std::int64_t bytes) {
    gpu::Buffer buffer(bytes + 2 * margin);
    gpu::fill(buffer.data(), 0, buffer.bytes(), stream_);
    const auto first = reinterpret_cast<Address>(buffer.data());
    buffers_.emplace(first, std::move(buffer));
    return first + margin;
  }

  [[nodiscard]] std::vector<Words> read_sequence(const Request& request) const {
    const auto* next = reinterpret_cast<const std::uint64_t*>(transfer_.data());
    std::vector<Words> sequence;
    for (; sequence.size() < request.launches; next += request.words_a_launch)
      sequence.emplace_back(next, next + request.words_a_launch);
    return sequence;
  }

  // The arrays come first among the arguments. The kernel may access the whole buffer of each, margins included.
  void dry_run(const Request& request) {
    const Words words = read_sequence(request).front();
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

  void launch(const Request& request, Reply& reply) {
    std::vector<Words> sequence = read_sequence(request);
    code_->prepare(sequence.front());
    if (request.options.cold) l2_flusher_.flush(stream_);
    // A kernel is enqueued while the flush is still running, as a built-in kernel is, so that its time includes no
    // launch latency. Host code uses other streams, where it would overlap with the flush, so it has to wait.
    if (!code_->keeps_to_stream()) stream_.synchronize();
    const auto launch_all = [&] {
      const gpu::LaunchWatch watch([&](const gpu::Operation& operation) {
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

void explain(const std::exception& error, Reply& reply) {
  std::string text = error.what();
  reply.outcome = Reply::Outcome::machine_error;
  if (const auto* fault = dynamic_cast<const Fault*>(&error)) {
    reply.outcome = fault->kind == Fault::Kind::refused ? Reply::Outcome::refused : Reply::Outcome::crashed;
    reply.shape = fault->shape;
  }
  // The error from a kernel's crash is sticky in the CUDA context. If there is one, it is the real cause of `error`.
  if (const std::string crash = crash_in_words(cudaDeviceSynchronize()); !crash.empty()) {
    reply.outcome = Reply::Outcome::crashed;
    text = crash;
  }
  static_cast<void>(cudaGetLastError());
  text.copy(reply.text.data(), reply.text.size() - 1);
}

}  // namespace

void serve_as_worker() {
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  // This thread exits the worker when the program's end of the socket closes, so that a hung kernel cannot outlive it.
  std::thread([] {
    pollfd program{socket_descriptor, POLLRDHUP};
    while (poll(&program, 1, -1) < 0) {
    }
    _exit(0);
  }).detach();

  std::optional<WorkerServer> server;
  static_cast<void>(cudaFree(nullptr));  // starts CUDA while the program is still compiling
  for (Request request; recv(socket_descriptor, &request, sizeof request, 0) == sizeof request;) {
    Reply reply;
    try {
      (server ? *server : server.emplace()).serve(request, reply);
    } catch (const std::exception& error) {
      explain(error, reply);
    }
    std::fflush(stdout);
    std::clearerr(stdout);
    send(socket_descriptor, &reply, sizeof reply, MSG_NOSIGNAL);
  }
  _exit(0);
}

}  // namespace warpscope::user_code
