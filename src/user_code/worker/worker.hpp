#pragma once

#include <atomic>
#include <stop_token>

#include "core/child.hpp"
#include "user_code/compile/build.hpp"
#include "user_code/worker/protocol.hpp"
#include "user_code/worker/replayed_code.hpp"
#include "user_code/worker/simulator_log.hpp"

namespace warpscope::user_code {

// The seconds that a launch may take on the probe's GPU, or in the simulator if there is none, unless the user says.
double usual_time_limit(const gpu::Probe& probe);

// The Launcher that runs a user's code in a second process of this program. That process has its own CUDA context or
// simulator, so the code can crash or hang without harming the window. This guards against mistakes, and is not a
// security sandbox. Only one thread may use a Worker at a time.
class Worker final : public Launcher {
 public:
  enum class Machine { card, simulator };

  // Starts the process, without waiting for it to be ready. Once `stop` is requested, any call that is waiting for the
  // process kills it and throws Cancelled.
  explicit Worker(Machine machine, std::stop_token stop = {});

  // Unlike the other functions, alive() may be called from any thread.
  [[nodiscard]] bool alive() const { return alive_; }
  void wait_until_ready() { ask({}); }
  // Replaces the code that launch() runs, and allows each call `time_limit` seconds. Allocated memory is kept. In
  // the simulator this can be done only once, and before all else.
  void load(const Build& build, double time_limit);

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
  [[nodiscard]] std::string source() const override { return replayed_ ? replayed_->source() : ""; }
  [[nodiscard]] bool simulates() const override { return machine_ == Machine::simulator; }
  std::vector<SimulatorFinding> take_findings() override { return log_.take_findings(); }

 private:
  class PausedLaunch;

  // Sends a request and waits for its reply. Throws unless the outcome is `done`.
  Reply ask(const Request& request);
  Reply ask_with(std::span<const Words> sequence, Request request);
  Reply await_reply(double limit, double grace);
  // Tells this thread's watches of the launch before which the process has paused.
  void tell_watches(const gpu::LaunchShape& shape);
  void gather_printed();
  // Kills the process if it is still running, and returns its wait status.
  int end_process();

  Machine machine_;
  std::stop_token stop_;
  SimulatorLog log_;
  Descriptor transfer_file_;
  TransferBuffer transfer_;
  Descriptor socket_;
  Descriptor output_pipe_;  // carries the process's stdout and stderr
  std::unique_ptr<Child> child_;
  std::atomic<bool> alive_ = true;
  double time_limit_ = 0;
  std::string printed_;
  std::unique_ptr<ReplayedCode> replayed_;
};

// Whether these arguments, which follow the program's name, start a worker. A Worker runs the present executable again,
// so the main() of any program that makes one must test this, and call serve_as_worker() if it is true.
bool asks_for_worker(const std::vector<std::string>& arguments);

// The main loop of the worker process, in worker_process.cpp.
[[noreturn]] void serve_as_worker(const std::vector<std::string>& arguments);

}  // namespace warpscope::user_code
