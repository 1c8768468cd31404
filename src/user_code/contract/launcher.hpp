#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include "gpu/trace.hpp"
#include "user_code/contract/call.hpp"

namespace warpscope::user_code {

using Address = std::uint64_t;  // in the launcher's memory

// What a user's code did wrong, other than its result.
class Fault : public std::runtime_error {
 public:
  enum class Kind {
    refused,  // nothing ran, and the launcher can go on
    crashed,
    timed_out,
  };

  Fault(Kind of_kind, const std::string& text, const gpu::LaunchShape& of_shape = {})
      : std::runtime_error(text), kind(of_kind), shape(of_shape) {}

  Kind kind;
  gpu::LaunchShape shape;
};

struct LaunchOptions {
  bool cold = false;  // with L2 flushed
  bool traced = false;
};

struct Launched {
  double seconds = 0;
  std::int64_t launches = 0;
  gpu::LaunchShape shape;  // of the latest
  gpu::Trace trace;
};

// Rows of bytes that are 0 or not. They cross as bits, laid out as a band with no gaps between its rows.
struct ByteRows {
  Address address = 0;
  std::int64_t pitch = 0;
  std::int64_t width = 0;
  std::int64_t rows = 0;
};

// A user's kernel, with the memory that it runs on. It knows no workload. Calls throw Fault or MachineError.
class Launcher {
 public:
  Launcher() = default;
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  virtual ~Launcher() = default;

  virtual Address allocate(std::int64_t bytes) = 0;
  virtual void release(Address address) noexcept = 0;
  virtual void fill(Address address, std::byte value, std::int64_t bytes) = 0;
  virtual void put(Address address, std::span<const std::byte> bytes) = 0;
  virtual void get(Address address, std::span<std::byte> bytes) = 0;
  virtual void put_bits(const ByteRows& rows, const std::uint64_t* words) = 0;
  virtual void get_bits(const ByteRows& rows, std::uint64_t* words) = 0;

  // Runs the kernel once with bounds checks, if it can, so that a wild address is a Fault and never reaches the card.
  // It changes the arrays as a launch does, or less.
  virtual void dry_run(const Words& /*words*/) {}

  // Launches the kernel once for each list of arguments, back to back, and times them together. The lists may name
  // different arrays, but must have the same numbers: the grid is worked out from the first.
  virtual Launched launch(std::span<const Words> sequence, const LaunchOptions& options) = 0;
  // What the code has printed since the last call.
  virtual std::string take_printed() = 0;
};

constexpr std::byte usual_poison{0xa5};

// An array of the launcher's, between two guard bands.
class GuardedArray {
 public:
  static constexpr std::int64_t guard_bytes = 256 << 10;

  // All of it holds `value`.
  GuardedArray(Launcher& launcher, std::int64_t bytes, std::byte value)
      : bytes_(bytes), whole_(nullptr, Releaser{&launcher}) {
    whole_.reset(from_word<void*>(launcher.allocate(whole_bytes())));
    launcher.fill(whole(), value, whole_bytes());
  }

  [[nodiscard]] Address address() const { return whole() + guard_bytes; }
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }
  [[nodiscard]] Address whole() const { return reinterpret_cast<Address>(whole_.get()); }
  [[nodiscard]] std::int64_t whole_bytes() const { return bytes_ + 2 * guard_bytes; }

 private:
  struct Releaser {
    Launcher* launcher;
    void operator()(void* memory) const { launcher->release(reinterpret_cast<Address>(memory)); }
  };
  std::int64_t bytes_;
  std::unique_ptr<void, Releaser> whole_;
};

// A call's arrays in a launcher's memory. It keeps them for the next call, if they are large enough.
class PlacedCall {
 public:
  // Copies the inputs and poisons the outputs. Returns the kernel's arguments.
  Words place(Launcher& launcher, const Call& call);
  // Copies the outputs back.
  void fetch(Launcher& launcher, const Call& call) const;

 private:
  std::vector<GuardedArray> arrays_;
};

}  // namespace warpscope::user_code
