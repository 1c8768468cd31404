#include "inspect/host_lines.hpp"

#include <fmt/format.h>

#include <charconv>
#include <set>

#include "user_code/compile/log.hpp"

namespace warpscope::inspect {
namespace {

struct Frame {
  std::string function;  // mangled
  std::string file;
  int line = 0;
};

// An address has several frames if functions were inlined there. The innermost comes first.
using FramesByAddress = std::map<std::uint64_t, std::vector<Frame>>;

// addr2line prints each address, and then two lines for each frame: the function, and "FILE:LINE".
FramesByAddress parse_frames(std::string_view listing) {
  FramesByAddress frames;
  std::uint64_t address = 0;
  std::string_view function;
  for (const std::string_view line : user_code::lines_of(listing)) {
    const std::size_t colon = line.rfind(':');
    if (line.starts_with("0x")) {
      std::from_chars(line.data() + 2, line.data() + line.size(), address, 16);
    } else if (colon == std::string_view::npos) {
      function = line;
    } else {
      frames[address].push_back({std::string(function), std::string(line.substr(0, colon)),
                                 user_code::number_starting(line.substr(colon + 1))});
    }
  }
  return frames;
}

// A launch calls a host function that nvcc makes under the kernel's name, and that one calls nvcc's stubs. It has the
// lines of the kernel's definition, so the frame after the stubs is skipped too.
Place innermost_place(const std::vector<std::uint64_t>& backtrace, FramesByAddress& frames, UserFiles& files) {
  bool follows_stub = false;
  for (const std::uint64_t address : backtrace) {
    for (const Frame& frame : frames[address]) {
      const bool is_stub = frame.function.find("__device_stub_") != std::string::npos;
      if (std::exchange(follows_stub, is_stub) || is_stub) continue;
      if (Place place = files.place(frame.file, frame.line); place.known()) return place;
    }
  }
  return {};
}

}  // namespace

std::map<simulator::HostCall, Place> find_host_lines(const Transcript& transcript, Build& build,
                                                     const Toolchain& toolchain, const std::stop_token& stop) {
  std::set<std::uint64_t> addresses;
  for (const auto& [call, backtrace] : transcript.backtraces) addresses.insert(backtrace.begin(), backtrace.end());
  if (addresses.empty()) return {};
  std::string list;
  for (const std::uint64_t address : addresses) list += fmt::format("{:#x}\n", address);
  const user_code::ToolResult listing =
      build.folder.run({toolchain.addr2line, "--addresses", "--functions", "--inlines", "--exe=" + build.executable,
                        "@" + build.folder.add("addresses", list)},
                       stop);

  FramesByAddress frames = parse_frames(listing.log);
  std::map<simulator::HostCall, Place> places;
  for (const auto& [call, backtrace] : transcript.backtraces)
    places[call] = innermost_place(backtrace, frames, build.files);
  return places;
}

}  // namespace warpscope::inspect
