#pragma once

#include <deque>
#include <functional>
#include <future>
#include <string>

namespace warpscope::ui {

// A piece of the user's work that an action could lose, such as the edits to a board.
struct UnsavedWork {
  std::string name;  // "your edits in Life"
  // Asks whether the work is unsaved. The answer may come from another thread, and it comes only after any save that
  // has been started.
  std::function<std::future<bool>()> unsaved;
  // Saves the work, or opens the dialog that does.
  std::function<void()> save;
};

// Holds an action back, and asks the user, until each piece of work that the action would lose is saved or discarded.
class UnsavedGuard {
 public:
  // `action` replaces any action that is still held.
  void hold(std::function<void()> action, std::deque<UnsavedWork> works);

  // Call it once a frame, unless a dialog is open. It runs the action once no unsaved work is left.
  void update();
  void draw();

  [[nodiscard]] bool asking() const { return asking_; }
  [[nodiscard]] bool waiting() const { return action_ && !asking_; }

 private:
  std::function<void()> action_;
  std::deque<UnsavedWork> works_;
  std::future<bool> answer_;  // whether works_.front() is unsaved
  bool asking_ = false;
};

}  // namespace warpscope::ui
