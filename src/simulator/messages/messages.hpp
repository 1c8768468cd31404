#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "simulator/messages/capture_messages.hpp"
#include "simulator/model/launch.hpp"

// What `inspect` and the runtime in a user's program say to each other.
namespace warpscope::simulator {

// The environment variable that holds the settings, and the descriptor on which the messages come back, one on a line.
constexpr const char* settings_variable = "WARPSCOPE_RUNTIME";
constexpr int message_descriptor = 3;

struct Settings {
  bool on_card = false;
  std::string cudart;  // the path of NVIDIA's libcudart, for a card and for the texts of errors
  std::vector<std::string> library_folders;
  double seconds = 0;  // a launch that is still running this long after the start ends the program. 0 for no limit
  std::int64_t memory_bytes = 0;  // the simulated device's. More is refused, as on a card
  std::string capture_folder;     // if there is one, the run is captured there
  std::int64_t first_captured_launch = 0;
  std::vector<std::int64_t> raced_launches;  // on a card, each of these is first timed over many samples
};

// Sent before the first message that names this call.
struct Backtrace {
  HostCall call = no_call;
  // Addresses within the program's file, as addr2line takes them, innermost first. Each lies in its call instruction.
  std::vector<std::uint64_t> addresses;
};

struct LaunchReport {
  std::string kernel;
  Extent grid;
  Extent block;
  std::int64_t shared_bytes = 0;  // static and dynamic
  int stream = 0;                 // 0 is the default stream, and the others count up as they are made
  HostCall call = no_call;
  std::int64_t simulated_blocks = 0;
  Counters counters;
  std::vector<LineCounters> lines;
};

// The card's time for a launch, which follows its report. Launches count from 0, in the order of their reports.
struct LaunchTime {
  std::int64_t launch = 0;
  double milliseconds = 0;
};

// Sent a few times a second during a long launch.
struct Progress {
  std::string kernel;
  std::int64_t blocks_done = 0;
  std::int64_t blocks = 0;
};

// A remark for the user that is no fault, such as that the program asked the simulator for a time. Each is sent once.
struct Remark {
  std::string text;
  HostCall call = no_call;  // the line that it is about, if any, such as that of a crash
};

// A repeated finding comes in several messages, whose counts add up.
// The runtime ends the program after a Refusal, and after a finding of the host's use of memory or of the time limit.
using Message = std::variant<Backtrace, Finding, Refusal, LaunchReport, LaunchTime, Progress, Remark, ArrayReport,
                             CallReport, LaunchCapture, RacedTime>;

std::string encode(const Settings& settings);
Settings decode_settings(std::string_view text);

// One line, without its newline.
std::string encode(const Message& message);
// Nothing if the line is not a message. The program may write anything on any descriptor.
std::optional<Message> decode_message(std::string_view line);

}  // namespace warpscope::simulator
