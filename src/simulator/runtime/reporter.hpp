#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "simulator/messages/messages.hpp"

namespace warpscope::simulator::runtime {

// Tells `inspect` what the program does, and holds what kernels print until a card would show it.
class Reporter {
 public:
  // Sends nothing if the program was started by hand, since the descriptor is then not ours.
  explicit Reporter(bool is_heard);

  void send(const Message& message);
  // Numbers the calls that led here, in the program's own file. A signal handler gets those of the interrupted code.
  HostCall backtrace();
  void report(const Finding& finding);
  void remark(const std::string& text);
  [[noreturn]] void refuse(const Refusal& refusal);
  [[noreturn]] void end_program(int status);

  void hold_output(const LaunchResult& result);
  [[nodiscard]] bool holds_output() const { return !output_.empty(); }
  void release_output();
  // Gives all that is held back: output, and the counts of repeated findings.
  void flush();

 private:
  struct Repeats {
    Finding unsent;
    std::int64_t sent = 0;
  };
  using Lines = std::vector<std::tuple<std::string, int, HostCall>>;

  void send_repeats(Repeats& repeats);

  int descriptor_ = -1;
  std::map<std::vector<std::uint64_t>, HostCall> backtraces_;
  std::map<std::tuple<Code, std::string, Lines>, Repeats> findings_;
  std::set<std::string> remarks_;
  std::string output_;
  std::string errors_;
};

}  // namespace warpscope::simulator::runtime
