#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "gpu/trace.hpp"
#include "simulator/model/finding.hpp"
#include "user_code/contract/call.hpp"

// The interface for running a user's kernel, and for managing the memory that it works on.
//
// A bad address ruins a CUDA context for good, so the kernel runs in another process (see Worker). Its memory cannot be
// reached through a pointer, and is allocated, written and read through a Launcher. Most workloads need none of this,
// since LaunchHandle::call() does the copying. It is for a run that keeps its arrays on the device between launches.
namespace warpscope::user_code {

using Address = std::uint64_t;  // an address in the launcher's memory, which is not valid in this process

// Thrown when a user's code fails to run to its end. A wrong result is not a Fault.
class Fault : public std::runtime_error {
 public:
  enum class Kind {
    refused,        // CUDA rejected the launch, as for too large a block; the launcher can still be used
    crashed,        // this includes an access that the bounds check caught; the launcher is dead
    timed_out,      // the launcher is dead
    not_simulated,  // the code uses something that the simulator lacks; the launcher is dead
  };

  Fault(Kind of_kind, const std::string& text, const gpu::LaunchShape& of_shape = {}, int at_line = 0)
      : std::runtime_error(text), kind(of_kind), shape(of_shape), line(at_line) {}

  Kind kind;
  gpu::LaunchShape shape;
  int line;  // of the user's text, or 0 if it is not known
};

// Something that the simulator found wrong, whatever the result.
struct SimulatorFinding {
  simulator::Code code = simulator::Code::race;
  std::string text;        // whole sentences, which name the lines
  std::vector<int> lines;  // of the user's text, the main one first

  [[nodiscard]] bool is_like(const SimulatorFinding& other) const { return code == other.code && lines == other.lines; }
};

struct LaunchOptions {
  bool cold = false;    // flush the L2 cache first
  bool traced = false;  // record a timeline in Launched::trace
};

// What was measured during one call of Launcher::launch().
struct Launched {
  // For all the launches together, by CUDA events. The simulator gives the host's, which serve only to pace the work.
  double seconds = 0;
  std::int64_t launches = 0;                // a user's host function may make any number of kernel launches
  gpu::LaunchShape shape;                   // the grid and block of the last launch
  gpu::Trace trace;                         // empty unless LaunchOptions::traced was set
  std::int64_t simulated_instructions = 0;  // counted once for each warp
};

// A pitched array in the launcher's memory whose bytes are only zero or non-zero, such as Life's cells. put_bits() and
// get_bits() transfer it as one bit for each byte: in 64-bit words, lowest bit first, with each row starting a new
// word.
struct ByteRows {
  Address address = 0;
  std::int64_t pitch = 0;  // bytes from one row to the next
  std::int64_t width = 0;
  std::int64_t rows = 0;
};

// A loaded kernel, together with the memory that it runs on. It knows nothing of any workload. Worker is the real
// launcher, and tests without a GPU substitute one that calls a host function. Calls throw Fault or MachineError.
class Launcher {
 public:
  Launcher() = default;
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  virtual ~Launcher() = default;

  virtual Address allocate(std::int64_t bytes) = 0;
  virtual void release(Address address) noexcept = 0;
  virtual void fill(Address address, std::byte value, std::int64_t bytes) = 0;
  // put() copies from the host into the launcher's memory, and get() copies back.
  virtual void put(Address address, std::span<const std::byte> bytes) = 0;
  virtual void get(Address address, std::span<std::byte> bytes) = 0;
  // The same for ByteRows. put_bits() writes bytes of 0 or 1.
  virtual void put_bits(const ByteRows& rows, const std::uint64_t* words) = 0;
  virtual void get_bits(const ByteRows& rows, std::uint64_t* words) = 0;

  // Runs a bounds-checked copy of the kernel once, so that a wild address becomes a Fault that names the line, and
  // never reaches the GPU's memory system. It does nothing if the code has no such copy. It writes to the arrays as a
  // launch does, but may stop part of the way through.
  virtual void dry_run(const Words& /*words*/) {}

  // Launches the kernel once for each list of arguments, back to back, and times the launches together. The lists may
  // name different arrays, but must have the same numbers, because the grid is worked out from the first list alone.
  // This thread's gpu::LaunchWatch, if it has one, is told of each launch beforehand.
  virtual Launched launch(std::span<const Words> sequence, const LaunchOptions& options) = 0;
  // Returns what the user's code has printed since the last call of this function.
  virtual std::string take_printed() = 0;

  // The text of the code that it runs.
  [[nodiscard]] virtual std::string source() const { return {}; }

  [[nodiscard]] virtual bool simulates() const { return false; }
  // Returns what the simulator has found since the last call of this function, in a launch that threw a Fault too.
  virtual std::vector<SimulatorFinding> take_findings() { return {}; }
};

// The byte that outputs are filled with before a launch, so that an element which the kernel never writes stands out.
constexpr std::byte usual_poison{0xa5};

// Owns an array in a launcher's memory, with spare memory before and after it. A small overrun lands in these guards,
// where the check can detect it. In the simulator there are none, since it checks each access against the allocation
// itself. The launcher must outlive the array.
class GuardedArray {
 public:
  static std::int64_t guard_bytes(const Launcher& launcher) { return launcher.simulates() ? 0 : 256 << 10; }

  // Fills the array and both guards with `value`, if there is one.
  GuardedArray(Launcher& launcher, std::int64_t bytes, std::optional<std::byte> value)
      : bytes_(bytes), guard_bytes_(guard_bytes(launcher)), whole_(nullptr, Releaser{&launcher}) {
    whole_.reset(from_word<void*>(launcher.allocate(whole_bytes())));
    if (value) launcher.fill(whole(), *value, whole_bytes());
  }

  // address() and bytes() describe the array itself. whole() and whole_bytes() include the guards.
  [[nodiscard]] Address address() const { return whole() + guard_bytes_; }
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }
  [[nodiscard]] Address whole() const { return reinterpret_cast<Address>(whole_.get()); }
  [[nodiscard]] std::int64_t whole_bytes() const { return bytes_ + 2 * guard_bytes_; }

 private:
  struct Releaser {
    Launcher* launcher;
    void operator()(void* memory) const { launcher->release(reinterpret_cast<Address>(memory)); }
  };
  std::int64_t bytes_;
  std::int64_t guard_bytes_;
  std::unique_ptr<void, Releaser> whole_;
};

// The copies of a Call's arrays in a launcher's memory. The memory is reused for the next call if it is large enough.
class PlacedCall {
 public:
  // Copies the inputs to the launcher, and fills the outputs with usual_poison. Returns the arguments to launch with.
  Words place(Launcher& launcher, const Call& call);
  // Copies the outputs back into the call's arrays on the host.
  void fetch(Launcher& launcher, const Call& call) const;
  [[nodiscard]] const std::vector<GuardedArray>& arrays() const { return arrays_; }

 private:
  std::vector<GuardedArray> arrays_;
};

}  // namespace warpscope::user_code
