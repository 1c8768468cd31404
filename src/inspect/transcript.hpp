#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "inspect/report.hpp"
#include "simulator/messages/messages.hpp"

namespace warpscope::inspect {

// What the runtime said during a run, in bounded memory. Host calls have no lines yet.
class Transcript {
 public:
  // Later launches count only towards their groups.
  static constexpr std::size_t most_launches = 100'000;
  static constexpr std::size_t most_launch_bytes = 256 << 20;

  void add(simulator::Backtrace backtrace);
  void add(simulator::Finding finding);
  void add(simulator::Refusal refusal);
  void add(simulator::LaunchReport report);
  void add(const simulator::LaunchTime& time);
  void add(simulator::Progress latest) { progress = std::move(latest); }
  void add(simulator::Remark remark) { remarks.push_back(std::move(remark)); }
  void add(simulator::ArrayReport array);
  void add(simulator::CallReport call);
  void add(simulator::LaunchCapture launch);
  void add(const simulator::RacedTime& time) { capture.times[time.launch] = time; }

  [[nodiscard]] bool has(simulator::Code code) const;

  std::map<simulator::HostCall, std::vector<std::uint64_t>> backtraces;
  std::vector<simulator::Finding> findings;
  std::vector<simulator::Refusal> refusals;
  std::vector<simulator::Remark> remarks;
  std::int64_t launch_count = 0;
  std::vector<Launch> launches;
  std::vector<LaunchGroup> groups;  // by kernel and host call
  simulator::Progress progress;     // of the launch that is running, if it is a long one
  Capture capture;

 private:
  std::map<std::string, std::size_t> finding_numbers_;
  std::map<std::pair<std::string, simulator::HostCall>, std::size_t> group_numbers_;
  std::map<std::int64_t, std::size_t> groups_of_untimed_;  // for the latest launches
  std::size_t launch_bytes_ = 0;
  simulator::HostCall latest_launch_ = simulator::no_call;
};

}  // namespace warpscope::inspect
