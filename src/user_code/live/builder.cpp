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
  pending_ = {std::move(source), time_limit, stop_.get_token()};
  status_.phase = Status::Phase::compiling;
  requested_.notify_one();
}

void Builder::cancel() {
  const std::scoped_lock lock(mutex_);
  stop_.request_stop();
  pending_.reset();
  status_ = {};
  compiled_.reset();
}

Builder::Status Builder::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

std::optional<Builder::CompiledKernel> Builder::take_compiled() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(compiled_, std::nullopt);
}

void Builder::publish(const BuildRequest& build_request, const std::function<void()>& change) {
  const std::scoped_lock lock(mutex_);
  if (build_request.stop.stop_requested()) return;
  change();
  wake_();
}

void Builder::serve(const std::stop_token& closing) {
  std::unique_lock lock(mutex_);
  while (requested_.wait(lock, closing, [this] { return pending_.has_value(); })) {
    const BuildRequest build_request = std::exchange(pending_, std::nullopt).value_or(BuildRequest{});
    lock.unlock();
    try {
      compile_and_check(build_request, closing);
    } catch (const std::exception& error) {
      publish(build_request, [&] { status_.obstacle = describe(error); });
    }
    publish(build_request, [this] { status_.phase = Status::Phase::idle; });
    lock.lock();
  }
}

void Builder::compile_and_check(const BuildRequest& build_request, const std::stop_token& closing) {
  // Starting CUDA in a new worker takes longer than compiling with NVRTC, so a card's worker is reused until it dies.
  const bool fresh = probe_.device && !(worker_ && worker_->alive());
  if (fresh) worker_ = std::make_shared<Worker>(Worker::Machine::card, closing);
  const std::stop_token& stop = build_request.stop;
  const auto built = std::make_shared<const Build>(build(contract_, build_request.source, probe_, stop));
  publish(build_request, [&] { status_.build = built; });
  if (built->failed()) return;
  if (fresh) worker_->wait_until_ready();
  const auto simulating = probe_.simulation ? std::make_shared<Worker>(Worker::Machine::simulator, closing) : nullptr;
  publish(build_request, [&] {
    if (simulating) compiled_ = {built, simulating};
    status_.phase = Status::Phase::checking;
  });

  const auto check_result = std::make_shared<const CheckResult>(
      probe_.device ? check_with_card(built, build_request)
                    : checker_.simulate(*built, false, build_request.time_limit, stop));
  publish(build_request, [&] { status_.check_result = check_result; });
}

CheckResult Builder::check_with_card(const std::shared_ptr<const Build>& built, const BuildRequest& build_request) {
  CheckResult simulation = checker_.simulate(*built, true, build_request.time_limit, build_request.stop);
  publish(build_request, [&] {
    compiled_ = simulation.is_unsafe() ? CompiledKernel{built, nullptr, simulation.findings.front().text}
                                       : CompiledKernel{built, worker_};
  });
  if (!simulation.passed()) return simulation;

  // The check uses a separate worker, so that a crash at a size which the pane never runs does not stop the pane.
  Worker check_worker(Worker::Machine::card, build_request.stop);
  check_worker.load(*built, build_request.time_limit);
  return checker_.check(check_worker, simulation, build_request.stop);
}

}  // namespace warpscope::user_code
