#pragma once

#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <thread>

#include "core/error.hpp"
#include "program/monitor.hpp"
#include "ui/widgets/background.hpp"

namespace warpscope::ui {

struct TaskProgress {
  std::string activity;
  std::optional<double> share;
};

// Work on a thread of its own, of which only the latest is wanted. Starting or cancelling never waits for the last.
template <class Result>
class Task {
 public:
  // The work must capture by value.
  void start(std::function<Result(const program::Monitor&)> work) {
    cancel();
    Attempt& attempt = attempts_.emplace_back();
    std::packaged_task<Result(std::stop_token)> task([&attempt, work = std::move(work)](std::stop_token stop) {
      return work({std::move(stop), [&attempt](const std::string& activity, std::optional<double> share) {
                     const std::scoped_lock lock(attempt.mutex);
                     attempt.progress = {activity, share};
                   }});
    });
    attempt.result = task.get_future();
    attempt.thread = std::jthread(std::move(task));
    is_running_ = true;
  }

  void cancel() {
    is_running_ = false;
    for (Attempt& attempt : attempts_) attempt.thread.request_stop();
    attempts_.remove_if([](const Attempt& attempt) {
      return attempt.result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
  }

  // From start() until its result has been taken.
  [[nodiscard]] bool is_running() const { return is_running_; }

  [[nodiscard]] TaskProgress progress() const {
    if (!is_running_) return {};
    const std::scoped_lock lock(attempts_.back().mutex);
    return attempts_.back().progress;
  }

  // The result, once, when it has arrived. Throws what the work threw.
  std::optional<Result> take() {
    if (!is_running_ || !has_arrived(attempts_.back().result)) return std::nullopt;
    std::future<Result> result = std::move(attempts_.back().result);
    attempts_.pop_back();
    is_running_ = false;
    return result.get();
  }

 private:
  struct Attempt {
    mutable std::mutex mutex;
    TaskProgress progress;
    std::future<Result> result;
    std::jthread thread;  // last, so that it is joined first
  };

  std::list<Attempt> attempts_;
  bool is_running_ = false;
};

// A value that is worked out in the background, again whenever its key changes. Call poll() once a frame.
template <class Result>
class Computed {
 public:
  // Does nothing if that is the key already. The value is null until the work is done.
  void request(const std::string& key, std::function<Result(const program::Monitor&)> work) {
    if (key == key_) return;
    clear();
    key_ = key;
    task_.start(std::move(work));
  }

  void clear() {
    task_.cancel();
    key_.clear();
    value_.reset();
    error_.clear();
  }

  void poll() try {
    if (std::optional<Result> result = task_.take()) value_ = std::make_shared<const Result>(std::move(*result));
  } catch (const std::exception& error) {
    error_ = describe(error);
  }

  [[nodiscard]] const std::shared_ptr<const Result>& value() const { return value_; }
  // The key of value(), or empty while there is none.
  [[nodiscard]] std::string value_key() const { return value_ ? key_ : ""; }
  [[nodiscard]] const std::string& error() const { return error_; }
  [[nodiscard]] bool is_running() const { return task_.is_running(); }
  [[nodiscard]] TaskProgress progress() const { return task_.progress(); }

 private:
  Task<Result> task_;
  std::string key_;
  std::shared_ptr<const Result> value_;
  std::string error_;
};

}  // namespace warpscope::ui
