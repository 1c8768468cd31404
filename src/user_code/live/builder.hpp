#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "user_code/check/checker.hpp"
#include "user_code/worker/worker.hpp"

namespace warpscope::user_code {

// Compiles a user's kernel and then checks it, on a background thread. A new request cancels the one before.
class Builder {
 public:
  struct Status {
    enum class Phase { idle, compiling, checking };

    Phase phase = Phase::idle;
    std::shared_ptr<const Build> build;
    std::shared_ptr<const CheckResult> check_result;  // null until the check has finished
    std::string obstacle;                             // why this machine cannot compile or run the kernel
  };

  // A kernel that has compiled, and a started worker to load it into. The worker may be the one that is still running
  // the previous kernel.
  struct CompiledKernel {
    std::shared_ptr<const Build> build;
    std::shared_ptr<Worker> worker;  // null if the kernel must not run
    std::string hazard;              // why not: the simulator found that it could make the card fault
  };

  // `wake` is called, from the builder's thread, whenever the status changes or a compiled kernel is ready.
  Builder(const Contract& contract, gpu::Probe probe, std::function<void()> wake);
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder() { cancel(); }

  // `time_limit` is the most seconds that a launch may take during the check.
  void request(Source source, double time_limit);
  // Cancels the request in progress, and clears the status and any compiled kernel that has not been taken.
  void cancel();

  [[nodiscard]] Status status() const;
  // Returns each compiled kernel once. It is ready before its check has finished, but a card gets it only after the
  // simulator's part.
  std::optional<CompiledKernel> take_compiled();

 private:
  struct BuildRequest {
    Source source;
    double time_limit = 0;
    std::stop_token stop;
  };

  void serve(const std::stop_token& closing);
  void compile_and_check(const BuildRequest& build_request, const std::stop_token& closing);
  CheckResult check_with_card(const std::shared_ptr<const Build>& built, const BuildRequest& build_request);
  // Calls `change` under the lock and wakes the caller, unless the request has been cancelled.
  void publish(const BuildRequest& build_request, const std::function<void()>& change);

  const Contract& contract_;
  gpu::Probe probe_;
  std::function<void()> wake_;

  // Only the builder's thread touches these.
  Checker checker_;
  std::shared_ptr<Worker> worker_;

  mutable std::mutex mutex_;
  std::condition_variable_any requested_;
  std::optional<BuildRequest> pending_;
  std::stop_source stop_;
  Status status_;
  std::optional<CompiledKernel> compiled_;
  std::jthread thread_;
};

}  // namespace warpscope::user_code
