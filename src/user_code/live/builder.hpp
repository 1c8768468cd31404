#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "user_code/check/checker.hpp"
#include "user_code/worker/worker.hpp"

namespace warpscope::user_code {

// Compiles a kernel and then checks it, in the background. A newer text cancels an older one.
class Builder {
 public:
  struct Status {
    enum class Phase { idle, compiling, checking };

    Phase phase = Phase::idle;
    std::shared_ptr<const Build> build;
    std::shared_ptr<const CheckResult> check_result;
    std::string obstacle;  // why it cannot be compiled or run on this machine
  };

  // A kernel that has compiled, and a worker that is ready for it. That may be the last kernel's worker.
  struct Delivery {
    std::shared_ptr<const Build> build;
    std::shared_ptr<Worker> worker;
  };

  // `wake` is called, from another thread, whenever there is news.
  Builder(const Contract& contract, gpu::Probe probe, std::function<void()> wake);
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder() { cancel(); }

  void request(Source source, double time_limit);
  // Forgets the status and the delivery too.
  void cancel();

  [[nodiscard]] Status status() const;
  std::optional<Delivery> take_delivery();

 private:
  struct Order {
    Source source;
    double time_limit = 0;
    std::stop_token stop;
  };

  void serve(const std::stop_token& closing);
  void carry_out(const Order& order, const std::stop_token& closing);
  // Makes a change under the lock, unless the order was cancelled.
  void publish(const Order& order, const std::function<void()>& change);

  const Contract& contract_;
  gpu::Probe probe_;
  std::function<void()> wake_;

  // Only the builder's thread touches these.
  Checker checker_;
  std::shared_ptr<Worker> worker_;

  mutable std::mutex mutex_;
  std::condition_variable_any ordered_;
  std::optional<Order> order_;
  std::stop_source stop_;
  Status status_;
  std::optional<Delivery> delivery_;
  std::jthread thread_;
};

}  // namespace warpscope::user_code
