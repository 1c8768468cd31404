#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "core/stopwatch.hpp"
#include "engine/session/session.hpp"

namespace warpscope {

// A message for the window to show.
struct Notice {
  std::string text;
  bool error = false;
  bool lasts = error;  // it stays until it is dismissed
};

// Runs a session on a thread of its own, so that the window never waits on a kernel or a file. The window sends it
// commands and canvases, and reads snapshots. All the public functions must be called from the same thread.
class Engine {
 public:
  using Command = std::function<void(Session&)>;

  // `wake` is called, from another thread, whenever there is something new to show.
  Engine(const Workload& workload, gpu::Probe probe, std::function<void()> wake);

  // Queues a command. If the command throws, the error becomes a notice. If it succeeds, `done` does, unless it is
  // empty.
  void post(Command command, std::string done = {});

  // Like post(), for a control that is being dragged: if the last command in the queue has the same key, it is
  // replaced.
  void post_latest(const std::string& key, Command command);

  // Prepares a problem in the background while the present one runs on, and then loads it.
  void open(const Values& values);
  void open_scene(Scene scene);
  [[nodiscard]] bool opening() const;
  void cancel_opening();

  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const;
  // Whether there is a later snapshot than `seen`, or a command that will make one.
  [[nodiscard]] bool has_news_since(const Snapshot& seen) const;
  [[nodiscard]] std::optional<Notice> take_notice();

  // Asks for a call of Session::paint(). The engine may write to the canvases until painting() is false again.
  void request_pictures(const View& view, std::vector<Canvas> canvases, std::vector<std::size_t> shown = {});
  [[nodiscard]] bool painting() const;
  // The revision of the snapshot that the last pictures show.
  [[nodiscard]] std::int64_t painted_revision() const;

 private:
  struct Task {
    Command command;
    std::string done;
    std::string key;
  };
  struct PictureRequest {
    View view;
    std::vector<Canvas> canvases;
    std::vector<std::size_t> shown;
    Stopwatch age;
  };
  struct Opening {
    std::atomic<bool> finished = false;
    std::jthread thread;
  };

  void prepare_then(std::function<std::shared_ptr<const Problem>(const std::stop_token&)> prepare,
                    std::function<void(Session&, const std::shared_ptr<const Problem>&)> load);
  void serve(const std::stop_token& stop);
  [[nodiscard]] bool time_to_paint() const;
  void attempt(const std::function<void()>& action, const std::string& done = {});

  const Workload& workload_;
  std::function<void()> wake_;

  // Only the engine's thread touches these.
  Context context_;
  Session session_;
  View painted_view_;

  mutable std::mutex mutex_;
  std::condition_variable_any called_;
  std::deque<Task> tasks_;
  bool running_tasks_ = false;  // some have left the queue, and their snapshot is not out yet
  std::optional<PictureRequest> request_;
  std::shared_ptr<const Snapshot> snapshot_ = std::make_shared<const Snapshot>();
  std::optional<Notice> notice_;
  std::int64_t painted_revision_ = -1;

  // The threads come last, so that they stop before anything that they use is destroyed.
  std::list<Opening> openings_;  // all but the last have been cancelled
  std::jthread thread_;
};

}  // namespace warpscope
