#include "engine/session/engine.hpp"

#include <utility>

#include "core/error.hpp"
#include "engine/scene/scene_input.hpp"

namespace warpscope {

Engine::Engine(const Workload& workload, gpu::Probe probe, std::function<void()> wake)
    : workload_(workload),
      wake_(std::move(wake)),
      context_(std::move(probe)),
      session_(workload, context_),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void Engine::post(Command command, std::string done) {
  const std::scoped_lock lock(mutex_);
  tasks_.push_back({std::move(command), std::move(done)});
  called_.notify_one();
}

void Engine::post_latest(const std::string& key, Command command) {
  const std::scoped_lock lock(mutex_);
  if (!tasks_.empty() && tasks_.back().key == key) tasks_.pop_back();
  tasks_.push_back({.command = std::move(command), .key = key});
  called_.notify_one();
}

void Engine::open(const Values& values) {
  prepare_then([this, values](const std::stop_token& stop) { return workload_.prepare(values, stop); },
               [](Session& session, const auto& problem) { session.load(problem); });
}

void Engine::open_scene(Scene scene) {
  const auto kept = std::make_shared<Scene>(std::move(scene));
  kept->workload = &workload_;
  prepare_then([kept](const std::stop_token& stop) { return prepare_scene(*kept, stop); },
               [kept](Session& session, const auto& problem) { session.load_scene(problem, std::move(*kept)); });
}

void Engine::prepare_then(std::function<std::shared_ptr<const Problem>(const std::stop_token&)> prepare,
                          std::function<void(Session&, const std::shared_ptr<const Problem>&)> load) {
  cancel_opening();
  Opening& opening = openings_.emplace_back();
  opening.thread =
      std::jthread([this, prepare = std::move(prepare), load = std::move(load), &opening](const std::stop_token& stop) {
        std::shared_ptr<const Problem> problem;
        std::exception_ptr error;
        try {
          problem = prepare(stop);
        } catch (...) {
          error = std::current_exception();
        }
        post([problem, error, stop, load](Session& session) {
          if (stop.stop_requested()) return;
          if (error) std::rethrow_exception(error);
          load(session, problem);
        });
        opening.finished = true;
        wake_();
      });
}

bool Engine::opening() const {
  return !openings_.empty() && !openings_.back().finished && !openings_.back().thread.get_stop_token().stop_requested();
}

void Engine::cancel_opening() {
  for (Opening& opening : openings_) opening.thread.request_stop();
  openings_.remove_if([](const Opening& opening) { return opening.finished.load(); });
}

std::shared_ptr<const Snapshot> Engine::snapshot() const {
  const std::scoped_lock lock(mutex_);
  return snapshot_;
}

bool Engine::has_news_since(const Snapshot& seen) const {
  const std::scoped_lock lock(mutex_);
  return !tasks_.empty() || running_tasks_ || snapshot_.get() != &seen;
}

std::optional<Notice> Engine::take_notice() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(notice_, std::nullopt);
}

void Engine::request_pictures(const View& view, std::vector<Canvas> canvases, std::vector<std::size_t> shown) {
  const std::scoped_lock lock(mutex_);
  request_ = {view, std::move(canvases), std::move(shown)};
  called_.notify_one();
}

bool Engine::painting() const {
  const std::scoped_lock lock(mutex_);
  return request_.has_value();
}

std::int64_t Engine::painted_revision() const {
  const std::scoped_lock lock(mutex_);
  return painted_revision_;
}

// Pictures are normally painted between rounds, when the panes are at the same step. A request does not wait long for a
// slow round, though, and least of all when the camera has moved.
bool Engine::time_to_paint() const {
  if (!request_) return false;
  const double patience = request_->view == painted_view_ ? 0.25 : 0.02;
  return session_.between_rounds() || request_->age.seconds() > patience;
}

void Engine::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (called_.wait(lock, stop, [&] { return !tasks_.empty() || request_ || session_.has_work(); }) &&
         !stop.stop_requested()) {
    const std::deque<Task> tasks = std::exchange(tasks_, {});
    running_tasks_ = !tasks.empty();
    const std::optional<PictureRequest> request = time_to_paint() ? request_ : std::nullopt;
    lock.unlock();

    for (const Task& task : tasks) attempt([&] { task.command(session_); }, task.done);
    if (request) {
      attempt([&] { session_.paint(request->view, request->canvases, request->shown); });
      painted_view_ = request->view;
    } else if (session_.has_work()) {
      attempt([&] { session_.work(); });
    }
    const bool news = !tasks.empty() || request || session_.between_rounds();
    auto snapshot = news ? std::make_shared<const Snapshot>(session_.snapshot()) : nullptr;

    lock.lock();
    if (!news) continue;
    if (request) {
      painted_revision_ = snapshot->revision;
      request_.reset();
    }
    snapshot_ = std::move(snapshot);
    running_tasks_ = false;
    wake_();
  }
}

void Engine::attempt(const std::function<void()>& action, const std::string& done) {
  Notice notice{done};
  try {
    action();
  } catch (const std::exception& error) {
    notice = {describe(error), true};
  }
  if (notice.text.empty()) return;
  const std::scoped_lock lock(mutex_);
  notice_ = std::move(notice);
}

}  // namespace warpscope
