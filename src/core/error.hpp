#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace warpscope {

enum class ExitStatus { done = 0, difference = 1, bad_input = 2, machine = 3 };

// An error's text is one line for the user: where, the cause, and what to do.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The request is sound, but this machine cannot do it, or a write failed.
class MachineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The error as one line that is safe to print, whatever a user's file put into it.
std::string describe(const std::exception& error);

ExitStatus exit_status_of(const std::exception& error);

// Prints a line on stderr, behind the program's name.
void tell_user(const std::string& line) noexcept;

}  // namespace warpscope
