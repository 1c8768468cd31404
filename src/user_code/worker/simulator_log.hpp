#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/child.hpp"
#include "simulator/messages/messages.hpp"
#include "user_code/contract/launcher.hpp"

namespace warpscope::user_code {

// The simulator's messages from a worker, in terms of the user's text. They go through a file in memory, so the worker
// never waits to write one, and they outlast its crash.
class SimulatorLog {
 public:
  SimulatorLog();

  // The worker is to get this as simulator::message_descriptor.
  [[nodiscard]] int descriptor() const { return file_.get(); }

  // The names of the kernel's parameters, for a worker that numbers a finding's allocation by its argument.
  void name_arguments(std::vector<std::string> names) { argument_names_ = std::move(names); }

  // Reads and removes the messages so far. Call it only while the worker is idle or dead.
  void gather();

  // Each kind of finding comes once for its lines.
  std::vector<SimulatorFinding> take_findings() { return std::exchange(findings_, {}); }
  std::int64_t take_instructions() { return std::exchange(instructions_, 0); }

  // The cause of a worker's crash, if the messages give one, and otherwise `crash` itself.
  [[nodiscard]] Fault explain(const Fault& crash, double time_limit) const;

 private:
  void add(const simulator::Finding& finding);

  Descriptor file_;
  std::vector<std::string> argument_names_;
  std::vector<SimulatorFinding> findings_;
  std::int64_t instructions_ = 0;
  // Of the latest gather().
  std::optional<simulator::Refusal> refusal_;
  std::optional<simulator::Finding> last_fatal_;
};

// For the worker: writes a message as the simulator's runtime does.
void send_message(const simulator::Message& message, int descriptor = simulator::message_descriptor);

}  // namespace warpscope::user_code
