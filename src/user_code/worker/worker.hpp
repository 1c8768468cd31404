#pragma once

#include <atomic>
#include <stop_token>

#include "core/child.hpp"
#include "user_code/compile/build.hpp"
#include "user_code/worker/protocol.hpp"

namespace warpscope::user_code {

constexpr double usual_time_limit = 5;  // seconds

// A second process of this program, with a CUDA context of its own, that a user's code may crash or hang. It guards
// against mistakes, and is no sandbox. One thread uses it at a time.
class Worker final : public Launcher {
 public:
  // Does not wait for it. Once `stop` is set, a wait kills it and throws Cancelled.
  explicit Worker(std::stop_token stop = {});

  // Any thread may ask.
  [[nodiscard]] bool alive() const { return alive_; }
  void wait_until_ready() { ask({}); }
  // The code that launch() runs from now on, for up to `time_limit` seconds a call. Memory stays as it is.
  void load(const Binary& binary, double time_limit);

  Address allocate(std::int64_t bytes) override;
  void release(Address address) noexcept override;
  void fill(Address address, std::byte value, std::int64_t bytes) override;
  void put(Address address, std::span<const std::byte> bytes) override;
  void get(Address address, std::span<std::byte> bytes) override;
  void put_bits(const ByteRows& rows, const std::uint64_t* words) override;
  void get_bits(const ByteRows& rows, std::uint64_t* words) override;
  void dry_run(const Words& words) override;
  Launched launch(std::span<const Words> sequence, const LaunchOptions& options) override;
  std::string take_printed() override { return std::exchange(printed_, {}); }

 private:
  Reply ask(const Request& request);
  Reply ask_with(std::span<const Words> sequence, Request request);
  Reply await_reply(double limit);
  void gather_printed();
  int bury();

  std::stop_token stop_;
  Descriptor band_file_;
  SharedBand band_;
  Descriptor socket_;
  Descriptor printing_;
  std::unique_ptr<Child> child_;
  std::atomic<bool> alive_ = true;
  double time_limit_ = usual_time_limit;
  std::string printed_;
};

// Whether these are a worker's arguments, after the program's name. Any main() that makes a Worker must ask.
bool asks_for_worker(const std::vector<std::string>& arguments);

// The whole of a worker's process. It is defined in worker_process.cpp.
[[noreturn]] void serve_as_worker();

}  // namespace warpscope::user_code
