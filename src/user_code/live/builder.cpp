#include "user_code/live/builder.hpp"

#include "core/error.hpp"

namespace warpscope::user_code {

Builder::Builder(const Contract& contract, gpu::Probe probe, std::function<void()> wake)
    : contract_(contract),
      probe_(std::move(probe)),
      wake_(std::move(wake)),
      checker_(contract),
      thread_([this](const std::stop_token& closing) { serve(closing); }) {}

void Builder::request(Source source, double time_limit) {
  cancel();
  const std::scoped_lock lock(mutex_);
  stop_ = {};
  order_ = {std::move(source), time_limit, stop_.get_token()};
  status_.phase = Status::Phase::compiling;
  ordered_.notify_one();
}

void Builder::cancel() {
  const std::scoped_lock lock(mutex_);
  stop_.request_stop();
  order_.reset();
  status_ = {};
  delivery_.reset();
}

Builder::Status Builder::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

std::optional<Builder::Delivery> Builder::take_delivery() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(delivery_, std::nullopt);
}

void Builder::publish(const Order& order, const std::function<void()>& change) {
  const std::scoped_lock lock(mutex_);
  if (order.stop.stop_requested()) return;
  change();
  wake_();
}

void Builder::serve(const std::stop_token& closing) {
  std::unique_lock lock(mutex_);
  while (ordered_.wait(lock, closing, [this] { return order_.has_value(); })) {
    const Order order = std::exchange(order_, std::nullopt).value_or(Order{});
    lock.unlock();
    try {
      carry_out(order, closing);
    } catch (const std::exception& error) {
      publish(order, [&] { status_.obstacle = describe(error); });
    }
    publish(order, [this] { status_.phase = Status::Phase::idle; });
    lock.lock();
  }
}

void Builder::carry_out(const Order& order, const std::stop_token& closing) {
  // Starting CUDA takes longer than NVRTC does, so a worker serves until it dies.
  const bool fresh = probe_.device && !(worker_ && worker_->alive());
  if (fresh) worker_ = std::make_shared<Worker>(closing);
  const auto built = std::make_shared<const Build>(build(contract_, order.source, probe_, order.stop));
  publish(order, [&] { status_.build = built; });
  if (built->failed()) return;
  if (!probe_.device) throw MachineError("it cannot run here, because " + probe_.problem);
  if (fresh) worker_->wait_until_ready();
  publish(order, [&] {
    delivery_ = {built, worker_};
    status_.phase = Status::Phase::checking;
  });

  // The check has a worker of its own: a size that crashes it may be one that the pane never has.
  Worker examiner(order.stop);
  examiner.load(built->binary, order.time_limit);
  const auto check_result = std::make_shared<const CheckResult>(checker_.check(examiner, order.stop));
  publish(order, [&] { status_.check_result = check_result; });
}

}  // namespace warpscope::user_code
