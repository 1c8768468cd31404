#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope::simulator {

// The number that the runtime gave to the backtrace of one of the host's calls. Its line is looked up after the run.
using HostCall = int;
constexpr HostCall no_call = -1;

// Where in a launch something happened, so that a replay can go there. What is not known is -1.
struct Site {
  std::int64_t block = -1;
  int thread = 0;
  std::int64_t operation = -1;  // as in Step
  std::int64_t time = -1;       // likewise
  std::int64_t offset = -1;     // of the byte, in its array
  std::int64_t launch = -1;     // its number in the program, which `inspect` adds

  bool operator==(const Site&) const = default;
};

// A line of device code, or else a call on the host.
struct Place {
  std::string file;
  int line = 0;
  HostCall call = no_call;
  std::string note;  // what happens there, in a few words: "thread 3 of block 0 reads it"
  Site site;

  bool operator==(const Place&) const = default;
};

enum class Code {
  launch_refused,
  call_failed,
  out_of_bounds,
  misaligned,
  host_pointer,
  freed,
  uninitialised,
  race,
  barrier,
  trap,
  time_limit,
};

// "out-of-bounds"
std::string_view name_of(Code code);

// In a finding's text, this stands for the array that Finding::allocation made. Only the source line has its name.
constexpr std::string_view array_mark = "{array}";

struct Finding {
  Code code = Code::call_failed;
  std::string text;           // whole sentences, with no line numbers
  std::string kernel;         // empty for a fault on the host
  std::vector<Place> places;  // the main one first
  HostCall allocation = no_call;
  std::int64_t count = 1;  // how often it happened. The text tells of one time

  bool operator==(const Finding&) const = default;
};

// Something that the program uses and the simulator lacks.
struct Refusal {
  std::string what;  // "a texture (tex.2d.v4.f32.f32)"
  Place place;
};

}  // namespace warpscope::simulator
