#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace warpscope {

enum class ExitStatus { done = 0, difference = 1, bad_input = 2, machine = 3 };

// The user's input is at fault: a file, a flag or a value. As with MachineError, the text is one line for the user,
// which says where the fault is, what caused it, and what to do.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The request is valid, but this machine cannot carry it out, or a write failed.
class MachineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The error as one line that is safe to print, whatever a user's file put into it.
std::string describe(const std::exception& error);

ExitStatus exit_status_of(const std::exception& error);

// Prints a line on stderr, after the prefix "warpscope: ".
void tell_user(const std::string& line) noexcept;

}  // namespace warpscope
