#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/device.hpp"

// What is to be inspected, and how.
namespace warpscope::inspect {

// It is defined for a program that is built to run in the simulator.
constexpr const char* simulator_macro = "WARPSCOPE_SIMULATOR";

// Paths are as the user gave them, and the report spells them so.
struct Program {
  std::vector<std::string> sources;
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;  // NAME or NAME=VALUE
  std::string standard = "c++17";
  std::string submission;  // if there is one, the sources are its harness
  // A source that has a text here is compiled from that, and its file need not exist.
  std::map<std::string, std::string> texts;
};

struct Limits {
  double seconds = 60;
  std::int64_t memory_bytes = std::int64_t{8} << 30;  // resident. It is also the size of the simulated device
};

struct Options {
  std::vector<std::string> arguments;
  std::optional<gpu::Device> card;  // without one, everything is simulated
  Limits limits;
  bool reads_input = false;  // the program gets our standard input, and otherwise an empty one
  // As in simulator::Settings.
  std::string capture_folder;
  std::int64_t first_captured_launch = 0;
  std::vector<std::int64_t> raced_launches;
};

// Is told of an inspection as it goes, on the thread that runs it.
struct Observer {
  // An empty activity means that the last one is over.
  std::function<void(const std::string& activity, std::optional<double> share)> on_progress = [](auto&&...) {};
  std::function<void(std::string_view)> on_compiler_log = [](auto) {};
  std::function<void(std::string_view)> on_output = [](auto) {};  // the program's standard output
  std::function<void(std::string_view)> on_errors = [](auto) {};  // and its standard error
};

}  // namespace warpscope::inspect
