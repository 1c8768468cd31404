#include <stdexcept>
#include <vector>

#include "core/stopwatch.hpp"
#include "user_code/worker/bits.hpp"
#include "user_code/worker/pause.hpp"
#include "user_code/worker/server.hpp"
#include "user_code/worker/simulated_code.hpp"

namespace warpscope::user_code {
namespace {

class SimulatorServer final : public WorkerServer {
 public:
  void serve(const Request& request, Reply& reply) override {
    using Kind = Request::Kind;
    const std::span transferred(transfer_.data(), request.bytes);
    switch (request.kind) {
      case Kind::greet:
      case Kind::get_argument:
      case Kind::resume:
      case Kind::dry_run: break;  // every launch is checked
      case Kind::load: load(transfer_.read_binary(request.bytes)); break;
      case Kind::allocate: reply.address = code().allocate(request.bytes); break;
      case Kind::release: code().release(request.address); break;
      case Kind::fill:
        if (request.bytes > 0) code().put(request.address, std::vector(request.bytes, request.value));
        break;
      case Kind::put: code().put(request.address, transferred); break;
      case Kind::get: code().get(request.address, transferred); break;
      case Kind::put_bits:
      case Kind::get_bits: transfer_bits(request); break;
      case Kind::launch: launch(request, reply); break;
    }
  }

 private:
  void load(const Binary& binary) {
    if (code_) throw std::logic_error("a simulating worker takes only one kernel");
    code_ = binary.symbol.empty() ? load_simulated_host_code(binary) : load_simulated_kernel(binary);
  }

  SimulatedCode& code() {
    if (!code_) throw std::logic_error("a simulating worker has no memory until it has a kernel");
    return *code_;
  }

  void transfer_bits(const Request& request) {
    ByteRows rows = request.rows;
    std::vector<std::byte> bytes(rows.pitch * rows.rows);
    code().get(rows.address, bytes);
    rows.address = reinterpret_cast<Address>(bytes.data());
    auto* const words = reinterpret_cast<std::uint64_t*>(transfer_.data());
    if (request.kind == Request::Kind::get_bits) {
      for (std::int64_t index = 0; index < words_in(rows); ++index) words[index] = BitWord(rows, index).pack();
      return;
    }
    for (std::int64_t index = 0; index < words_in(rows); ++index) BitWord(rows, index).unpack(words[index]);
    code().put(request.rows.address, bytes);
  }

  void launch(const Request& request, Reply& reply) {
    std::vector<Words> sequence = transfer_.read_sequence(request);
    const PausedMemory memory{[this](Address from, std::span<std::byte> to) { code().get(from, to); },
                              [this](Address address) { return code().allocation_at(address); }};
    const auto pause = [&](std::string_view symbol, const gpu::LaunchShape& shape, void* const* arguments) {
      pause_before_launch(symbol, shape, arguments, transfer_, memory);
    };
    const Stopwatch stopwatch;
    code().launch(sequence, request.seconds, request.pauses ? pause : SimulatedCode::BeforeLaunch(), reply);
    reply.seconds = stopwatch.seconds();
    if (request.options.traced) transfer_.write(gpu::Trace{});
  }

  TransferBuffer transfer_{transfer_descriptor};
  std::unique_ptr<SimulatedCode> code_;
};

}  // namespace

std::unique_ptr<WorkerServer> make_simulator_server() { return std::make_unique<SimulatorServer>(); }

}  // namespace warpscope::user_code
