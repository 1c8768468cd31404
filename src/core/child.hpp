#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace warpscope {

// Thrown by a wait whose stop token was set.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("it was cancelled") {}
};

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  // Takes what a system call returned, and throws MachineError if that failed.
  explicit Descriptor(int number);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_ = -1;
};

// A child process in a process group of its own. Destroying this object kills the whole group, unless the child has
// been seen to end.
class Child {
 public:
  static constexpr int highest_descriptor = 5;

  // Starts `command`, whose first word is looked up in PATH. In `descriptors`, each key is a descriptor number in the
  // child, at most highest_descriptor, and its value is the descriptor of this process that the child gets under that
  // number. Throws std::system_error if the program cannot be started.
  Child(std::vector<std::string> command, const std::map<int, int>& descriptors);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { end(); }

  // The status from waitpid(), or nothing while the child is still running. It does not block.
  std::optional<int> status();
  // Kills the child's process group if the child has not ended, and returns the status from waitpid().
  int end();

 private:
  pid_t id_ = 0;
  std::optional<int> status_;
};

}  // namespace warpscope
