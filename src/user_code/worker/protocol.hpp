#pragma once

#include <array>
#include <span>

#include "engine/data/band.hpp"
#include "user_code/contract/launcher.hpp"

// What the program and its worker say to each other. A request and its reply are each one packet on a socket, and
// anything long goes through a band of memory that both have mapped.
namespace warpscope::user_code {

constexpr const char* worker_flag = "--kernel-worker";
constexpr int socket_descriptor = 3;
constexpr int band_descriptor = 4;

struct Request {
  enum class Kind { greet, load, allocate, release, fill, put, get, put_bits, get_bits, dry_run, launch };

  Kind kind = Kind::greet;
  Address address = 0;
  // For `load`, of the code. The band has that, and then the symbol and the bounds-checked copy, each with a zero byte.
  std::int64_t bytes = 0;
  std::byte value{};
  ByteRows rows;
  LaunchOptions options;
  double seconds = 0;  // after which a dry run gives up
  // For `dry_run` and `launch`. The band has the arguments of each launch, one list after another.
  std::size_t launches = 0;
  std::size_t words_a_launch = 0;
};

struct Reply {
  enum class Outcome { done, refused, crashed, machine_error };

  Outcome outcome = Outcome::done;
  Address address = 0;
  double seconds = 0;
  std::int64_t launches = 0;
  gpu::LaunchShape shape;
  std::array<char, 512> text{};
};

// The band, mapped into this process.
class SharedBand {
 public:
  static constexpr std::int64_t bytes = band_limit_bytes;

  explicit SharedBand(int descriptor);

  [[nodiscard]] std::byte* data() const { return memory_.get(); }

  void write(gpu::Trace trace) const;
  [[nodiscard]] gpu::Trace read_trace() const;

 private:
  struct Unmapper {
    void operator()(std::byte* memory) const;
  };
  std::unique_ptr<std::byte, Unmapper> memory_;
};

}  // namespace warpscope::user_code
