#pragma once

#include <deque>
#include <functional>
#include <future>
#include <string>

namespace warpscope::ui {

// Something of the user's that an action could lose.
struct Work {
  std::string name;  // "your edits in Life"
  // The answer may come from another thread. It comes after any saving that has been started.
  std::function<std::future<bool>()> unsaved;
  // Saves it, or opens the dialog that does.
  std::function<void()> save;
};

// Holds an action back until each work that it would lose is saved or given up.
class UnsavedGuard {
 public:
  // It takes the place of an action that is still held.
  void hold(std::function<void()> action, std::deque<Work> works);

  // Once a frame, unless a dialog is open. It may run the action.
  void update();
  void draw();

  [[nodiscard]] bool asking() const { return asking_; }
  [[nodiscard]] bool waiting() const { return action_ && !asking_; }

 private:
  std::function<void()> action_;
  std::deque<Work> works_;
  std::future<bool> answer_;  // for the first of them
  bool asking_ = false;
};

}  // namespace warpscope::ui
