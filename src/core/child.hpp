#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace warpscope::user_code {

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

// A process in a group of its own, which is killed with this object.
class Child {
 public:
  static constexpr int highest_descriptor = 4;

  // `descriptors` maps the child's numbers to ours. Throws std::system_error if the program cannot be started.
  Child(std::vector<std::string> command, const std::map<int, int>& descriptors);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { end(); }

  // Its wait status, once it has ended.
  std::optional<int> status();
  // Kills it if it has not ended, and returns its wait status.
  int end();

 private:
  pid_t id_ = 0;
  std::optional<int> status_;
};

}  // namespace warpscope::user_code
