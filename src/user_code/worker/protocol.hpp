#pragma once

#include <array>
#include <span>

#include "engine/data/band.hpp"
#include "user_code/compile/build.hpp"
#include "user_code/contract/launcher.hpp"

// The messages between the program and its worker process. A request and its reply are each one packet on a socket.
// Anything long, such as code or an array, goes through the transfer buffer, which both processes have mapped.
namespace warpscope::user_code {

constexpr const char* worker_flag = "--kernel-worker";
constexpr const char* simulating_worker_flag = "--simulating-kernel-worker";
// The file descriptors on which the worker inherits the transfer buffer and the socket. The simulator's findings come
// back on simulator::message_descriptor.
constexpr int transfer_descriptor = 4;
constexpr int socket_descriptor = 5;

struct Request {
  enum class Kind {
    greet,
    load,
    allocate,
    release,
    fill,
    put,
    get,
    put_bits,
    get_bits,
    dry_run,
    launch,
    // The worker takes the last two, and `get`, while it is paused before a launch.
    get_argument,
    resume
  };

  Kind kind = Kind::greet;
  Address address = 0;
  // The size of the memory to allocate, fill or copy. For `load` it is the size of Binary::code.
  std::int64_t bytes = 0;
  std::byte value{};
  ByteRows rows;
  LaunchOptions options;
  bool pauses = false;       // for `launch`: the worker pauses before each launch of a kernel
  std::size_t argument = 0;  // for `get_argument`: which one. It has `bytes`
  double seconds = 0;        // the time after which a dry run or a simulated launch gives up
  // For `dry_run` and `launch`. The transfer buffer holds the arguments of each launch, one list after another.
  std::size_t launches = 0;
  std::size_t words_a_launch = 0;
};

struct Allocation {
  Address start = 0;
  std::int64_t bytes = 0;
};

struct Reply {
  // After `paused`, the transfer buffer holds the kernel's mangled name.
  enum class Outcome { done, paused, refused, crashed, machine_error };

  Outcome outcome = Outcome::done;
  Address address = 0;
  double seconds = 0;
  std::int64_t launches = 0;
  gpu::LaunchShape shape;
  // After `get_argument`, the transfer buffer holds the argument, and then so many allocations that it points into.
  std::size_t allocations = 0;
  std::array<char, 512> text{};  // the error message, unless the outcome is `done`
};

// This process's mapping of the host memory that the program and the worker share.
class TransferBuffer {
 public:
  static constexpr std::int64_t bytes = band_limit_bytes;

  explicit TransferBuffer(int descriptor);

  [[nodiscard]] std::byte* data() const { return memory_.get(); }

  // Throws MachineError if it does not fit. The parameters' names are left out.
  void write(const Binary& binary) const;
  [[nodiscard]] Binary read_binary(std::int64_t code_bytes) const;

  // The arguments of each launch of a request.
  [[nodiscard]] std::vector<Words> read_sequence(const Request& request) const;

  void write(gpu::Trace trace) const;
  [[nodiscard]] gpu::Trace read_trace() const;

 private:
  struct Unmapper {
    void operator()(std::byte* memory) const;
  };
  std::unique_ptr<std::byte, Unmapper> memory_;
};

}  // namespace warpscope::user_code
